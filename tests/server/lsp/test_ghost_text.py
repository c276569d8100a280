import pytest

from support.client import FULL_CAPABILITIES, Client

LINE = "    auditTrail.append(retryLimit);\n"
CODE = (
    "class Trail { void append(int count) {} }\n"
    f"class A {{\n  Trail auditTrail;\n  void f(int retryLimit) {{\n{LINE * 6}    %s\n  }}\n}}\n"
)
ROW = 10


@pytest.fixture(scope="module")
def editor():
    """Has the default threshold. The line stands six times above, so any good ranker is sure of it."""
    with Client() as client:
        yield client.initialize(capabilities=FULL_CAPABILITIES)


def span(start, end):
    return {"start": {"line": ROW, "character": start}, "end": {"line": ROW, "character": end}}


def test_completes_the_word_and_goes_on(editor):
    [ghost] = editor.ghosts(CODE % "auditT¦")
    assert ghost["insertText"].startswith("auditTrail.append")
    assert ghost["range"] == span(4, 10)


def test_leaves_one_closing_bracket(editor):
    [ghost] = editor.ghosts(CODE % "auditTrail.append(retryL¦)")
    line, replaced = "    auditTrail.append(retryL)", ghost["range"]
    accepted = (
        line[: replaced["start"]["character"]] + ghost["insertText"] + line[replaced["end"]["character"] :]
    )
    assert accepted == "    auditTrail.append(retryLimit);"


def test_extends_the_selected_item(editor):
    selection = {"text": "auditTrail", "range": span(4, 5)}
    [ghost] = editor.ghosts(CODE % "a¦", selectedCompletionInfo=selection)
    assert ghost["insertText"].startswith("auditTrail.")
    assert ghost["range"] == selection["range"]


def test_is_silent_where_the_selected_item_replaces_something_else(editor):
    assert (
        editor.ghosts(CODE % "a¦", selectedCompletionInfo={"text": "auditTrail", "range": span(2, 5)}) == []
    )


def test_does_not_run_past_the_arguments_of_a_selected_call(editor):
    assert editor.complete(CODE % "auditTrail.app¦")[0] == "append"
    selection = {"text": "append()", "range": span(15, 18)}
    assert editor.ghosts(CODE % "auditTrail.app¦", selectedCompletionInfo=selection) == []


def test_accepting_adds_the_import_once(start_server):
    client = start_server(capabilities={"workspace": {"applyEdit": True}})
    client.wait_until_indexed()
    code = "package a;\r\n\r\nimport java.io.File;\r\n\r\nclass A {\r\n  ArrayList first;\r\n  ArrayLi¦"
    [ghost] = client.ghosts(code)
    command = {key: ghost["command"][key] for key in ("command", "arguments")}
    client.request("workspace/executeCommand", **command)
    [request] = client.received("workspace/applyEdit")
    [edit] = request["edit"]["changes"]["untitled:Snippet"]
    assert edit["newText"].strip("\r\n") == "import java.util.ArrayList;"

    client.change("untitled:Snippet", edit["newText"], **edit["range"])
    client.request("workspace/executeCommand", **command)
    assert client.received("workspace/applyEdit") == [request]


def test_none_is_an_empty_list(editor):
    assert editor.ghosts(CODE % "// auditT¦") == []


@pytest.mark.parametrize("setting", [{"ghostText": False}, {"ghostThreshold": 1}])
def test_settings_silence_it(editor, setting):
    editor.configure(**setting)
    silenced = editor.ghosts(CODE % "¦")
    editor.configure(ghostText=True, ghostThreshold=None)
    assert silenced == []
    assert editor.ghosts(CODE % "¦")
