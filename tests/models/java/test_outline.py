import json

import pytest

from foretype_models.languages.java.syntax.declarations import TypeParameter, TypeRef
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.syntax.outline_json import from_json, to_json
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.text.symbols import Import

SHOP = """package shop;
import java.util.*;
import static java.lang.Math.max;
/** class Comment {} */
public class Cart<T extends Item> extends Base implements Iterable<T> {
    private static final String NOTE = "class Text { secret }", OTHER = "";
    int[] counts = {1, 2};
    Cart(int size) {}
    protected <R> List<R> map(Mapper<T, R> mapper, int... limits) { int local; }
    enum State { OPEN { void f() {} }, PAID(1); }
    record Line(T item, int count) {}
}"""


def members(text, number=0):
    return [each.name for each in outline(text).types[number].members]


def test_outlines_a_file():
    found = outline(SHOP)
    assert found.imports == (Import("java.util", wildcard=True), Import("java.lang.Math.max", static=True))
    assert [each.qualified_name for each in found.types] == ["shop.Cart", "shop.Cart.State", "shop.Cart.Line"]
    cart = found.types[0]
    assert cart.complete
    assert cart.type_parameters == (TypeParameter("T", TypeRef("Item")),)
    assert cart.supertypes == (TypeRef("Base"), TypeRef("Iterable", (TypeRef("T"),)))
    assert members(SHOP) == ["NOTE", "OTHER", "counts", "map", "State", "Line"]
    assert (cart.members[3].access, cart.members[3].varargs) == ("protected", True)
    assert [each.name for each in cart.constructors[0].parameters] == ["size"]


def test_enums_and_records_get_their_implied_members():
    assert members(SHOP, 1) == ["OPEN", "PAID", "values", "valueOf"]
    assert members(SHOP, 2) == ["item", "count", "item", "count"]


def test_a_missing_brace_spoils_no_other_member():
    text = "class A {\n    void f() {\n        if (x) {\n    }\n    public void g() {\n    }\n}"
    assert members(text) == ["f", "g"]
    assert not outline(text).types[0].complete


def test_json_round_trip_holds_no_string_or_comment():
    written = json.dumps(to_json(outline(SHOP)))
    assert from_json(json.loads(written)) == outline(SHOP)
    assert "secret" not in written
    assert "Comment" not in written


@pytest.mark.parametrize("data", [None, [], ["a", 1, 2], ["a", [], [["B"]]]])
def test_json_of_another_shape_is_refused(data):
    with pytest.raises(ValueError):
        from_json(data)


@pytest.mark.parametrize(
    ("annotation", "added"),
    [
        ("@Getter", ["getName", "isOpen"]),
        ("@Data", ["getName", "isOpen", "setOpen"]),
        ("@Builder", ["builder", "ABuilder"]),
        ("@lombok.extern.slf4j.Slf4j", ["log"]),
    ],
)
def test_lombok(annotation, added):
    text = f"import lombok.*; {annotation} class A {{ final String name; boolean open; }}"
    assert members(text) == ["name", "open", *added]


def test_lombok_builder():
    assert members("@lombok.Builder class A { int size; }", 1) == ["size", "build"]


def test_another_library_s_annotation_adds_nothing():
    assert members("import other.Getter; @Getter class A { int size; }") == ["size"]


def test_lombok_that_is_not_understood_leaves_a_type_incomplete():
    assert not outline("@lombok.experimental.SuperBuilder class A { int size; }").types[0].complete


def test_an_index_forgets_a_file_and_leaves_its_snapshot_alone():
    before = TypeIndex().updated({"Cart.java": outline(SHOP)})
    after = before.updated({"Cart.java": None})
    assert (before.named("Line"), before.children("shop")) == (("shop.Cart.Line",), ("Cart",))
    assert before.imports_of("max") == [(Import("java.lang.Math.max", static=True), 1)]
    assert (after.find("shop.Cart"), after.named("Line"), after.children("")) == (None, (), ())
    assert after.imports_of("max") == []


def test_an_index_can_leave_a_file_out():
    index = TypeIndex().updated({"Cart.java": outline(SHOP)})
    assert index.find("shop.Cart").kind == "class"
    assert index.find("shop.Cart", without="Cart.java") is None
    assert index.children("shop", without="Cart.java") == ()


def test_a_type_declared_twice_has_the_members_of_both():
    index = TypeIndex().updated({"b": outline("class A { int two; }"), "a": outline("class A { int one; }")})
    assert [each.name for each in index.find("A").members] == ["one", "two"]
    assert not index.find("A").complete
