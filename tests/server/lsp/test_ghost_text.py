import json
from types import SimpleNamespace

import pytest

from foretype_server.lsp.connection import Connection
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


def test_a_text_that_is_typed_along_is_cut_back_only_if_it_was_read(editor):
    def last_offer(**context):
        editor.notify("foretype/dismissEdit")
        editor.ghosts(CODE % "¦", **context)
        typed = "auditTrail.append("
        for column, key in enumerate(typed, 4):
            editor.change("untitled:Snippet", key, **span(column, column))
            found = editor.ghosts_at("untitled:Snippet", span(column, column + 1)["end"], **context)
        return "".join(it["insertText"] for it in found)

    unread = last_offer(lastWasRead=False)
    assert unread.startswith("retryLimit);")
    assert len(last_offer(lastWasRead=True)) == len(last_offer()) < len(unread)


def test_accepting_adds_the_import_once(start_server):
    client = start_server(capabilities={"workspace": {"applyEdit": True}})
    client.wait_until_indexed()
    code = "package a;\r\n\r\nimport java.io.File;\r\n\r\nclass A {\r\n  StringJoiner first;\r\n  StringJo¦"
    [ghost] = client.ghosts(code)
    command = {key: ghost["command"][key] for key in ("command", "arguments")}
    client.request("workspace/executeCommand", **command)
    [request] = client.received("workspace/applyEdit")
    [edit] = request["edit"]["changes"]["untitled:Snippet"]
    assert edit["newText"].strip("\r\n") == "import java.util.StringJoiner;"

    client.change("untitled:Snippet", edit["newText"], **edit["range"])
    client.request("workspace/executeCommand", **command)
    assert client.received("workspace/applyEdit") == [request]


def test_none_is_an_empty_list(editor):
    assert editor.ghosts(CODE % "// auditT¦") == []


@pytest.mark.parametrize("setting", [{"ghostText": False}, {"ghostThreshold": 1}])
def test_settings_silence_it(editor, setting):
    editor.configure(**setting)
    silenced = editor.ghosts(CODE % "auditT¦")
    editor.configure(ghostText=True, ghostThreshold=None)
    assert silenced == []
    assert editor.ghosts(CODE % "auditT¦")


def test_a_list_overtakes_ghost_text_and_an_edit_ends_it():
    connection, answers = Connection.create(), []
    connection.set_writer(SimpleNamespace(write=answers.append), include_headers=False)
    arriving = {}

    def message(method, **more):
        params = {"textDocument": {"uri": "untitled:A"}, "position": {"line": 0, "character": 0}}
        return {"jsonrpc": "2.0", "method": f"textDocument/{method}", "params": params, **more}

    def ghost(params):
        if arriving:
            connection.handle_message(arriving.popitem()[1])
        connection.give_way()
        connection.stop()
        return ["ghost"]

    connection.route({"textDocument/inlineCompletion": ghost, "textDocument/completion": lambda _: ["list"]})
    connection.handle_message(message("inlineCompletion", id=1))
    arriving["edit"] = message("didChange")
    connection.post(lambda: arriving.update(list=message("completion", id=3)))
    connection.post(lambda: connection.handle_message(message("inlineCompletion", id=2)))
    connection.work()
    assert [(it["id"], it["result"]) for it in map(json.loads, answers)] == [
        (1, []),
        (3, ["list"]),
        (2, ["ghost"]),
    ]
