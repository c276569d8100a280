"""Which files of a folder belong to the project. It follows no link, so it neither leaves nor loops."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from foretype_models.errors import ForetypeError
from foretype_models.java.syntax.source_text import MAX_SOURCE_BYTES
from foretype_server.indexing.builds.discover import is_build_file
from foretype_server.indexing.ignore_rules import IgnoreRules

MOST_ENTRIES = 200_000
MOST_FOLDERS = 25_000
MOST_JAVA_BYTES = 400_000_000

MODULE_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_BESIDE_OUTPUT = (*MODULE_FILES, "build.xml", ".classpath", "src")
_OUTPUT = ("target", "build", "out", "bin")
_GENERATED = ("generated", "generated-sources", "generated-test-sources", "generated-src", "src-gen")


class Origin(Enum):
    WRITTEN = auto()
    GENERATED = auto()
    EXCLUDED = auto()  # ignored, or build output: only its generated-sources folders are read


class Stamp(NamedTuple):
    size: int
    changed: int  # nanoseconds


class Source(NamedTuple):
    stamp: Stamp
    generated: bool


@dataclass
class Scan:
    """By key: the path within the project, with forward slashes."""

    sources: dict[str, Source] = field(default_factory=dict)
    build_files: dict[str, Stamp] = field(default_factory=dict)


@dataclass(frozen=True)
class _Folder:
    path: Path
    prefix: str
    rules: IgnoreRules
    origin: Origin

    @staticmethod
    def at(root: Path) -> "_Folder":
        return _Folder(root, "", IgnoreRules.above(root).with_those_of(root), Origin.WRITTEN)

    def enter(self, name: str) -> "_Folder | None":
        path = self.path / name
        if name.startswith(".") or name == "node_modules" or _is_link(path):
            return None
        if self.origin is Origin.GENERATED or name in _GENERATED:
            return _Folder(path, f"{self.prefix}{name}/", IgnoreRules(), Origin.GENERATED)
        if self.origin is Origin.EXCLUDED:
            return None
        if self.rules.ignores(f"{name}/") or self._is_output(name):
            return _Folder(path, f"{self.prefix}{name}/", IgnoreRules(), Origin.EXCLUDED)
        rules = self.rules.within(name).with_those_of(path)
        return _Folder(path, f"{self.prefix}{name}/", rules, Origin.WRITTEN)

    def admits(self, name: str) -> bool:
        return self.origin is not Origin.EXCLUDED and not self.rules.ignores(name)

    def _is_output(self, name: str) -> bool:
        """A package or a module may be called `build` too."""
        return (
            name in _OUTPUT
            and any(os.path.lexists(self.path / it) for it in _BESIDE_OUTPUT)
            and not any(os.path.lexists(self.path / name / it) for it in MODULE_FILES)
        )


def scan(root: Path) -> Scan:
    """Raises ForetypeError for a folder that cannot be read or is too large to be one project."""
    found, entries_left, folders_left = Scan(), MOST_ENTRIES, MOST_FOLDERS
    try:
        os.scandir(root).close()
        pending = [_Folder.at(root)]
    except OSError as error:
        raise ForetypeError(f"{root} cannot be read: {error.strerror}") from error
    while pending:
        folder = pending.pop()
        if folder.origin is Origin.EXCLUDED:
            inner = [name for name in _GENERATED if os.path.lexists(folder.path / name)]
        else:
            entries = _entries(folder.path, entries_left + 1)
            entries_left -= len(entries)
            inner = _note_files(folder, entries, found)
        folders_left -= len(inner)
        if entries_left < 0:
            raise _too_large(root, f"{MOST_ENTRIES:,} files")
        if folders_left < 0:
            raise _too_large(root, f"{MOST_FOLDERS:,} folders")
        pending += filter(None, map(folder.enter, inner))
    if sum(source.stamp.size for source in found.sources.values()) > MOST_JAVA_BYTES:
        raise _too_large(root, f"{MOST_JAVA_BYTES // 1_000_000} MB of Java")
    return found


def origin_of(root: Path, key: str) -> Origin:
    """How a scan would take a Java file, which need not exist yet."""
    *names, file_name = key.split("/")
    with suppress(OSError):
        folder: _Folder | None = _Folder.at(root)
        for name in names:
            folder = folder and folder.enter(name)
        if folder and folder.admits(file_name):
            return folder.origin
    return Origin.EXCLUDED


def _entries(path: Path, most: int) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(path) as listing:
        return list(islice(listing, most))
    return []


def _note_files(folder: _Folder, entries: list[os.DirEntry[str]], found: Scan) -> list[str]:
    """Returns the names of the folders among the entries."""
    inner = []
    for entry in entries:
        name, is_java = entry.name, entry.name.endswith(".java")
        with suppress(OSError):
            if entry.is_dir(follow_symlinks=False):
                inner.append(name)
            elif (is_java or is_build_file(name)) and folder.admits(name):
                status = entry.stat(follow_symlinks=False)
                if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_SOURCE_BYTES:
                    continue
                # Tools that restore a file's time of modification cannot restore its time of change.
                stamp = Stamp(status.st_size, max(status.st_mtime_ns, status.st_ctime_ns))
                if is_java:
                    found.sources[folder.prefix + name] = Source(stamp, folder.origin is Origin.GENERATED)
                elif folder.origin is Origin.WRITTEN:
                    found.build_files[folder.prefix + name] = stamp
    return inner


def _is_link(path: Path) -> bool:
    with suppress(OSError):
        status = path.lstat()
        junction = getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
        return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction
    return False


def _too_large(root: Path, limit: str) -> ForetypeError:
    return ForetypeError(
        f"{root} holds more than {limit}, so it is not read. Open a single project's folder, "
        "or list what is not source code in .gitignore."
    )
