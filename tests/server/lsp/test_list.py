import pytest

from support.client import FULL_CAPABILITIES, Client

CALLS = "class A { void resetAll() {} void resize$To(int width) {} void f() { this.%s } }"
INVOICE = "package shop.billing;\npublic class InvoiceLedger {}\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    (root / "InvoiceLedger.java").write_text(INVOICE)
    return root


@pytest.fixture(scope="module")
def editor(project):
    """Supports all that the server can use."""
    with Client() as client:
        client.initialize([project], {"learn": False}, FULL_CAPABILITIES).wait_until_indexed()
        yield client


def item_for(word, client, text, *uri):
    return {item["label"]: item for item in client.items(text, *uri)}[word]


def columns(span):
    return span["start"]["character"], span["end"]["character"]


def test_offers_a_local_before_a_stranger(complete):
    assert complete("int f(int retryLimit) { return re¦ }")[0] == "retryLimit"


def test_offers_println(complete):
    assert "println" in complete("class A { void f() { System.out.pr¦ } }")


def test_offers_a_name_by_its_humps(complete):
    assert "maxRetryLimit" in complete("int f(int maxRetryLimit) { return mRL¦ }")


@pytest.mark.parametrize("text", ["// re¦", "/* re¦", 'String s = "re¦";', 'String s = """\n  re¦\n""";'])
def test_is_quiet_in_comments_and_strings(complete, text):
    assert complete(f"class A {{ int retries; {text}") == []


def test_items_keep_their_order_in_an_editor(server):
    position = server.open("untitled:Order", "class A { void f(int size) { s¦ } }")
    where = {"textDocument": {"uri": "untitled:Order"}, "position": position}
    result = server.request("textDocument/completion", **where)
    order = [item["sortText"] for item in result["items"]]
    assert result["isIncomplete"]
    assert order == sorted(set(order))
    assert {(it["filterText"], columns(it["textEdit"]["range"])) for it in result["items"]} == {
        ("s", (29, 30))
    }


@pytest.mark.parametrize(
    ("marked", "is_whole"),
    [
        ("@Override¦", True),
        ("@Data¦", True),
        ("void f() { do¦ }", True),
        ("void f() { if (true) {} else¦ }", True),
        ("Object f(Object pets, Object petsOwner) { return pets¦ }", True),
        ("void f() { int zebraCo¦ }", True),
        ("/** @return¦ */ int f() {}", True),
        ("@Overr¦", False),
        ("void f() { ret¦ }", False),
        ("Object f(Object pets) { return pe¦ }", False),
        ("void f(String text, int to) { text.to¦ }", False),
        ("void f(String text) { text.¦ }", False),
        ("void f(Object o) { switch (o) { case String s wh¦ } }", False),
    ],
)
def test_the_list_says_when_a_word_is_whole(editor, marked, is_whole):
    position = editor.open("untitled:Whole", f"class A {{\n{marked}\n}}")
    where = {"textDocument": {"uri": "untitled:Whole"}, "position": position}
    assert editor.request("textDocument/completion", **where)["wholeWord"] == is_whole


@pytest.mark.parametrize(
    ("code", "kind"), [("g(String::tri¦);", 18), ('"".tri¦', 2), ('"".tri¦();', 2)], ids=["::", ".", "("]
)
def test_a_method_that_is_not_called_has_a_kind_that_no_editor_adds_brackets_to(editor, code, kind):
    assert item_for("trim", editor, f"class A {{ void f() {{ {code} }} }}")["kind"] == kind


def test_an_exact_match_comes_first_also_where_its_library_is_missing(editor):
    calls = "job.run(); " + "job.runAll(); " * 4
    assert editor.complete(f"import a.Job; class A {{ void f(Job job) {{ {calls}job.run¦ }} }}")[:2] == [
        "run",
        "runAll",
    ]


def test_inside_a_word_the_editor_may_insert_or_replace(editor):
    edit = item_for("retryLimit", editor, "int f(int retryLimit) { return retr¦ies; }")["textEdit"]
    assert (columns(edit["insert"]), columns(edit["replace"])) == ((31, 35), (31, 38))


