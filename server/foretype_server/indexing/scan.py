"""Finds the files of a folder that belong to the project. It reads nothing outside the folder."""

import os
import stat
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from foretype_models.errors import ForetypeError
from foretype_models.text.source_file import MAX_SOURCE_BYTES
from foretype_server.indexing.builds.build import Build, is_build_file
from foretype_server.indexing.paths import real

if TYPE_CHECKING:
    from foretype_models.project.ignore_rules import IgnoreRules

MOST_ENTRIES = 200_000
MOST_FOLDERS = 25_000
MOST_JAVA_BYTES = 400_000_000
_MOST_LINKED_FOLDERS = 500  # searched for Java behind a link that is not followed

MODULE_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_BESIDE_OUTPUT = (*MODULE_FILES, "build.xml", ".classpath", "src")
_OUTPUT = ("target", "build", "out", "bin")
_GENERATED = ("generated", "generated-sources", "generated-test-sources", "generated-src", "src-gen")


class FileOrigin(Enum):
    WRITTEN = auto()
    GENERATED = auto()
    EXCLUDED = auto()  # ignored, or build output: only its generated-sources folders are read


class Stamp(NamedTuple):
    """A file's size and time of change. A file is read again when they differ."""

    size: int
    changed: int  # nanoseconds


class ScannedFile(NamedTuple):
    stamp: Stamp
    generated: bool
    encoding: str = "utf-8"


@dataclass
class Scan:
    """By key: the path within the project, with forward slashes."""

    sources: dict[str, ScannedFile] = field(default_factory=dict)
    build_files: dict[str, Stamp] = field(default_factory=dict)
    link_targets: set[str] = field(default_factory=set)  # folders that are read because a link leads there
    problem: str | None = None
    # What is not Java, with the test for whether git admits it. It is looked at after Java is read.
    others: list[tuple[str, os.DirEntry[str], Callable[[str], bool]]] = field(default_factory=list)

    def follow_encodings(self, build: Build) -> None:
        """Gives each source its declared encoding. That enters its stamp, so a change has it read again."""
        for key, (stamp, generated, _) in self.sources.items():
            if (encoding := build.encoding_of(key)) != "utf-8":
                changed = stamp.changed + 1 + zlib.crc32(encoding.encode()) % 1_000_000
                self.sources[key] = ScannedFile(Stamp(stamp.size, changed), generated, encoding)


@dataclass(frozen=True)
class _Folder:
    prefix: str
    rules: "IgnoreRules"
    origin: FileOrigin

    @staticmethod
    def at(root: Path) -> "_Folder":
        from foretype_models.project.ignore_rules import IgnoreRules  # dulwich would slow the launch

        return _Folder("", IgnoreRules.at(root), FileOrigin.WRITTEN)

    @property
    def path(self) -> Path:
        return self.rules.folder

    def enter(self, name: str) -> "_Folder | None":
        origin = self.origin_of(name)
        if origin is None or _is_link(self.path / name):
            return None
        return _Folder(f"{self.prefix}{name}/", self.rules.within(name), origin)

    def origin_of(self, name: str) -> FileOrigin | None:
        """Returns how an inner folder is taken, or None if it is not even looked at."""
        if name.startswith(".") or name == "node_modules":
            return None
        if self.origin is FileOrigin.GENERATED or name in _GENERATED:
            return FileOrigin.GENERATED
        if self.origin is FileOrigin.EXCLUDED:
            return None
        is_excluded = self.rules.ignores(name, is_folder=True) or self._is_output(name)
        return FileOrigin.EXCLUDED if is_excluded else FileOrigin.WRITTEN

    def linked(self, key: str) -> "_Folder | None":
        """Enters a link's target, hidden or not, unless git ignores it."""
        rules = self.rules
        for name in key.split("/"):
            if rules.ignores(name, is_folder=True):
                return None
            rules = rules.within(name)
        return replace(self, prefix=f"{key}/", rules=rules)

    def admits(self, name: str) -> bool:
        return self.origin is FileOrigin.GENERATED or (
            self.origin is FileOrigin.WRITTEN and not self.rules.ignores(name)
        )

    def _is_output(self, name: str) -> bool:
        """A package or a module may be called `build` too."""
        return (
            name in _OUTPUT
            and not self.rules.tracks(name)
            and any(os.path.lexists(self.path / it) for it in _BESIDE_OUTPUT)
            and not any(os.path.lexists(self.path / name / it) for it in MODULE_FILES)
        )


