"""Says what speaks for or against a legal word at the cursor. The mixer weighs these as features."""

from collections.abc import Iterator

from foretype_models.languages.java.rules.constructors import cannot_construct
from foretype_models.languages.java.rules.expected_words import ExpectedWords
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.type_kinds import lacks_following_member
from foretype_models.languages.java.rules.type_names import in_scope
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol
from foretype_models.text.name_forms import split_accessor

PREFERENCES = (
    *("expected", "expected share", "expected subtype", "cannot construct"),
    *("unlikely", "unlikely object method", "accessor of nothing"),
)
_NEED_A_MONITOR = ("wait", "notify", "notifyAll")


def preferences_of(word: str, expected: ExpectedWords) -> Iterator[tuple[str, float]]:
    """Values of `PREFERENCES`. Only types in scope are looked into, since reading the others takes long."""
    place = expected.place
    if word in expected.types:
        yield from (("expected", 1), ("expected share", 1 / len(expected.types)))
    elif any(each.symbol.abstract for each in expected.overrides.get(word, ())):
        yield "expected", 1
    if place.semantics.declaring:
        if place.semantics.place == "members" and _is_accessor_of_nothing(word, place):
            yield "accessor of nothing", 1
    elif place.slot == "new":
        name = expected.types.get(word) or (word in place.semantics.names and in_scope(word, place))
        if declared := name and not place.semantics.after_dot and place.resolver.find(name):
            ancestors = place.resolver.hierarchy(declared.qualified_name).types
            yield "cannot construct", cannot_construct(declared, place)
            yield "expected subtype", any(each.name in ancestors for each in place.wanted)
    elif visible := place.semantics.names.get(word):
        yield "unlikely", _is_unlikely(word, visible.symbols, place)
        if visible.origin == "object" and place.receiver:
            yield "unlikely object method", is_unlikely_object_method(word, place)


def is_unlikely_object_method(word: str, place: CursorPlace) -> bool:
    """Whether nothing in the file suggests that one of `Object`'s methods is wanted."""
    has_monitor = word in _NEED_A_MONITOR and "synchronized" in place.above
    return not has_monitor and not place.words.has(".", word)


def _is_unlikely(word: str, symbols: tuple[Symbol, ...], place: CursorPlace) -> bool:
    """Whether a name disagrees with the code around it, which the user may be about to change."""
    if place.following == "(" and place.slot == "expression":
        return all(each.kind != "method" for each in symbols)
    if symbols[0].kind not in TYPE_KINDS:
        return place.lacks_due_value(symbols)
    if place.following == "." and not place.semantics.after_dot:
        return lacks_following_member(place.environment.type_named(word, place.code.end) or word, place)
    return word in place.matched_types


def _is_accessor_of_nothing(word: str, place: CursorPlace) -> bool:
    """Whether a member being declared would be as `getName` in a class with fields, but no `name`."""
    prefix, rest = split_accessor(word)
    if not prefix:
        return False
    return bool(place.field_stems) and not any(it.endswith("".join(rest)) for it in place.field_stems)