def test_an_item_shows_its_kind_its_signature_and_whose_it_is(editor, server):
    item = item_for("resize$To", editor, CALLS % "res¦")
    assert item["kind"] == 2
    assert item["labelDetails"] == {"detail": "(int width): void", "description": "Foretype"}
    plain = item_for("resize$To", server, CALLS % "res¦")
    assert plain["detail"] == "(int width): void · Foretype"
    assert "labelDetails" not in plain


@pytest.mark.parametrize(
    ("client", "word", "typed", "inserted", "text_format"),
    [
        ("editor", "resize$To", "res¦", "resize\\$To($0)", 2),
        ("editor", "resize$To", "res¦(1);", "resize$To", None),
        ("editor", "resetAll", "res¦", "resetAll()", None),
        ("server", "resize$To", "res¦", "resize$To", None),
        ("server", "resetAll", "res¦", "resetAll()", None),
    ],
)
def test_a_method_gets_its_parentheses_once(request, client, word, typed, inserted, text_format):
    item = item_for(word, request.getfixturevalue(client), CALLS % typed)
    assert (item["textEdit"]["newText"], item.get("insertTextFormat")) == (inserted, text_format)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_class_brings_its_import(editor, project, newline):
    text = newline.join(["package shop;", "import shop.Aisle;", "class Till {", "  InvoiceL¦", "}"])
    item = item_for("InvoiceLedger", editor, text, (project / "Till.java").as_uri())
    at = {"line": 1, "character": 18}
    line = f"{newline}import shop.billing.InvoiceLedger;"
    assert item["additionalTextEdits"] == [{"range": {"start": at, "end": at}, "newText": line}]


def test_the_import_follows_an_edit_above_it(editor, project):
    uri = (project / "Till.java").as_uri()
    cursor = editor.open(uri, "package shop;\nimport shop.Aisle;\nclass Till {\n  InvoiceL¦\n}")
    before = editor.items_at(uri, cursor)[0]["additionalTextEdits"][0]["range"]["start"]
    editor.change(uri, "import shop.Basket;\n", {"line": 2, "character": 0})
    after = editor.items_at(uri, {**cursor, "line": 4})[0]["additionalTextEdits"][0]["range"]["start"]
    assert (before["line"], after["line"]) == (1, 2)


def test_imports_and_parentheses_can_be_turned_off(start_server, project):
    options = {"autoImport": False, "insertParentheses": False, "learn": False}
    client = start_server([project], options, FULL_CAPABILITIES)
    client.wait_until_indexed()
    text, uri = "package shop;\nclass Till { InvoiceL¦ }", (project / "Till.java").as_uri()
    assert "additionalTextEdits" not in item_for("InvoiceLedger", client, text, uri)
    assert item_for("resetAll", client, CALLS % "res¦")["textEdit"]["newText"] == "resetAll"


def test_only_a_double_colon_and_a_single_dot_open_the_list(server):
    def triggered(code):
        return server.items(f"class A {{ void run() {{}} {code}¦", triggerKind=2, triggerCharacter=code[-1])

    assert server.capabilities["completionProvider"]["triggerCharacters"] == [".", "@", ":", "#", "{"]
    assert triggered("Runnable r = this::")
    assert triggered("void f() { this.")
    assert not triggered("void f(int n) { switch (n) { case 1:")
    assert not triggered("void f(String...")


def test_an_override_is_a_snippet_only_where_the_editor_has_them(editor, server):
    text = "interface Job { void run$(); }\nclass A implements Job {\n  ru¦\n}"
    snippet, plain = (item_for("run$", client, text) for client in (editor, server))
    assert snippet["textEdit"]["newText"] == "@Override\npublic void run\\$() {\n  $0\n}"
    assert plain["textEdit"]["newText"] == "@Override\n  public void run$() {\n    \n  }"
    assert (snippet["insertTextFormat"], plain["insertTextMode"]) == (2, 1)


def test_a_deprecated_member_is_marked(server):
    item = item_for("resize", server, "class A { @Deprecated void resize() {} void f() { this.res¦ } }")
    assert item["deprecated"]
