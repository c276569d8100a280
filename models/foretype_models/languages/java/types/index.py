"""Every type that a project declares or can use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import islice

from foretype_models.languages.java.syntax.declarations import (
    UNNAMED_CLASS,
    Library,
    Outline,
    TypeDeclaration,
)
from foretype_models.languages.java.syntax.lombok_names import config_for, configured
from foretype_models.languages.java.types.grouped_counter import GroupedCounter
from foretype_models.languages.java.types.source_set import SourceSet, source_folder
from foretype_models.text.symbols import Import
from foretype_models.text.word_list import with_prefix

Folder = str | None
"""A file's source folder, or None if the build does not say. Every source set sees such files."""


class TypeIndex:
    """An immutable index of types by name. Its answers do not depend on the order of files."""

    def __init__(self, library: Library | None = None) -> None:
        self.lombok_configs: Mapping[str, str] = {}
        self._library = library
        self._source_sets: Mapping[str, SourceSet] = {}  # by folder
        self._outlines: dict[str, Outline] = {}
        self._declared: dict[str, dict[str, TypeDeclaration]] = {}  # by qualified name, then by file
        self._named: GroupedCounter[str] = GroupedCounter()
        self._children: GroupedCounter[tuple[str, Folder]] = GroupedCounter()
        self._imports: GroupedCounter[tuple[Import, Folder]] = GroupedCounter()
        self._imported: GroupedCounter[Folder] = GroupedCounter()  # by imported type and package

    def updated(self, changes: Mapping[str, Outline | None]) -> "TypeIndex":
        """A snapshot with these files replaced, or removed where the outline is None."""
        changes = {key: new for key, new in changes.items() if self._outlines.get(key) != new}
        if not changes:
            return self
        index = copy(self)
        index._outlines, index._declared = dict(self._outlines), dict(self._declared)
        index._named, index._children = GroupedCounter(self._named), GroupedCounter(self._children)
        index._imports, index._imported = GroupedCounter(self._imports), GroupedCounter(self._imported)
        for key, new in changes.items():
            if old := index._outlines.pop(key, None):
                index._count(key, old, -1)
            if new:
                index._outlines[key] = new
                index._count(key, new, 1)
        return index

    def with_library(self, library: Library | None, source_sets: Iterable[SourceSet] = ()) -> "TypeIndex":
        """`library` serves the files that are in none of the source sets."""
        by_folder = {folder: it for it in source_sets for folder in it.folders}
        is_regrouped = by_folder.keys() != self._source_sets.keys()
        index = TypeIndex() if is_regrouped else copy(self)
        index._library, index._source_sets, index.lombok_configs = library, by_folder, self.lombok_configs
        return index.updated(self._outlines) if is_regrouped else index

    def with_lombok_configs(self, configs: Mapping[str, str]) -> "TypeIndex":
        """`configs` holds the text of each `lombok.config` by its folder: `""` or `app/src/`."""
        index = copy(self)
        index.lombok_configs = configs
        return index

    def source_set_of(self, key: str) -> SourceSet | None:
        folder = source_folder(key, self._source_sets)
        return None if folder is None else self._source_sets[folder]

    @property
    def outlines(self) -> Mapping[str, Outline]:
        return self._outlines

    def is_hidden(self, simple_name: str) -> bool:
        """Whether a type or static import of this name exists, but only out of this source set's sight."""
        return False

    def find(self, qualified: str, without: str | None = None) -> TypeDeclaration | None:
        """The project's declaration, leaving out the file `without`, else the library's."""
        found = self.find_in_project(qualified, without)
        return found or (self._library.find(qualified) if self._library else None)

    def find_in_project(self, qualified: str, without: str | None = None) -> TypeDeclaration | None:
        files = self._declared.get(qualified)
        found = (
            [self.configured(key, files[key]) for key in self._visible(files) if key != without]
            if files
            else []
        )
        if len(found) < 2 or all(other == found[0] for other in found):
            return found[0] if found else None
        # Two modules declare it, and nothing says which is meant.
        members = dict.fromkeys(member for each in found for member in each.members)
        return replace(found[0], members=tuple(members), complete=False)

    def files_declaring(self, qualified: str) -> list[str]:
        return self._visible(self._declared.get(qualified, ()))

    def configured(self, key: str, declared: TypeDeclaration) -> TypeDeclaration:
        """A file's type with the members that Lombok generates under that file's lombok.config."""
        is_affected = self.lombok_configs and any(each.accessor for each in declared.members)
        return configured(declared, config_for(key, self.lombok_configs)) if is_affected else declared

    def named(self, simple: str) -> tuple[str, ...]:
        """Qualified names of the types that go by a name, the project's first, nested ones included."""
        outside = self._library.named(simple) if self._library else ()
        return tuple(dict.fromkeys((*self._named_in_project(simple), *outside)))

    def starting_with(self, prefix: str, count: int, annotations: bool = False) -> list[str]:
        """Simple names of types, or of annotations: up to `count` of the project's, then the library's."""

        def fits(simple: str) -> bool:
            declared = (it for name in self._named_in_project(simple) for it in self._declared[name].values())
            return any(not annotations or it.kind == "annotation" for it in declared)

        inside = filter(fits, sorted(with_prefix(self._named.names, prefix), key=len))
        outside = self._library.starting_with(prefix, count, annotations) if self._library else []
        return [*islice(inside, count), *outside]

    def children(self, package: str, without: str | None = None) -> tuple[str, ...]:
        """Simple names of a package's top-level types and subpackages, the project's first."""
        files = Counter(self._children.group(package))
        if without is not None and (left_out := self._outlines.get(without)):
            folder = source_folder(without, self._source_sets)
            files.subtract({(name, folder) for of, name in _package_entries(left_out) if of == package})
        inside = sorted({name for (name, folder), count in files.items() if count > 0 and self._sees(folder)})
        return tuple(dict.fromkeys((*inside, *(self._library.children(package) if self._library else ()))))

    def imports_of(self, simple_name: str) -> list[tuple[Import, int]]:
        """Imports of a type or static member, each with the number of files that have it, commonest first."""
        counts: dict[Import, int] = {}
        for (imported, _), files in self._usable_imports(simple_name).items():
            counts[imported] = counts.get(imported, 0) + files
        return sorted(counts.items(), key=lambda counted: (-counted[1], counted[0].name, counted[0].static))

    def modules(self) -> tuple[str, ...]:
        """The names of the Java modules of the JDK and the libraries."""
        return self._library.modules() if self._library else ()

    def exports(self, module: str) -> tuple[str, ...]:
        """The packages that `import module` brings. Empty if the module is unknown."""
        return self._library.exports(module) if self._library else ()

    def _sees(self, folder: Folder) -> bool:
        return True

    def _visible(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys)

    def _usable_imports(self, simple_name: str) -> Mapping[tuple[Import, Folder], int]:
        return self._imports.group(simple_name)

    def _named_in_project(self, simple: str) -> list[str]:
        return [name for name in sorted(self._named.group(simple)) if self._visible(self._declared[name])]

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
        folder = source_folder(key, self._source_sets)
        self._children.add({(package, (name, folder)) for package, name in _package_entries(outline)}, change)
        single = {each for each in outline.imports if not each.wildcard}
        self._imports.add(((each.name.rpartition(".")[2], (each, folder)) for each in single), change)
        if folder is not None:
            names = {name for it in outline.imports for name in (it.name, it.name.rpartition(".")[0])}
            self._imported.add(((name, folder) for name in names), change)


def _package_entries(outline: Outline) -> Iterator[tuple[str, str]]:
    for declared in outline.types:
        parent, _, name = declared.qualified_name.rpartition(".")
        if parent == outline.package and declared.access != "private":
            yield parent, name
    package = outline.package
    while package:
        package, _, name = package.rpartition(".")
        yield package, name