def scan(root: Path) -> Scan:
    """Walks a project. Raises ForetypeError if it cannot be read or is too large to be one project."""
    found, entries_left, folders_left = Scan(), MOST_ENTRIES, MOST_FOLDERS
    try:
        os.scandir(root).close()
        pending = [top := _Folder.at(root)]
    except OSError as error:
        raise ForetypeError(f"{root} cannot be read: {error.strerror}.") from error
    links: list[Path] = []
    visited: set[Path] = set()
    while pending or links:
        if not (folder := pending.pop() if pending else _follow(links.pop(), top, visited, found)):
            continue
        if folder.origin is FileOrigin.EXCLUDED:
            inner = [name for name in _GENERATED if os.path.lexists(folder.path / name)]
        else:
            visited.add(folder.path)
            entries = _entries(folder.path, entries_left + 1, found)
            entries_left -= len(entries)
            inner = _note_files(folder, entries, found)
        folders_left -= len(inner)
        if entries_left < 0:
            raise _too_large(root, f"{MOST_ENTRIES:,} files")
        if folders_left < 0:
            raise _too_large(root, f"{MOST_FOLDERS:,} folders")
        for name in inner:
            if entered := folder.enter(name):
                pending.append(entered)
            elif folder.origin_of(name) is FileOrigin.WRITTEN:
                links.append(folder.path / name)
    if sum(source.stamp.size for source in found.sources.values()) > MOST_JAVA_BYTES:
        raise _too_large(root, f"{MOST_JAVA_BYTES // 1_000_000} MB of Java")
    return found


def origin_of(root: Path, key: str, link_targets: Collection[str] = ()) -> FileOrigin:
    """Returns how a scan would take a Java file, which need not exist yet."""
    target = max((it for it in link_targets if key.startswith(f"{it}/")), key=len, default="")
    *names, file_name = key.removeprefix(f"{target}/").split("/")
    with suppress(OSError):
        top = _Folder.at(root)
        folder = top.linked(target) if target else top
        for name in names:
            folder = folder and folder.enter(name)
        if folder and folder.admits(file_name):
            return folder.origin
    return FileOrigin.EXCLUDED


def may_be_output(key: str) -> bool:
    """Whether a path leads through a hidden folder, or one that is named as a build's output is."""
    return any(it.startswith(".") or it in (*_OUTPUT, "node_modules") for it in key.split("/")[:-1])


def stamp_of(path: os.PathLike[str]) -> Stamp | None:
    """Returns None for what is not a plain file of a size that is read."""
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and status.st_size <= MAX_SOURCE_BYTES:
            # Tools that restore a file's time of modification cannot restore its time of change.
            return Stamp(status.st_size, max(status.st_mtime_ns, status.st_ctime_ns))
    return None


def _follow(link: Path, top: _Folder, visited: set[Path], found: Scan) -> _Folder | None:
    """Returns a link's target if it is still to be read. Its files get the keys of their real place."""
    target, reason = real(link), "leads outside the workspace. Open that folder too, to have it read"
    if target in visited:
        return None
    if target.is_relative_to(top.path):
        if folder := top.linked(key := target.relative_to(top.path).as_posix()):
            found.link_targets.add(key)
            return folder
        reason = "leads to a folder that git ignores"
    names = (name for _, _, names in islice(os.walk(target), _MOST_LINKED_FOLDERS) for name in names)
    if not found.problem and any(name.endswith(".java") for name in names):
        found.problem = f"{link} is not read, because it {reason}."
    return None


def _entries(path: Path, most: int, found: Scan) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as listing:
            return list(islice(listing, most))
    except (FileNotFoundError, NotADirectoryError):  # it has gone since its parent was listed
        pass
    except OSError as error:
        found.problem = found.problem or f"{path} cannot be read: {error.strerror}."
    return []


def _note_files(folder: _Folder, entries: list[os.DirEntry[str]], found: Scan) -> list[str]:
    """Returns the names of the folders among the entries."""
    inner = []
    for entry in entries:
        name, is_java = entry.name, entry.name.endswith(".java")
        if not is_java and folder.origin is FileOrigin.WRITTEN:
            found.others.append((folder.prefix + name, entry, folder.admits))
        with suppress(OSError):
            if entry.is_dir():
                if not (entry.is_symlink() and folder.rules.ignores(name)):  # to git a link is a file
                    inner.append(name)
            elif (is_java or is_build_file(name)) and folder.admits(name):
                if (stamp := stamp_of(entry)) and is_java:
                    found.sources[folder.prefix + name] = ScannedFile(
                        stamp, folder.origin is FileOrigin.GENERATED
                    )
                elif stamp and folder.origin is FileOrigin.WRITTEN:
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
