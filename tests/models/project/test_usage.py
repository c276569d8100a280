import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.project.usage_scanner import UsageScanner
from foretype_models.text.typed_tokens import TypedTokens

TOKENS = "a b Type int . ( ) < > [ ] { } ; , = ... return import extends class @ ::"
texts = st.lists(st.sampled_from(TOKENS.split()), max_size=30).map(" ".join)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Map<A, List<B>> map; map.x", {"receiver": "map", "receiver_type": "Map"}),
        ("void f(Item... items) { items[0].x", {"receiver_type": "Item"}),
        ("Map map; void f(List map) { } void g() { map.x", {"receiver_type": "Map"}),
        ("Item first() { } void g() { first().x", {"receiver": "first()", "receiver_type": "Item"}),
        ("new Box<>(a.b()).x", {"receiver_type": "Box()"}),
        ("void f() { if (a.b(c).x", {"receiver": "b()", "lead": "(", "callee": "if", "method": "f"}),
        ("f(a, g(b, c), x", {"callee": "f", "argument": "2"}),
        ("Item item = x", {"callee": "Item", "argument": "="}),
        ("int f() { run(new R() { void g() {} }); return x", {"callee": "int", "method": "f"}),
        ("class A<T> extends Base { x", {"superclass": "Base"}),
        ("void f() { broken(a; x", {"callee": ""}),
    ],
)
def test_the_last_words_surroundings(code, expected):
    use = UsageScanner(TypedTokens(lex(code))).read(len(code))[-1]._asdict()
    assert {name: use[name] for name in expected} == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.dictionaries(st.sampled_from("ABC"), st.none() | texts), max_size=4))
def test_the_counts_depend_only_on_the_present_files(history):
    snapshot = ProjectSnapshot()
    for changes in history:
        snapshot = snapshot.updated(
            {key: FileRecord.of(it, JAVA) if it else None for key, it in changes.items()}
        )
    stored = {key: FileRecord.from_bytes(record.to_bytes(), JAVA) for key, record in snapshot.records.items()}
    fresh = ProjectSnapshot().updated(stored).usage
    assert np.array_equal(np.hstack(snapshot.usage.shards), np.hstack(fresh.shards))


def test_a_record_that_is_cut_anywhere_is_refused():
    data = FileRecord.of("class A { int a; }", JAVA).to_bytes()
    for end in range(len(data)):
        with pytest.raises(ForetypeError, match="damaged"):
            FileRecord.from_bytes(data[:end], JAVA)
