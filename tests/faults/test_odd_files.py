import sys
from random import Random

from foretype_models.languages.java.syntax.limits import MAX_DECLARATIONS, MAX_IMPORTS
from foretype_models.languages.java.syntax.outline import outline
from support.client import Client
from support.samples import java_class

SIZE = 40_000
CLASS = "class A { "
METHOD = CLASS + "void f(int retryLimit) { "


def repeated(unit, size=SIZE):
    """A `#` stands for a number that counts up."""
    return "".join(unit.replace("#", str(number)) for number in range(size // len(unit)))


ODD = {
    "Parentheses": METHOD + repeated("("),
    "Braces": METHOD + repeated("{"),
    "Generics": CLASS + repeated("a<"),
    "DisguisedGenerics": CLASS + repeated("a<]", 19_000) + ";",
    "Classes": repeated("class A# {"),
    "Calls": METHOD + "a" + repeated(".b()") + ";",
    "ElseIfs": METHOD + "if (a) {}" + repeated(" else if (a) b();"),
    "Lambdas": METHOD + "x = " + repeated("a -> "),
    "Statements": METHOD + repeated("int x# = 1; "),
    "BrokenAnnotation": CLASS
    + "@A("
    + repeated("- : ", 19_000)
    + ") int x; @A("
    + repeated("- : ", 19_000)
    + ";",
    "Closers": CLASS + repeated("class B# {} ") + repeated("}", 2 * SIZE),
    "LongPackage": f"package {'a' * 20 * SIZE}; " + repeated("class B# {} "),
    "Imports": repeated("import a.B# ") + CLASS,
    "Quotes": METHOD + repeated('"""a"""b'),
    "OneName": METHOD + "int " + repeated("aB") + ";",
    "Binary": Random(0).randbytes(SIZE).decode("latin-1").replace("¦", ""),
    "OneLine": METHOD + repeated(f"f(/*{'x' * 1000}*/);", 1_990_000),
}


def test_odd_files_on_disk_and_in_the_editor_stay_within_the_caps(folder, serve_confined):
    for name, text in ODD.items():
        (folder / f"{name}.java").write_bytes(text.encode("latin-1"))
    folder.write("Yard.java", java_class("Yard"))
    with (folder / "Huge.java").open("wb") as huge:
        huge.truncate(3_000_000_000)
    client = serve_confined(folder, learn=False)
    assert client.status()["files"] == len(ODD)  # with Yard, and without Binary and Huge

    for name, text in ODD.items():
        uri = (folder / f"{name}.java").as_uri()
        ending = text + "\n*/\nint retryLimit = 0; retr¦"
        assert "retryLimit" in client.complete(ending, uri), name
        assert len(client.ghosts(ending.replace("retr¦", "¦"), uri)) <= 1
        assert "Dispatcher" in client.complete("class Z { Dispa¦ } " + text, uri), name
        client.close_document(uri)
    assert client.messages() == ["Foretype: Binary.java is binary or UTF-16: Java source must be UTF-8"]
    assert client.log() == ""


def test_a_file_that_takes_the_indexing_process_over_its_cap_is_named_and_passed_over(folder):
    lowered = (
        "from foretype_server.indexing import reading; reading.MOST_INDEXER_BYTES = 70_000_000;"
        "from foretype_server.cli import main; main()"
    )
    folder.write("Yard.java", java_class("Yard"))
    folder.write("Greedy.java", "// @generated\n" + CLASS + ";" * 1_900_000)
    with Client(command=(sys.executable, "-c", lowered)) as client:
        client.initialize([folder.root], {"learn": False}).wait_until_indexed()
        assert "Dispatcher" in client.complete("class A { Dispa¦ }", (folder / "A.java").as_uri())
        [message] = client.messages_once_shown()
        assert "Greedy.java is left out" in message and "needed over 70 MB" in message


def test_what_lies_past_the_limits_of_an_outline_is_passed_over():
    found = outline(repeated("import a.B#;") + CLASS + "int first;" + ";" * MAX_DECLARATIONS + "int last; }")
    assert len(found.imports) == MAX_IMPORTS
    assert [member.name for member in found.types[0].members] == ["first"] and not found.types[0].complete


def test_an_annotations_arguments_never_spoil_a_declaration():
    [found] = outline(CLASS + "@A(a = -1 + (b ? 2 : 3), c = {@B(0)}) int f(@C(- :) int n) {} }").types
    assert found.complete and [it.name for it in found.members[0].parameters] == ["n"]
