"""Looks up the types of a class path, reading each from its archive when it is first needed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from foretype_models.java.libraries import sources
from foretype_models.java.libraries.catalog import Catalog, Entry
from foretype_models.java.libraries.class_file import PUBLIC, SYNTHETIC, ClassFile
from foretype_models.java.libraries.compiled import declaration_of
from foretype_models.java.libraries.container import READ_ERRORS
from foretype_models.java.syntax.declarations import TypeDeclaration
from foretype_models.text.word_list import shortest_with_prefix

_MOST_TYPES_CHECKED_IN_A_PACKAGE = 250


class ArchiveLibrary:
    """A `Library` over archives. Earlier ones win, and later sources supply missing parameter names.

    Threads may share it: the catalog never changes, and every read opens the archive anew.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._catalog = Catalog(paths)
        # Misses are cached apart, since resolving one name tries many packages and would evict the hits.
        self._entries = lru_cache(maxsize=8192)(self._locate)
        self._declaration = lru_cache(maxsize=1024)(self._read_declaration)
        self._source = lru_cache(maxsize=16)(_read_source)
        self._named = lru_cache(maxsize=8192)(self._list_named)
        self._children = lru_cache(maxsize=256)(self._list_children)

    def find(self, qualified_name: str) -> TypeDeclaration | None:
        return self._declaration(qualified_name) if self._entries(qualified_name) else None

    def named(self, simple_name: str) -> tuple[str, ...]:
        return self._named(simple_name)

    def starting_with(self, prefix: str, count: int) -> list[str]:
        return list(filter(self._named, shortest_with_prefix(self._catalog.simple_names, prefix, count)))

    def children(self, package: str) -> tuple[str, ...]:
        return self._children(package)

    def _locate(self, qualified_name: str) -> tuple[Entry, ...]:
        package, _, binary_name = qualified_name.rpartition(".")
        while package:
            if entries := tuple(self._catalog.entries(package, binary_name)):
                return entries
            package, _, owner = package.rpartition(".")
            binary_name = f"{owner}${binary_name}"
        return ()

    def _read_declaration(self, qualified_name: str) -> TypeDeclaration | None:
        entries = self._entries(qualified_name)
        owner = self._entries(qualified_name.rpartition(".")[0])
        if entries[0].is_source and owner and not owner[0].is_source:
            return None  # it would be a class file like its owner, so no source need be parsed
        from_source = filter(None, (self._source(it).get(qualified_name) for it in entries if it.is_source))
        for entry in entries:
            if entry.is_source:
                if declaration := self._source(entry).get(qualified_name):
                    return declaration
            elif (compiled := _read_class(entry)) and compiled.qualified_name == qualified_name:
                source = next(from_source, None) if sources.lacks_parameter_names(compiled) else None
                return sources.with_parameter_names(compiled, source) if source else compiled
        return None

    def _list_named(self, simple_name: str) -> tuple[str, ...]:
        packages = self._catalog.packages_with(simple_name)
        return tuple(
            f"{it}.{simple_name}" for it in packages if _is_public(self._first(it, simple_name), simple_name)
        )

    def _list_children(self, package: str) -> tuple[str, ...]:
        types = self._catalog.top_level_types(package)
        if len(types) <= _MOST_TYPES_CHECKED_IN_A_PACKAGE:
            types = {
                it for it in types if (entry := self._first(package, it)).is_source or _is_public(entry, it)
            }
        return tuple(sorted(types | self._catalog.subpackages(package)))

    def _first(self, package: str, simple_name: str) -> Entry:
        return next(self._catalog.entries(package, simple_name))


def _read_class(entry: Entry) -> TypeDeclaration | None:
    with suppress(*READ_ERRORS):
        return declaration_of(entry.read())
    return None


def _read_source(entry: Entry) -> dict[str, TypeDeclaration]:
    with suppress(*READ_ERRORS):
        return {it.qualified_name: it for it in sources.declarations_in(entry.read())}
    return {}


def _is_public(entry: Entry, simple_name: str) -> bool:
    with suppress(*READ_ERRORS):
        if entry.is_source:
            return sources.declares_public(entry.read(), simple_name)
        return ClassFile(entry.read()).flags & (PUBLIC | SYNTHETIC) == PUBLIC
    return False
