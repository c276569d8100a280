import pytest

from support.client import position_after

METHOD = "class A { int f(int retryLimit) { return retr¦ } }"


def at(line, character):
    return {"line": line, "character": character}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_edits_and_answers_use_the_negotiated_columns(start_server, encoding):
    client = start_server(capabilities={"general": {"positionEncodings": ["utf-7", encoding, "utf-16"]}})
    assert client.capabilities["positionEncoding"] == encoding
    before = '\ufeffclass A {\r\n\f// \u2028\x85\r  String s = "😀"; int f(int größe) { return '
    client.change("untitled:A", "grö", client.open("untitled:A", f"{before}¦; }}\n}}"))
    start, end = position_after(before, encoding), position_after(before + "grö", encoding)
    best = client.items_at("untitled:A", end)[0]
    assert best["textEdit"] == {"range": {"start": start, "end": end}, "newText": "größe"}


def test_edits_out_of_range_land_at_the_nearest_place(server):
    server.open("untitled:A", "class A { int f(int retryLimit) {\r\n")
    server.change("untitled:A", " return", at(0, 999))
    server.change("untitled:A", "retr", at(99, 0), at(50, 3))
    best = server.items_at("untitled:A", at(7, 7))[0]
    assert best["textEdit"] == {"range": {"start": at(1, 0), "end": at(1, 4)}, "newText": "retryLimit"}


def test_a_change_without_a_range_replaces_the_text(server):
    server.open("untitled:A", "class A { int retryOld; }")
    server.change("untitled:A", "int f(int retryNew) { return retry")
    words = [item["label"] for item in server.items_at("untitled:A", at(0, 34))]
    assert "retryNew" in words
    assert "retryOld" not in words


@pytest.mark.parametrize(
    "uri",
    [
        "untitled:Untitled-1",
        "file://",  # Neovim's unnamed buffer
        "file:///c%3A/My%20Work/A.java",
        "file:///C:/work/Gr%C3%B6%C3%9Fe.java",
        "jdt://contents/rt.jar/java.util/List.class?=p",
    ],
)
def test_completes_under_any_uri(server, uri):
    assert server.complete(METHOD, uri)[0] == "retryLimit"


def test_a_closed_document_gets_nothing(server):
    cursor = server.open("untitled:Closed", METHOD)
    server.close_document("untitled:Closed")
    server.change("untitled:Closed", "y", cursor)
    assert server.items_at("untitled:Closed", cursor) == []


def test_many_open_documents_keep_their_own_names(server):
    cursors = [server.open(f"untitled:{n}", METHOD.replace("Limit", f"Limit{n}")) for n in range(6)]
    for n in [*range(6), 0, 5, 2]:
        assert server.items_at(f"untitled:{n}", cursors[n])[0]["label"] == f"retryLimit{n}"


def test_a_huge_document_gets_one_message_until_it_shrinks(start_server, tmp_path):
    client, uri = start_server(), (tmp_path / "Huge.java").as_uri()
    cursor = client.open(uri, METHOD + "\n" + "// padding\n" * 200_000)
    assert client.items_at(uri, cursor) == client.items_at(uri, cursor) == []
    assert client.messages() == ["Foretype: Huge.java is over 2 MB, so it gets no completions."]
    client.change(uri, "", at(1, 0), at(200_001, 0))
    assert client.items_at(uri, cursor)[0]["label"] == "retryLimit"


@pytest.mark.parametrize(
    "below", ["\0\x01\ufffd\ud83d" * 5000, "(" * 20_000, "a<" * 10_000, "int x = 1; " * 20_000], ids=range(4)
)
def test_binary_deep_and_one_line_texts_keep_completions_coming(complete, below):
    assert "retryLimit" in complete(METHOD + below)


def test_hints_of_the_cursor_change_no_answer(server):
    marked = "class A { int f(int retryLimit) { return re¦ } }"
    expected = server.items(marked)
    cursor = server.open("untitled:Hinted", marked)
    for uri, line in (("untitled:Hinted", 0), ("untitled:Hinted", 99), ("untitled:Never", 0)):
        server.notify("foretype/cursor", textDocument={"uri": uri}, position={"line": line, "character": 9})
    server.notify("foretype/cursor", position="nowhere")
    assert server.items_at("untitled:Hinted", cursor) == expected


@pytest.mark.parametrize(
    ("opened", "other"),
    [
        ("file:///my%20shop/Caf%C3%A9.java", "file://localhost/my shop/Caf%c3%a9.java"),
        ("file:/shop/A@b.java", "FILE:///shop/A%40b.java"),
        ("file:///c%3A/shop/A.java", "file:///C:/shop/A.java"),
    ],
)
def test_two_spellings_of_one_uri_are_one_document(server, opened, other):
    cursor = server.open(opened, "class A {\n\n  int f() { return zq¦ } }")
    server.change(other, "int zqEdited;", {"line": 1, "character": 0})
    for uri in (opened, other):
        assert "zqEdited" in [item["label"] for item in server.items_at(uri, cursor)]
    server.close_document(other)
    assert server.items_at(opened, cursor) == []
