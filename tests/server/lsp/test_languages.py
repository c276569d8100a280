"""Files other than Java, through the protocol: the list, ghost text, the settings, and what stays private."""

import sqlite3
import zlib
from contextlib import closing

import pytest

from support.client import Client, eventually
from support.planted import PLANTED

RESULT = '    <result column="{0}" property="{0}"/>\n'
MAPPER = (
    "<mapper>\n  <resultMap>\n" + "".join(map(RESULT.format, ("title", "isbn", "pages"))) + "%s\n</mapper>\n"
)


@pytest.fixture(scope="module")
def editor():
    with Client() as client:
        yield client.initialize()


def open_as(client, uri, language, text=""):
    document = {"uri": uri, "languageId": language, "version": 0, "text": text}
    client.notify("textDocument/didOpen", textDocument=document)
    return uri


def why_off(client, uri):
    return client.request("foretype/status", textDocument={"uri": uri})["off"]


def stored(folder):
    """All that the state holds, with its records unpacked."""
    with closing(sqlite3.connect(folder.state.records_file)) as table:
        records = [
            zlib.decompressobj().decompress(it) for (it,) in table.execute("SELECT study FROM studies")
        ]
    return b" ".join([*records, *folder.stored_bytes().values()])


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        ("Shelf.kt", "fun lend(borrower: String) {\n    println(bo¦)\n}\n", "borrower"),
        ("shelf.py", "def lend(borrower):\n    return bo¦\n", "borrower"),
        ("shelf.sql", "CREATE TABLE loans (borrower INT);\nSELECT bo¦", "borrower"),
        ("shelf.xml", '<a>\n  <b id="borrower"/>\n  <c ref="bo¦"/>\n</a>\n', "borrower"),
        ("shelf.properties", "borrower.limit=3\nbo¦\n", "borrower"),
    ],
)
def test_the_list_has_the_files_own_words_and_leaves_enter_alone(editor, name, text, word):
    uri = f"file:///nowhere/{name}"
    answer = editor.answer(editor.ask_for_list(uri, editor.open(uri, text))).message["result"]
    assert (answer["items"][0]["label"], answer["wholeWord"]) == (word, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "borrower = 1  # the bo¦"),
        ("A.kt", "val borrower = 1\n/* the\n bo¦"),
        ("a.html", '<p id="borrower">the bo¦</p>'),
    ],
)
def test_no_list_opens_in_prose(editor, name, text):
    assert editor.complete(text, f"file:///nowhere/{name}") == []


def test_ghost_text_follows_like_lines(editor):
    line, uri = '    <result column="year" ', "file:///nowhere/BookMapper.xml"
    [first], [second] = (editor.ghosts(MAPPER % (line + it), uri) for it in ("p¦", 'property="y¦'))
    assert first["insertText"].startswith('property="')
    assert second["insertText"].startswith('year"')


def test_the_setting_says_which_languages_are_served(start_server):
    client = start_server()
    kotlin, notes = open_as(client, "file:///a/B.kt", "java"), open_as(client, "file:///a/b.md", "markdown")
    text, end = "borrower and bo", {"line": 0, "character": 15}
    client.change(notes, text)
    assert (why_off(client, kotlin), why_off(client, notes)) == (None, "not in the setting languages")
    assert client.items_at(notes, end) == []
    client.configure(languages=["java", "markdown"])
    assert (why_off(client, kotlin), why_off(client, notes)) == ("not in the setting languages", None)
    assert client.items_at(notes, end)[0]["label"] == "borrower"
    assert why_off(client, "file:///a/Closed.kt") == "not open"


def test_a_companion_is_one_only_in_its_languages(start_server):
    text = "".join(f"shelf{it} = 1\n" for it in "ABCDEFGH") + "s¦"
    client = start_server(options={"companion": ["python"]})
    assert len(client.complete(text, "file:///a/b.py")) <= 3 < len(client.complete(text, "file:///a/b.toml"))
    client.configure(companion=True)
    assert len(client.complete(text, "file:///a/b.py")) > 3


