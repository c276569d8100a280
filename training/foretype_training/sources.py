"""Reads projects of Java from folders, zips and source jars."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.source_text import MAX_SOURCE_BYTES, decode


@dataclass(frozen=True)
class SourceFile:
    project: str
    path: str  # inside the project, with forward slashes
    text: str


def read_sources(sources: Sequence[Path]) -> Iterator[SourceFile]:
    """Sources that would share a name, as `a/src` and `b/src` would, are named by their paths."""
    if missing := [source for source in sources if not source.exists()]:
        raise ForetypeError(f"{missing[0]}: no such file or folder")
    names = [source.resolve().name if source.is_dir() else source.stem for source in sources]
    for source, name in zip(sources, names, strict=True):
        yield from _read_source(source, name if names.count(name) == 1 else source.as_posix())


def _read_source(source: Path, name: str) -> Iterator[SourceFile]:
    """A source is one project, unless it holds only Java modules, as the JDK's src.zip does."""
    try:
        if source.is_dir():
            files = {p.relative_to(source).as_posix(): p for p in source.rglob("*.java") if p.is_file()}
            paths = sorted(path for path, file in files.items() if file.stat().st_size <= MAX_SOURCE_BYTES)
            for project, path in _with_projects(source, name, paths):
                yield SourceFile(project, path, decode(files[path].read_bytes()))
            return
        with zipfile.ZipFile(source) as archive:
            entries = (entry for entry in archive.infolist() if entry.file_size <= MAX_SOURCE_BYTES)
            paths = sorted(entry.filename for entry in entries if entry.filename.endswith(".java"))
            for project, path in _with_projects(source, name, paths):
                yield SourceFile(project, path, decode(archive.read(path)))
    except OSError as error:
        raise ForetypeError(f"{error.filename or source}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ForetypeError(f"{source} is not a folder or a readable zip or jar ({error})") from error


def _with_projects(source: Path, name: str, paths: list[str]) -> list[tuple[str, str]]:
    if not paths:
        raise ForetypeError(f"{source} holds no Java source")
    tops = [path.partition("/")[0] for path in paths]
    if {f"{top}/module-info.java" for top in tops} <= set(paths):
        return list(zip(tops, paths, strict=True))
    return [(name, path) for path in paths]
