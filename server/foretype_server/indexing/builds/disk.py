"""Reads the files that a build depends on, and remembers them so that a later change is noticed."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from foretype_models.text.source_file import decode

_MAX_BYTES = 2_000_000
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=: \t][ \t]*([^\r\n]*)", re.MULTILINE)


class FileState(NamedTuple):
    is_file: bool
    size: int
    modified: int  # nanoseconds
    changed: int


class Disk:
    """A file that is missing, huge or malformed reads as empty."""

    def __init__(self) -> None:
        self._seen: dict[str, FileState | None] = {}

    def has_changed(self) -> bool:
        """Whether anything that was read, listed or found missing is different now."""
        return any(_state(path) != state for path, state in self._seen.items())

    def state(self, path: Path) -> FileState | None:
        if (name := str(path)) not in self._seen:
            self._seen[name] = _state(name)
        return self._seen[name]

    def is_file(self, path: Path) -> bool:
        state = self.state(path)
        return state is not None and state.is_file

    def children(self, folder: Path) -> list[Path]:
        with suppress(OSError):
            if self.state(folder):
                return sorted(folder.iterdir())
        return []

    def text(self, path: Path) -> str:
        return decode(self._bytes(path))

    def properties(self, path: Path) -> dict[str, str]:
        pairs = _PROPERTY.findall(self.text(path))
        return {name: re.sub(r"\\(.)", r"\1", value.strip()) for name, value in pairs}

    def xml(self, path: Path) -> ElementTree.Element | None:
        """The root element, without namespaces, which some poms have and some lack."""
        data = self._bytes(path)
        # The parser knows no encoding of several bytes but UTF-8 and UTF-16, and the tags of a pom are ASCII.
        for source in (data, decode(data)):
            with suppress(ElementTree.ParseError, ValueError, LookupError):
                root = ElementTree.fromstring(source)
                for element in root.iter():
                    element.tag = element.tag.rpartition("}")[2]
                return root
        return None

    def _bytes(self, path: Path) -> bytes:
        state = self.state(path)
        with suppress(OSError):
            if state and state.is_file and state.size <= _MAX_BYTES:
                return path.read_bytes()
        return b""


def local_path(base: Path, written: str) -> Path | None:
    """A path that a build file gives. None if it names another machine, as `//host/share` does on Windows."""
    if re.match(r"[/\\]{2}", written) or "\0" in written:
        return None
    return Path(os.path.normpath(base / written.replace("\\", "/")))


def upwards(folder: Path) -> Iterator[Path]:
    """A folder and those around it, up to the top of its repository and short of the home folder."""
    for each in (folder, *folder.parents):
        if each != folder and each == home():
            return
        yield each
        if os.path.lexists(each / ".git"):
            return


def home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 - unlike `Path.home`, it never raises


def folder_from_environment(name: str) -> Path | None:
    return Path(value) if (value := os.environ.get(name)) else None


def _state(path: str) -> FileState | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116 - thousands are checked at each scan
        return FileState(stat.S_ISREG(status.st_mode), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None