def test_a_key_file_gets_nothing_and_gives_nothing(serve, folder):
    text = "mailRelay=hunterA\n" * 5
    folder.write("secrets.properties", text)
    folder.write("mail.properties", "mailSender=a\n")
    client = serve(folder)
    client.wait_until_indexed()
    for name in (".env", "secrets.properties"):
        uri = open_as(client, (folder / name).as_uri(), "properties")
        client.change(uri, text + "m")
        assert why_off(client, uri) == "may hold secrets"
        assert client.items_at(uri, at := {"line": 5, "character": 1}) == client.ghosts_at(uri, at) == []
    assert client.complete("m¦", (folder / "other.properties").as_uri()) == ["mailSender"]
    assert b"mailRelay" not in stored(folder)


def test_no_planted_secret_is_stored_or_offered_in_another_file(serve, folder):
    for name, (text, _) in PLANTED.items():
        folder.write(name, text)
    client = serve(folder, ghostThreshold=0, topK=100)
    client.wait_until_indexed()
    assert client.status()["otherFiles"] == len(PLANTED)
    for name, (text, shared) in PLANTED.items():
        uri, other = (folder / name).as_uri(), (folder / f"other-{name}").as_uri()
        client.open(uri, "")
        client.change(uri, text)  # as a recent edit, too
        assert shared.split()[-1] in client.complete(f"<{shared.split()[-1][:-1]}¦", other)
        line = text.splitlines()[2].partition("hunter")[0]
        for start in ("h¦", f"{line}¦", f"{line}h¦"):
            assert "hunter" not in str([client.items(start, other), client.ghosts(start, other)])
    assert not [
        it for it in client.complete("class A { int a = h¦", (folder / "A.java").as_uri()) if "hunter" in it
    ]
    assert b"hunter" not in stored(folder)
    assert b"storePassword" in stored(folder)


def test_a_value_that_was_just_typed_stays_in_its_file(serve, folder):
    """Even if its word is also a name that other files may use."""
    folder.write("names.properties", "falcon=1\nfactory=1\n")
    client, other = serve(folder, ghostThreshold=0), (folder / "b.properties").as_uri()
    client.wait_until_indexed()

    def answers_after_typing(value):
        client.notify("foretype/dismissEdit")
        client.open(uri := (folder / "a.properties").as_uri(), "")
        client.change(uri, f"db.password={value}\n")
        client.close_document(uri)
        return client.complete("db.password=f¦", other), client.ghosts("db.password=f¦", other)

    assert answers_after_typing("falcon") == answers_after_typing("factory")


def test_indexing_follows_the_files_and_the_setting(serve, folder):
    folder.write("Shelf.java", "class Shelf { int borrowerLimit; }")
    for key in ("package-lock.json", "dist/a.json", "build/a.json", "locales/de.json"):
        folder.write(key, '{"borrowerJunk": 1}')
    folder.write("pom.xml", "<project/>")
    schema = folder.write("schema.sql", "CREATE TABLE loans (borrower_id INT);")
    client = serve(folder)

    def offered():
        return set(client.complete("<select>SELECT bor¦</select>", (folder / "LoanMapper.xml").as_uri()))

    client.wait_until_indexed()
    assert offered() == {"borrowerLimit", "borrower_id"}
    assert (client.status()["files"], client.status()["otherFiles"]) == (1, 2)
    client.open(schema.as_uri(), schema.read_text())
    client.change(schema.as_uri(), changed := "CREATE TABLE loans (borrower_key INT);")
    schema.write_text(changed)
    client.save(schema.as_uri())
    client.close_document(schema.as_uri())
    eventually(lambda: offered() == {"borrowerLimit", "borrower_key"})
    client.configure(languages=["java", "xml"])
    client.wait_until_indexed()
    assert offered() == {"borrowerLimit"}
    assert b"borrower_" not in stored(folder)
