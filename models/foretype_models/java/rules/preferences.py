"""Finds the types that a place asks for, which come first whatever the models say.

A lower tier comes earlier in the list. Most words are in tier 0. A filler is listed only if there is room.
"""

from collections.abc import Iterator
from typing import NamedTuple

from foretype_models.java.rules.constructors import (
    project_implementations,
    usable_constructors,
    usual_implementation,
)
from foretype_models.java.rules.meaning import Meaning
from foretype_models.java.rules.place import CursorPlace
from foretype_models.java.rules.thrown import uncaught
from foretype_models.java.rules.type_kinds import THROWABLE, lacks_following_member
from foretype_models.java.rules.unlikely_members import is_idle_object_member, lacks_due_value
from foretype_models.java.syntax.code import simple_name
from foretype_models.java.syntax.declarations import TypeDeclaration

FIRST, SECOND, ORDINARY, FILLER, LAST = range(-2, 3)
_UNCHECKED = ("java.lang.RuntimeException", "java.lang.Error")
_DEEPEST_SEALED = 4


class Preference(NamedTuple):
    qualified: str
    tier: int


def preferred_types(place: CursorPlace) -> Iterator[Preference]:
    code, resolver = place.code, place.resolver
    opener = code.parent[code.end]
    expected = resolver.find(place.wanted[0].name) if place.wanted else None
    if place.slot == "exception" and code.tokens[opener - 1] == "catch":
        for name in uncaught(place.inference, opener - 1):
            is_checked = resolver.hierarchy(name).types.keys().isdisjoint(_UNCHECKED)
            yield Preference(name, FIRST if is_checked else SECOND)
    elif not expected:
        return
    elif place.slot == "new":
        yield from _implementations(expected, place)
    elif place.slot == "type" and place.semantics.labelling:
        covered = _case_types(place) | place.later_labels
        yield from (Preference(it, FIRST) for it in _uncovered(expected, covered, place))
    elif expected.kind == "enum" and place.slot != "constant":
        yield Preference(expected.qualified_name, FIRST if in_annotation(place) else ORDINARY)


def tier_of(word: str, meaning: Meaning, place: CursorPlace) -> int:
    """The tier of a word that is not among the `preferred_types`."""
    declared, kinds = meaning.declared, {each.kind for each in meaning.symbols}
    if place.slot == "new":
        return _tier_after_new(word, declared, place)
    if is_idle_object_member(word, place):
        return FILLER
    if declared and place.semantics.labelling and declared.qualified_name in _case_types(place):
        return LAST
    if declared and lacks_following_member(declared.qualified_name, place):
        return LAST
    if place.slot == "expression" and place.following == "(" and kinds and "method" not in kinds:
        return LAST
    if (place.slot == "constant" and word in place.later_labels) or lacks_due_value(meaning, place):
        return LAST
    if "enum_constant" in kinds and place.wanted and not place.semantics.after_dot and in_annotation(place):
        return FIRST if meaning.text == word else SECOND
    return ORDINARY


def in_annotation(place: CursorPlace) -> bool:
    blocks = place.inference.blocks
    return any(blocks.role(each) == "annotation" for each in blocks.around(place.code.end))


def creates_array(place: CursorPlace) -> bool:
    return place.following == "[" or (bool(place.wanted) and all(each.dimensions for each in place.wanted))


def _implementations(expected: TypeDeclaration, place: CursorPlace) -> Iterator[Preference]:
    """Classes to construct for an expected interface or abstract class."""
    name = expected.qualified_name
    if not (expected.abstract or expected.kind == "interface") or creates_array(place):
        return
    # Where an overload takes something else, or the project writes anonymous classes, they are only options.
    is_due = _is_only_expected(place) and not _is_constructed(simple_name(name), place)
    if usual := usual_implementation(name):
        yield Preference(usual, FIRST if _is_only_expected(place) else ORDINARY)
    elif not name.startswith("java."):
        yield from (
            Preference(it, FIRST if is_due else ORDINARY) for it in project_implementations(name, place)
        )


def _is_only_expected(place: CursorPlace) -> bool:
    return len({each.name for each in place.inference.expected_at(place.code.end).types}) == 1


def _is_constructed(word: str, place: CursorPlace) -> bool:
    """Whether the project writes `new` before a type, for an object, an anonymous class or a nested one."""
    return any(place.has_precedent("new", word, after) for after in "(<.")


def _tier_after_new(word: str, declared: TypeDeclaration | None, place: CursorPlace) -> int:
    if not declared or creates_array(place) or place.following == ".":
        return ORDINARY
    if not usable_constructors(declared, place):
        return ORDINARY if _is_constructed(word, place) else LAST
    expected = place.wanted[0].name if place.wanted else ""
    if expected == THROWABLE and place.code.tokens[place.code.end - 2] == "throw":
        # A builder or a factory may lead to the exception.
        hierarchy = place.resolver.hierarchy(declared.qualified_name)
        is_other = hierarchy.complete and THROWABLE not in hierarchy.types
        return LAST if is_other and not place.has_precedent("throw", "new", word) else ORDINARY
    if usual_implementation(expected) and expected in place.resolver.hierarchy(declared.qualified_name).types:
        # An implementation that the project has chosen before is as good as the usual one.
        return ORDINARY if not _is_only_expected(place) else FIRST if _is_constructed(word, place) else SECOND
    return ORDINARY


def _case_types(place: CursorPlace) -> set[str]:
    """The types that the switch's earlier cases match whole."""
    code, covered = place.code, set()
    for at in code.level(code.parent[code.end] + 1, code.end):
        arrow = code.next_of(("->", ":", "when"), at) if code.tokens[at] == "case" else code.end
        if arrow < code.end and code.tokens[arrow] != "when":
            for end in (*(it for it in code.level(at, arrow) if code.tokens[it] == ","), arrow):
                if found := code.type_before(code.opener.get(end - 1, end - 1)):
                    covered.add(place.environment.qualify(found[0], at).name)
    return covered


def _uncovered(sealed: TypeDeclaration, covered: set[str], place: CursorPlace, depth: int = 0) -> list[str]:
    """The permitted subtypes that no case covers, and theirs in turn."""
    resolver, found = place.resolver, []
    for each in sealed.permits:
        name = resolver.qualify_name(each.name, sealed)
        declared = resolver.find(name)
        if name in covered or simple_name(name) in covered:
            continue
        if declared and declared.permits and depth < _DEEPEST_SEALED:
            if below := _uncovered(declared, covered, place, depth + 1):
                found += [name, *below]
        elif declared or "." in name:
            found.append(name)
    return found
