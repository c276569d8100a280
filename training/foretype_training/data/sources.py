"""Reads projects of Java from folders, zips and source jars."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.project.ignore_rules import IgnoreRules
from foretype_models.text.source_file import MAX_SOURCE_BYTES, decode


@dataclass(frozen=True)
class SourceFile:
    project: str
    path: str  # inside the project, with forward slashes
    text: str


@dataclass(frozen=True)
class _Source:
    paths: Callable[[], Iterator[str]]  # of its Java files, sorted
    read: Callable[[str], bytes]
    modules: set[str]  # empty unless every file is in a Java module, as in the JDK's src.zip


def read_sources(sources: Sequence[Path]) -> Iterator[SourceFile]:
    """Yields every Java file, after checking all sources.

    A source is one project, unless it holds only Java modules: then each module is one.
    """
    project_names(sources)
    for place, name in named_sources(sources):
        with _opened(place) as source:
            for path in source.paths():
                yield SourceFile(_top(path) if source.modules else name, path, decode(source.read(path)))


def project_names(sources: Sequence[Path]) -> set[str]:
    """The names of the projects in the sources. Raises if one is missing, unreadable or without Java."""
    names: set[str] = set()
    for place, name in named_sources(sources):
        with _opened(place) as source:
            names |= source.modules or {name}
    return names


def named_sources(sources: Sequence[Path]) -> list[tuple[Path, str]]:
    """Pairs each source with its name.

    Those that would share one, as `a/src` and `b/src`, get their paths.
    """
    names = [source.resolve().name if source.is_dir() else source.stem for source in sources]
    return [
        (source, name if names.count(name) == 1 else source.as_posix())
        for source, name in zip(sources, names, strict=True)
    ]


@contextmanager
def _opened(place: Path) -> Iterator[_Source]:
    if not place.exists():
        raise ForetypeError(f"{place}: no such file or folder")
    try:
        if place.is_dir():
            rules = IgnoreRules.at(place.resolve())
            modules = _modules(place, _walk(rules), lambda path: (place / path).is_file())
            yield _Source(lambda: _walk(rules), lambda path: (place / path).read_bytes(), modules)
            return
        with zipfile.ZipFile(place) as archive:
            entries = (entry for entry in archive.infolist() if entry.file_size <= MAX_SOURCE_BYTES)
            paths = sorted(entry.filename for entry in entries if entry.filename.endswith(".java"))
            yield _Source(paths.__iter__, archive.read, _modules(place, iter(paths), paths.__contains__))
    except OSError as error:
        raise ForetypeError(f"{error.filename or place}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ForetypeError(f"{place} is not a folder or a readable zip or jar ({error})") from error


def _walk(rules: IgnoreRules, prefix: str = "") -> Iterator[str]:
    """Yields the paths of a folder's Java files that git does not ignore, sorted.

    It follows no link to a folder, and skips a folder that it may not read.
    """
    try:
        with os.scandir(rules.folder) as entries:
            names = sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries)
    except PermissionError:
        return
    for name in names:
        if name.endswith("/"):
            if not rules.ignores(name[:-1], is_folder=True):
                yield from _walk(rules.within(name[:-1]), prefix + name)
        elif name.endswith(".java") and not rules.ignores(name):
            file = rules.folder / name
            if file.is_file() and file.stat().st_size <= MAX_SOURCE_BYTES:
                yield prefix + name


def _modules(place: Path, paths: Iterator[str], holds: Callable[[str], bool]) -> set[str]:
    modules: set[str] = set()
    for top in map(_top, paths):
        if top not in modules and not holds(f"{top}/module-info.java"):
            return set()
        modules.add(top)
    if not modules:
        raise ForetypeError(f"{place} holds no Java source")
    return modules


def _top(path: str) -> str:
    return path.partition("/")[0]
