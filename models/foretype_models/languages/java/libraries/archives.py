"""Looks up the types of a class path, reading each from its archive when it is first needed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice

from foretype_models.languages.java.libraries import sources
from foretype_models.languages.java.libraries.catalog import Archive, Catalog, Entry, PackageListing
from foretype_models.languages.java.libraries.class_file import ANNOTATION, PUBLIC, SYNTHETIC, ClassFile
from foretype_models.languages.java.libraries.compiled import declaration_of
from foretype_models.languages.java.libraries.container import READ_ERRORS, Container, ModuleDescriptor
from foretype_models.languages.java.syntax.declarations import TypeDeclaration
from foretype_models.text.word_list import with_prefix

_MOST_TYPES_CHECKED_IN_A_PACKAGE = 250
_MOST_TYPES_CHECKED_FOR_ANNOTATIONS = 300
_HAS_ANNOTATIONS = re.compile(r"annotation|java\.lang(?!\.)")


class ArchiveLibrary:
    """A `Library` over archives. Earlier ones win, and later ones supply missing parameter names.

    The archives of `names_from` add no type: they only supply parameter names and modules. The class paths
    of one project share a `catalog`. Threads may share a library, since every read opens the archive anew.
    """

    def __init__(
        self, archives: Sequence[Archive], names_from: Sequence[Archive] = (), catalog: Catalog | None = None
    ) -> None:
        every = dict.fromkeys((*archives, *names_from))
        self._catalog = catalog or Catalog(every)
        self._indexes = list(filter(None, map(self._catalog.indexes.get, every)))
        self._ranks, self._naming_ranks = self._ranks_of(archives), self._ranks_of(names_from)
        # Misses are cached apart, since resolving one name tries many packages and would evict the hits.
        self._entries = lru_cache(maxsize=8192)(lambda name: self._locate(name, self._ranks))
        self._declaration = lru_cache(maxsize=1024)(self._read_declaration)
        self._source = lru_cache(maxsize=16)(_read_source)
        self._named = lru_cache(maxsize=8192)(self._list_named)
        self._children = lru_cache(maxsize=256)(self._list_children)
        self._starting_with = lru_cache(maxsize=256)(self._list_starting_with)
        self._is_annotation = lru_cache(maxsize=8192)(self._check_annotation)

    def find(self, qualified_name: str) -> TypeDeclaration | None:
        return self._declaration(qualified_name) if self._entries(qualified_name) else None

    def named(self, simple_name: str) -> tuple[str, ...]:
        return self._named(simple_name) if simple_name in self._catalog.packages_with else ()

    def starting_with(self, prefix: str, count: int, annotations: bool = False) -> list[str]:
        return list(self._starting_with(prefix, count, annotations))

    def children(self, package: str) -> tuple[str, ...]:
        return self._children(package)

    def modules(self) -> tuple[str, ...]:
        return tuple(sorted(self._modules))

    def exports(self, module: str) -> tuple[str, ...]:
        names = [module]
        for name in names:
            if found := self._modules.get(name):
                names += [it for it in found.requires_transitive if it not in names]
        return tuple(it for name in names if name in self._modules for it in self._modules[name].exports)

    @cached_property
    def _modules(self) -> dict[str, ModuleDescriptor]:
        return {module.name: module for index in reversed(self._indexes) for module in index.modules}

    def _ranks_of(self, archives: Sequence[Archive]) -> dict[Container, int]:
        indexes = filter(None, map(self._catalog.indexes.get, dict.fromkeys(archives)))
        return {index.container: rank for rank, index in enumerate(indexes)}

    def _listings(self, package: str, ranks: dict[Container, int]) -> list[PackageListing]:
        found = [it for it in self._catalog.listings.get(package, ()) if it.container in ranks]
        return sorted(found, key=lambda it: ranks[it.container])

    def _entries_in(self, package: str, binary_name: str, ranks: dict[Container, int]) -> Iterator[Entry]:
        return filter(None, (it.entry(binary_name) for it in self._listings(package, ranks)))

    def _locate(self, qualified_name: str, ranks: dict[Container, int]) -> tuple[Entry, ...]:
        package, _, binary_name = qualified_name.rpartition(".")
        while package:
            if entries := tuple(self._entries_in(package, binary_name, ranks)):
                return entries
            package, _, owner = package.rpartition(".")
            binary_name = f"{owner}${binary_name}"
        return ()

    def _read_declaration(self, qualified_name: str) -> TypeDeclaration | None:
        entries = self._entries(qualified_name)
        owner = self._entries(qualified_name.rpartition(".")[0])
        if entries[0].is_source and owner and not owner[0].is_source:
            return None  # it would be a class file like its owner, so no source need be parsed
        declared = next(filter(None, (self._read(it, qualified_name) for it in entries)), None)
        naming = (it for it in entries if it.is_source)
        for entry in chain(naming, self._locate(qualified_name, self._naming_ranks)):
            if not (declared and sources.lacks_parameter_names(declared)):
                break
            if other := self._read(entry, qualified_name):
                declared = sources.with_parameter_names(declared, other)
        return declared

    def _read(self, entry: Entry, qualified_name: str) -> TypeDeclaration | None:
        if entry.is_source:
            return self._source(entry).get(qualified_name)
        with suppress(*READ_ERRORS):
            compiled = declaration_of(entry.read())
            return compiled if compiled.qualified_name == qualified_name else None
        return None

    def _first_entries(self, simple_name: str) -> Iterator[tuple[str, Entry]]:
        """For each package on the class path that has the name, the file that wins."""
        for package in self._catalog.packages_with.get(simple_name, ()):
            if entry := self._first_entry(package, simple_name):
                yield package, entry

    def _first_entry(self, package: str, simple_name: str) -> Entry | None:
        return next(self._entries_in(package, simple_name, self._ranks), None)

    def _list_starting_with(self, prefix: str, count: int, annotations: bool) -> list[str]:
        """Only its class file tells an annotation, so of many names only the likeliest are checked."""
        names = sorted(with_prefix(self._catalog.simple_names, prefix), key=len)
        if annotations:
            packages = self._catalog.packages_with
            names.sort(key=lambda name: not _HAS_ANNOTATIONS.search(" ".join(packages[name])))
        held = (name for name in names if any(self._first_entries(name)))
        if annotations:
            found = filter(self._is_annotation, islice(held, _MOST_TYPES_CHECKED_FOR_ANNOTATIONS))
            return sorted(found, key=len)[:count]
        return list(filter(self._named, islice(held, count)))

    def _list_named(self, name: str) -> tuple[str, ...]:
        return tuple(f"{package}.{name}" for package, it in self._first_entries(name) if _is_public(it, name))

    def _check_annotation(self, name: str) -> bool:
        return any(_is_public(entry, name, annotation=True) for _, entry in self._first_entries(name))

    def _list_children(self, package: str) -> tuple[str, ...]:
        types = {name for it in self._listings(package, self._ranks) for name in it.top_level_types()}
        if len(types) <= _MOST_TYPES_CHECKED_IN_A_PACKAGE:
            entries = ((name, self._first_entry(package, name)) for name in types)
            types = {name for name, it in entries if it and (it.is_source or _is_public(it, name))}
        start = f"{package}." if package else ""
        packages = with_prefix(self._catalog.package_names, start)
        below = (it for it in packages if self._listings(it, self._ranks))
        return tuple(sorted(types | {it[len(start) :].partition(".")[0] for it in below}))


def _read_source(entry: Entry) -> dict[str, TypeDeclaration]:
    with suppress(*READ_ERRORS):
        return {it.qualified_name: it for it in sources.declarations_in(entry.read())}
    return {}


def _is_public(entry: Entry, simple_name: str, annotation: bool = False) -> bool:
    """Whether the file declares a public type of this name, or if asked a public annotation."""
    with suppress(*READ_ERRORS):
        data = entry.read()
        if annotation and b"@interface" not in data and b"java/lang/annotation/Annotation" not in data:
            return False
        if entry.is_source:
            return sources.declares_public(data, simple_name, annotation)
        wanted = PUBLIC | ANNOTATION if annotation else PUBLIC
        return ClassFile(data).flags & (wanted | SYNTHETIC) == wanted
    return False
