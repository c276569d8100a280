"""Next edit in the plain languages, through the protocol. `«old→new»` is all that the offers must change."""

import re

import pytest

from support.typed_edits import EDIT, Buffer

EXPECTED = re.compile("«(.*?)→(.*?)»", re.DOTALL)
CASES = {
    "Call.kt": """\
fun show() {
    ⟦Log.d(TAG, title)→logger.debug(title)⟧
    ⟦Log.d(TAG, page.size)→logger.debug(page.size)⟧
    «Log.d(TAG, "one, (two")→logger.debug("one, (two")»
    Log.e(TAG, error)
}
""",
    "added_line.py": """\
def first(client):
    client.log_in(user)⟦→
    client.refresh()⟧
    return 1

def second(client):
    client.log_in(user)⟦→
    client.refresh()⟧
    return 2

def third(client):
    if client:
        client.log_in(user)«→
        client.refresh()»
    return 3
""",
    "deleted_line.xml": """\
<Layout>
    <Text
⟦        android:singleLine="true"
→⟧        android:id="one" />
    <Text
⟦        android:singleLine="true"
→⟧        android:id="two" />
    <Text
«        android:singleLine="true"
→»        android:id="three" />
</Layout>
""",
    "types.sql": """\
create table a (id int, name ⟦varchar→text⟧ not null);
create table b (id int, city ⟦varchar→text⟧ not null);
create table c (id int, road «varchar→text» not null);
""",
    "same_neighbour.gradle": """\
project(':one') {
  test catalog⟦→.web⟧.stubs
}
project(':two') {
  test catalog⟦→.web⟧.stubs
}
project(':three') {
  test catalog.asserts
}
project(':four') {
  test catalog«→.web».stubs
}
""",
    "brackets.ts": """\
use(⟦size(first)→first.length⟧);
use(⟦size(second)→second.length⟧);
use(«size(head + tail)→(head + tail).length»);
""",
}
SETTING = "mail:\n  first:\n    {0}: {1}\n  second:\n    {0}: {1}\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    for name in ("a", "b"):
        (root / f"{name}.yml").write_text(SETTING.format("user", "nobody"))
        (root / f"{name}.py").write_text("connect(host)\nconnect(host)\n")
    (root / "c.yml").write_text("mail:\n  first:\n    admin:\n")
    (root / "Other.kt").write_text("connect(host)\n")
    return root


@pytest.fixture
def client(running, root):
    yield running
    running.notify("foretype/dismissEdit")
    for file in root.iterdir():
        running.notify("textDocument/didClose", textDocument={"uri": file.as_uri()})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", CASES)
def test_the_offers_finish_the_job(client, name, line_end):
    marked = CASES[name].replace("\n", line_end)
    buffer = Buffer(client, f"file:///nowhere/{len(line_end)}/{name}", EXPECTED.sub(r"\1", marked))
    assert buffer.accept_all() == EDIT.sub(r"\2", EXPECTED.sub(r"\2", marked))


@pytest.mark.parametrize(
    ("name", "marked", "line"),
    [
        ("yml", SETTING.format("⟦user→login⟧", "nobody"), "    login: nobody"),
        ("py", "⟦connect→attach⟧(host)\n" * 2, "attach(host)"),
    ],
)
def test_a_changed_name_leads_to_other_files_of_its_language(client, root, name, marked, line):
    edits = Buffer(client, (root / f"a.{name}").as_uri(), marked).ask("foretype/allEdits")["edits"]
    assert {(it["uri"], *it["newLines"]) for it in edits} == {((root / f"b.{name}").as_uri(), line)}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.yml", "  {}:\n    ⟦admin:→root: hunter⟧\n"),
        ("a.yml", "  {}:\n    ⟦admin:→root: mail⟧\n"),
        ("a.py", 'connect(host⟦→, "hunter"⟧)\n'),
        ("a.py", "connect(host⟦→, 4711⟧)\n"),
        ("a.py", "connect(host)⟦→  # hunter⟧\n"),
    ],
)
def test_a_value_or_a_comment_is_repeated_only_in_its_own_file(client, root, name, lines):
    uri, marked = (root / name).as_uri(), "mail:\n" + lines.format("first") + lines.format("second")
    buffer = Buffer(client, uri, marked + EDIT.sub(r"\1", lines.format("third")))
    assert [it["uri"] for it in buffer.ask("foretype/allEdits")["edits"]] == [uri]
