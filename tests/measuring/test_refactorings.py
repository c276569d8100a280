"""The benchmark in which javac judges next edits, on results whose faults are known."""

import pytest

from benchmarks.files import write_files
from benchmarks.refactorings.bindings import running_javac
from benchmarks.refactorings.changes import Change
from benchmarks.refactorings.verdict import judge

BOX = """class Box {
  int size;
  Box(int first) { size = first; }
  void put(String key, Object value) {}
  void put(int at) { put("a", at); put("b", next()); }
  int next() { return size; }
}
"""
TAKEN_NAME = ("first)", "size", None)
REMOVED = ("put(String", "String key", (0,))


@pytest.fixture(scope="module")
def verdict_of(tmp_path_factory):
    with running_javac(tmp_path_factory.mktemp("javac"), "") as javac:
        before = javac.compile({"Box.java": BOX}, ["Box.java"])

        def verdict(declared, text, order, *offers):
            [name] = (it for it in before.names["Box.java"] if it.start == BOX.index(declared))
            start, end = (
                (name.arguments[0][0], name.arguments[-1][1]) if order else (name.start, name.start + 5)
            )
            after = BOX[:start] + text + BOX[end:]
            for old, new in offers:
                after = after.replace(old, new)
            change = Change("", name, frozenset([name.target]), start, end, text, order)
            found = judge(change, before, javac.compile({"Box.java": after}, ["Box.java"]))
            return found.offered, len(found.missed), found.withheld, bool(found.faults)

        yield verdict


@pytest.mark.parametrize(
    ("change", "offers", "expected"),
    [
        (TAKEN_NAME, [("size = first", "this.size = size")], (2, 0, 0, False)),
        (TAKEN_NAME, [("size = first", "size = size")], (1, 1, 0, False)),
        (TAKEN_NAME, [("size = first", "this.size = this.size")], (2, 0, 0, True)),
        (
            TAKEN_NAME,
            [("size = first", "this.size = size"), ("return size", "return first")],
            (2, 0, 0, True),
        ),
        (REMOVED, [], (0, 1, 1, False)),
        (REMOVED, [('"a", at', '"a"')], (1, 0, 1, False)),
        (REMOVED, [('"a", at', "at")], (1, 0, 1, True)),
        (REMOVED, [('"a", at', '"a"'), (", next()", "")], (0, 0, 0, True)),
    ],
)
def test_javac_counts_offered_missed_and_withheld_uses_and_finds_faults(verdict_of, change, offers, expected):
    assert verdict_of(*change, *offers) == expected


def test_a_server_without_offers_misses_every_use(score, tmp_path):
    write_files(tmp_path, {"Box.java": BOX, "Broken.java": "class Broken extends Nothing {}"})
    figures = score("refactorings", tmp_path, "--changes=3", answers={"foretype/nextEdit": {"edits": []}})
    assert (figures["files"], figures["left_out"], figures["changes"], figures["unsaid"]) == (1, 1, 3, 3)
    assert (figures["offered"], figures["faulty"]) == (0, 0)
