from random import Random

import pytest

from foretype_models.languages.java.lexer import lex
from foretype_models.text.tokens import FIXED_TOKENS, START
from foretype_models.text.typed_tokens import UNTYPED, TypedTokens

SAMPLE = """class A { Order x; Map<String, List<Item>> items; Order find(int id) { return x; }
    void f(Item x, int[] all) { var y = new Box<Item>(x); for (int i = 0, n = 1; i < n; i++) { g(y, i); }
    if (!(x instanceof Gift gift)) return; items.forEach((x, b) -> { h(x, this.x); });
    var z = find(1); z(gift); } }"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Order x; void f() { x", "Order"),
        ("Order x; void f(Item x) { x", "Item"),
        ("Order x; void f(Item x) { this.x", "Order"),
        ("Order x; void f(Item x) { } void g() { x", "Order"),
        ("Order x; abstract void f(Item x); void g() { x", "Order"),
        ("Order x; void f() { other.x", ""),
        ("Order x; void f() { { Item x; } x", "Order"),
        ("A(Item x) { super(x); } void f() { x", "Item"),
        ("Order x; void f() { for (Item x : all) g(x); x", "Order"),
        ("void f() { for (int i = 0, x = 1; i < x", "int"),
        ("void f() { Item a = g(1, 2), x; x", "Item"),
        ("void f() { if (!(o instanceof Item x)) return; x", "Item"),
        ("void f() { var x = new Box<Item>(g(1)); x", "Box Item"),
        ("void f() { try (var x = new Box()) { x", "Box"),
        ("Order x; void f() { var x = new Box().first(); x", ""),
        ("Order find(int id) { } void f() { var x = find(1); x", "Order"),
        ("Order find(int id) { } void f() { find", "Order"),
        ("Item x; Order x() { return x", "Item"),
        ("Order x; void f() { g(x -> x", ""),
        ("Order x; void f() { g((x, y) -> { h(); x", ""),
        ("Order x; void f() { g(x -> 1).h(x", "Order"),
        ("void f() { g(MAX < a, b > x", ""),
        ("@Nullable Order", ""),
        ("@a.b.Marked x", ""),
        ("sealed interface Shape permits", ""),
        ("void f(String... x", "String ["),
        ("record R(Item x) { int f() { return this.x", "Item"),
    ],
)
def test_a_name_has_the_type_of_its_declaration_in_scope(code, expected):
    assert TypedTokens(lex("class A { " + code)).types[-1] == (*expected.split(), *UNTYPED)[:2]


def test_the_list_of_imported_names_declares_nothing():
    assert set(TypedTokens([START, "Own", "check", "List", "URL", "emptyList", ";"]).types) == {UNTYPED}


def test_later_tokens_and_undone_ones_change_nothing():
    random, typed, sample = Random(0), TypedTokens(), lex(SAMPLE)
    for _ in range(400):
        typed.truncate(random.randint(0, len(typed.tokens)))
        start = random.choice([len(typed.tokens), random.randrange(len(sample))])
        for token in [*sample[start : start + random.randrange(90)], *random.choices(sample, k=3)]:
            typed.extend([token])
        whole = TypedTokens([*typed.tokens, *random.choices(sample, k=5)])
        assert whole.declarations[:-5] == typed.declarations
        assert whole.types[:-5] == typed.types
        assert {word for pair in typed.types for word in pair} <= {*typed.tokens, *FIXED_TOKENS}
