"""The part of a project's types that one source set can compile against."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from weakref import WeakKeyDictionary

from foretype_models.languages.java.syntax.declarations import Outline, TypeDeclaration
from foretype_models.languages.java.types.index import Folder, TypeIndex
from foretype_models.languages.java.types.source_set import SourceSet, source_folder
from foretype_models.text.symbols import Import

_views: WeakKeyDictionary[TypeIndex, dict[SourceSet, "SourceSetView"]] = WeakKeyDictionary()


def seen_from(key: str, index: TypeIndex) -> TypeIndex:
    """What a file can compile against: everything, if it is in no source set. Each call gives one object."""
    source_set = index.source_set_of(key)
    if source_set is None:
        return index
    views = _views.setdefault(index, {})
    if source_set not in views:
        views[source_set] = SourceSetView(copy(index), source_set)  # the index itself would never be freed
    return views[source_set]


class SourceSetView(TypeIndex):
    """The index less what one source set cannot compile against.

    Build plugins add dependencies unseen, so what the source set's own files import stays in sight.
    """

    def __init__(self, whole: TypeIndex, source_set: SourceSet) -> None:
        vars(self).update(vars(whole))
        self._whole, self._source_set, self._library = whole, source_set, source_set.library
        self._checked_imports: dict[str, dict[tuple[Import, Folder], int]] = {}

    @cached_property
    def outlines(self) -> Mapping[str, Outline]:
        return {key: self._outlines[key] for key in self._outlines if self._visible((key,))}

    def is_hidden(self, simple_name: str) -> bool:
        if self._usable_imports(simple_name) or self.named(simple_name):
            return False
        return bool(self._imports.group(simple_name) or self._whole.named(simple_name))

    def find(self, qualified: str, without: str | None = None) -> TypeDeclaration | None:
        if found := super().find(qualified, without):
            return found
        found = self._whole.find(qualified, without)
        return found if found and self._is_in_use(qualified, found.package) else None

    def named(self, simple: str) -> tuple[str, ...]:
        return super().named(simple) or tuple(
            name for name in self._whole.named(simple) if self._is_in_use(name, name.rpartition(".")[0])
        )

    def _sees(self, folder: Folder) -> bool:
        return folder is None or folder in self._source_set.visible_folders

    def _visible(self, keys: Iterable[str]) -> list[str]:
        """The files in sight. Of several that declare one type, the source set's own win."""
        folders = {key: source_folder(key, self._source_sets) for key in keys}
        own = [key for key, folder in folders.items() if folder in self._source_set.folders]
        return sorted(own or (key for key, folder in folders.items() if self._sees(folder)))

    def _usable_imports(self, simple_name: str) -> Mapping[tuple[Import, Folder], int]:
        """The imports that would compile here. Those of unseen files count only for want of others."""
        counts = self._imports.group(simple_name)
        if counts and simple_name not in self._checked_imports:
            usable = {it: files for it, files in counts.items() if self._can_import(*it)}
            seen = {it: files for it, files in usable.items() if self._sees(it[1])}
            self._checked_imports[simple_name] = seen or usable
        return self._checked_imports.get(simple_name, counts)

    def _can_import(self, imported: Import, importer: Folder) -> bool:
        name = imported.name.rpartition(".")[0] if imported.static else imported.name
        if importer in self._source_set.folders or name in self.named(name.rpartition(".")[2]):
            return True
        if self._whole.find(name):
            return bool(self.find(name))
        if importer is None or self._sees(importer):
            return True
        package = name.rpartition(".")[0]
        # Tests and other modules have dependencies of their own: only a package in use here is shared.
        is_shared = any(map(self._sees, self._imported.group(package)))
        if _module(importer) not in map(_module, self._source_set.folders):
            return is_shared or bool(self.children(package))
        # A type in the project's own packages may be written in Kotlin, or not be generated yet.
        is_own = bool(self._children.group(package) or self._children.group(_domain(name)))
        return is_own or (is_shared and not self._source_set.is_complete)

    def _is_in_use(self, qualified: str, package: str) -> bool:
        """Whether the source set's own files import a type, or another of a package that is out of sight."""

        def is_imported(name: str) -> bool:
            return not self._source_set.folders.isdisjoint(self._imported.group(name))

        top_level = ".".join(qualified.split(".")[: package.count(".") + 2])
        return is_imported(top_level) or (is_imported(package) and not self.children(package))


def _module(folder: str) -> str:
    return f"/{folder}".rpartition("/src/")[0]


def _domain(qualified: str) -> str:
    return ".".join(qualified.split(".")[:3])
