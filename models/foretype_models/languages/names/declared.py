"""Finds the names that a plain file declares. It is given the redacted text, so that no value can be one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from foretype_models.languages.names.table import IN_TEXT
from foretype_models.project.indexer import Declarations, DeclaredName

_DEEPEST = 12  # keys inside one another


@dataclass(frozen=True)
class DeclaredNames(Declarations):
    declared: tuple[DeclaredName, ...]

    @staticmethod
    def of(language: str, redacted: str) -> "DeclaredNames":
        found = (name for it in IN_TEXT.get(language, ()) for name in _matches(it.pattern, it.kind, redacted))
        return DeclaredNames(tuple(dict.fromkeys(found)))

    @staticmethod
    def from_json(data: object) -> "DeclaredNames":
        if not isinstance(data, list) or not all(isinstance(part, str) for it in data for part in it):
            raise ValueError("not a list of names")
        return DeclaredNames(tuple(DeclaredName(kind, name) for kind, name in data))

    def to_json(self) -> object:
        return [it[:2] for it in self.declared]

    def names(self) -> tuple[DeclaredName, ...]:
        return self.declared


def _matches(pattern: str, kind: str, text: str) -> Iterator[DeclaredName]:
    """A name with others indented under it only lends them its prefix."""
    found = [it.groupdict() for it in re.finditer(pattern, text, re.MULTILINE)]
    indents = [len(it.get("indent", "")) for it in found]
    path: list[tuple[int, str]] = []
    for groups, indent, next_indent in zip(found, indents, [*indents[1:], 0], strict=False):
        path = [*(it for it in path[:_DEEPEST] if it[0] < indent), (indent, groups["name"])]
        if next_indent <= indent:
            yield DeclaredName(groups.get("kind", kind), ".".join(name for _, name in path))
