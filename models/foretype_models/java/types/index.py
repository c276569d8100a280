"""Every type that a project declares or can use."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from foretype_models.java.syntax.declarations import UNNAMED_CLASS, Import, Library, Outline, TypeDeclaration
from foretype_models.text.word_list import shortest_with_prefix

Item = TypeVar("Item", bound=Hashable)


class _GroupedCounter(Generic[Item]):
    """Counted items in named groups. A successor shares the groups that it does not change."""

    def __init__(self, earlier: "_GroupedCounter[Item] | None" = None) -> None:
        self._groups: dict[str, dict[Item, int]] = dict(earlier._groups) if earlier else {}
        self._copied: set[str] = set()

    @cached_property
    def names(self) -> list[str]:
        return sorted(self._groups)

    def group(self, name: str) -> Mapping[Item, int]:
        return self._groups.get(name, {})

    def add(self, entries: Iterable[tuple[str, Item]], change: int) -> None:
        for name, item in entries:
            if name not in self._copied:
                self._groups[name] = dict(self.group(name))
                self._copied.add(name)
            group = self._groups.setdefault(name, {})
            group[item] = group.get(item, 0) + change
            if not group[item]:
                del group[item]
            if not group:
                del self._groups[name]


class TypeIndex:
    """An immutable index of types by name. Its answers do not depend on the order of files."""

    def __init__(self, library: Library | None = None) -> None:
        self._library = library
        self._outlines: dict[str, Outline] = {}
        self._declared: dict[str, dict[str, TypeDeclaration]] = {}  # by qualified name, then by file
        self._named: _GroupedCounter[str] = _GroupedCounter()
        self._children: _GroupedCounter[str] = _GroupedCounter()
        self._imports: _GroupedCounter[Import] = _GroupedCounter()

    def updated(self, changes: Mapping[str, Outline | None]) -> "TypeIndex":
        """A snapshot with these files replaced, or removed where the outline is None."""
        changes = {key: new for key, new in changes.items() if self._outlines.get(key) != new}
        if not changes:
            return self
        index = copy(self)
        index._outlines, index._declared = dict(self._outlines), dict(self._declared)
        index._named, index._children = _GroupedCounter(self._named), _GroupedCounter(self._children)
        index._imports = _GroupedCounter(self._imports)
        for key, new in changes.items():
            if old := index._outlines.pop(key, None):
                index._count(key, old, -1)
            if new:
                index._outlines[key] = new
                index._count(key, new, 1)
        return index

    def with_library(self, library: Library | None) -> "TypeIndex":
        index = copy(self)
        index._library = library
        return index

    def find(self, qualified: str, without: str | None = None) -> TypeDeclaration | None:
        """The project's declaration, leaving out the file `without`, else the library's."""
        found = self.find_in_project(qualified, without)
        return found or (self._library.find(qualified) if self._library else None)

    def find_in_project(self, qualified: str, without: str | None = None) -> TypeDeclaration | None:
        files = self._declared.get(qualified, {})
        found = [files[key] for key in sorted(files) if key != without]
        if len(found) < 2 or all(other == found[0] for other in found):
            return found[0] if found else None
        # Two modules declare it, and nothing says which is meant.
        members = dict.fromkeys(member for each in found for member in each.members)
        return replace(found[0], members=tuple(members), complete=False)

    def named(self, simple: str) -> tuple[str, ...]:
        """Qualified names of the types that go by a name, the project's first, nested ones included."""
        outside = self._library.named(simple) if self._library else ()
        return tuple(dict.fromkeys((*sorted(self._named.group(simple)), *outside)))

    def starting_with(self, prefix: str, count: int) -> list[str]:
        """Simple names of types: up to `count` of the project's, then as many of the library's."""
        outside = self._library.starting_with(prefix, count) if self._library else []
        return [*shortest_with_prefix(self._named.names, prefix, count), *outside]

    def children(self, package: str, without: str | None = None) -> tuple[str, ...]:
        """Simple names of a package's top-level types and subpackages, the project's first."""
        left_out = self._outlines.get(without) if without is not None else None
        own = {child for parent, child in _package_entries(left_out) if parent == package} if left_out else ()
        inside = sorted(
            name for name, files in self._children.group(package).items() if files > (name in own)
        )
        return tuple(dict.fromkeys((*inside, *(self._library.children(package) if self._library else ()))))

    def imports_of(self, simple_name: str) -> list[tuple[Import, int]]:
        """Imports of a type or static member, each with the number of files that have it, commonest first."""
        counts = self._imports.group(simple_name).items()
        return sorted(counts, key=lambda counted: (-counted[1], counted[0].name, counted[0].static))

    def _count(self, key: str, outline: Outline, change: int) -> None:
        types = [each for each in outline.types if each.qualified_name != UNNAMED_CLASS]
        for declared in types:
            name = declared.qualified_name
            files = {other: kept for other, kept in self._declared.pop(name, {}).items() if other != key}
            if change > 0:
                files[key] = declared
            if files:
                self._declared[name] = files
        importable = (each.qualified_name for each in types if each.access != "private")
        self._named.add(((name.rpartition(".")[2], name) for name in importable), change)
        self._children.add(set(_package_entries(outline)), change)
        single = {each for each in outline.imports if not each.wildcard}
        self._imports.add(((each.name.rpartition(".")[2], each) for each in single), change)


def _package_entries(outline: Outline) -> Iterator[tuple[str, str]]:
    for declared in outline.types:
        parent, _, name = declared.qualified_name.rpartition(".")
        if parent == outline.package and declared.access != "private":
            yield parent, name
    package = outline.package
    while package:
        package, _, name = package.rpartition(".")
        yield package, name
