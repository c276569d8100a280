"""Finds the words that a place expects, whether or not they are in scope. The mixer decides their rank."""

from collections.abc import Iterator
from functools import cached_property

from foretype_models.languages.java.rules.constructors import (
    creates_array,
    project_implementations,
    usual_implementation,
)
from foretype_models.languages.java.rules.overrides import overridable
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.simple_names import expected_constants
from foretype_models.languages.java.rules.slots import TYPE_SLOTS
from foretype_models.languages.java.rules.static_imports import StaticImports
from foretype_models.languages.java.rules.thrown import uncaught
from foretype_models.languages.java.rules.type_kinds import DEEPEST_SEALED
from foretype_models.languages.java.rules.undeclared_words import follows_case_pattern
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.type_scope import fits


class ExpectedWords:
    def __init__(self, place: CursorPlace) -> None:
        self.place, semantics = place, place.semantics
        self._is_use = not (semantics.after_dot or semantics.declaring or semantics.naming)
        self._takes_value = self._is_use and semantics.place == "code" and place.slot not in TYPE_SLOTS

    @cached_property
    def types(self) -> dict[str, str]:
        """Qualified names by simple name."""
        found: dict[str, str] = {}
        for name in _expected_types(self.place) if self._is_use else ():
            found.setdefault(simple_name(name), name)
        return found

    @cached_property
    def overrides(self) -> dict[str, list[OwnedMember]]:
        return overridable(self.place)

    @cached_property
    def static_imports(self) -> StaticImports:
        return StaticImports(self.place)

    @cached_property
    def _constants(self) -> dict[str, tuple[str, Symbol]]:
        return expected_constants(self.place) if self._takes_value and self.place.slot != "constant" else {}

    def proposals(self, typed: str) -> Iterator[str]:
        yield from ["when"] if follows_case_pattern(self.place) else self.types
        yield from self.shortcuts(typed)
        if typed and self._takes_value:
            names = self.static_imports.names(typed[0])
            yield from sorted(names, key=lambda it: (not it.startswith(typed), len(it)))

    def shortcuts(self, typed: str) -> dict[str, str]:
        """Words whose item starts with another token, and that token: `HIGH` and `Level`."""
        place, code = self.place, self.place.code
        if self.overrides and self._is_use:
            is_announced = "Override" in code.tokens[code.statement_start(code.end) :]
            return {
                name: overloads[0].symbol.access
                for name, overloads in self.overrides.items()
                if typed or (is_announced and overloads[0].symbol.abstract)
            }
        constants = self._constants.items() if typed or place.in_annotation else ()
        return {name: simple_name(enum) for name, (enum, _) in constants}

    def once_imported(self, word: str) -> tuple[Symbol, bool] | None:
        """The static member that a word out of scope can mean, and whether it has an expected type."""
        if word in self._constants:
            return self._constants[word][1], True
        if not (found := self._takes_value and self.static_imports.members(word)):
            return None
        members, wanted = self.place.inference.members, self.place.wanted
        return found[0].symbol, any(
            fits(members, it, TypeRef(it.owner.qualified_name), wanted) for it in found
        )


def _expected_types(place: CursorPlace) -> Iterator[str]:
    """What a `try` throws, an interface's implementations, the subtypes left for `case`, or an enum."""
    code = place.code
    opener = code.parent[code.end]
    expected = place.resolver.find(place.wanted[0].name) if place.wanted else None
    if place.slot == "exception" and code.tokens[opener - 1] == "catch":
        yield from uncaught(place.inference, opener - 1)
    elif not expected:
        return
    elif place.slot == "new":
        yield from _implementations(expected, place)
    elif place.slot == "type" and place.semantics.labelling:
        yield from _uncovered(expected, place)
    elif expected.kind == "enum" and place.slot != "constant":
        yield expected.qualified_name


def _implementations(expected: TypeDeclaration, place: CursorPlace) -> list[str]:
    """Classes to construct for an expected interface or abstract class."""
    name = expected.qualified_name
    if not (expected.abstract or expected.kind == "interface") or creates_array(place):
        return []
    if usual := usual_implementation(name):
        return [usual]
    return [] if name.startswith("java.") else project_implementations(name, place)


def _uncovered(sealed: TypeDeclaration, place: CursorPlace, depth: int = 0) -> list[str]:
    """The permitted subtypes that no case covers, and theirs in turn."""
    resolver, found = place.resolver, []
    for each in sealed.permits:
        name = resolver.qualify_name(each.name, sealed)
        declared = resolver.find(name)
        if simple_name(name) in place.matched_types:
            continue
        if declared and declared.permits and depth < DEEPEST_SEALED:
            if below := _uncovered(declared, place, depth + 1):
                found += [name, *below]
        elif declared or "." in name:
            found.append(name)
    return found
