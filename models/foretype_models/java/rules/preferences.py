"""Finds the types that a place asks for, which come first whatever the models say.

A lower tier comes earlier in the list. Most words are in tier 0.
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
from foretype_models.java.syntax.code import simple_name
from foretype_models.java.syntax.declarations import TypeDeclaration

FIRST, SECOND, ORDINARY, LAST = -2, -1, 0, 1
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
        if wants_implementation(place):
            name = expected.qualified_name
            usual = usual_implementation(name)
            yield from [Preference(usual, FIRST)] if usual and resolver.find(usual) else ()
            if not name.startswith("java."):
                yield from (Preference(it, SECOND) for it in project_implementations(name, place))
    elif place.slot == "type" and place.semantics.labelling:
        yield from (Preference(it, FIRST) for it in _uncovered(expected, _case_types(place), place))
    elif expected.kind == "enum" and place.slot != "constant":
        yield Preference(expected.qualified_name, FIRST if in_annotation(place) else ORDINARY)


def tier_of(word: str, meaning: Meaning, place: CursorPlace) -> int:
    """The tier of a word that is not among the `preferred_types`."""
    declared, kinds = meaning.declared, {each.kind for each in meaning.symbols}
    if place.slot == "new":
        return _tier_after_new(word, declared, place)
    if place.slot == "expression" and place.following == "(" and kinds and "method" not in kinds:
        return LAST
    if "enum_constant" in kinds and place.wanted and not place.semantics.after_dot and in_annotation(place):
        return FIRST if meaning.text == word else SECOND
    return ORDINARY


def in_annotation(place: CursorPlace) -> bool:
    blocks = place.inference.blocks
    return any(blocks.role(each) == "annotation" for each in blocks.around(place.code.end))


def wants_implementation(place: CursorPlace) -> bool:
    """Whether the expected type is an interface or an abstract class, and not an array of one."""
    declared = place.resolver.find(place.wanted[0].name) if place.wanted else None
    is_abstract = bool(declared and (declared.abstract or declared.kind == "interface"))
    return is_abstract and not creates_array(place)


def creates_array(place: CursorPlace) -> bool:
    return place.following == "[" or (bool(place.wanted) and all(each.dimensions for each in place.wanted))


def _tier_after_new(word: str, declared: TypeDeclaration | None, place: CursorPlace) -> int:
    if not declared or creates_array(place) or place.following == ".":
        return ORDINARY
    # An anonymous class or `new Outer.Inner()` counts where the project has written one.
    is_habit = place.is_preceded("new", word)
    if not is_habit and not usable_constructors(declared, place):
        return LAST
    if (
        wants_implementation(place)
        and place.wanted[0].name in place.resolver.hierarchy(declared.qualified_name).types
    ):
        if is_habit and (
            usable_constructors(declared, place) or not usual_implementation(place.wanted[0].name)
        ):
            return FIRST
        return SECOND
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
