"""Reading files and folders that may be missing, huge or malformed. All of those read as empty."""

import os
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from foretype_models.java.syntax.source_text import decode

_MAX_BYTES = 2_000_000


def read_text(path: Path) -> str:
    return decode(_read_bytes(path))


def read_xml(path: Path) -> ElementTree.Element | None:
    """Without namespaces, which some poms have and some lack."""
    try:
        root = ElementTree.fromstring(_read_bytes(path))
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def children(folder: Path) -> list[Path]:
    with suppress(OSError, ValueError):
        return sorted(folder.iterdir())
    return []


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike `Path.is_file`, it never raises


def home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 - unlike `Path.home`, it never raises


def folder_from_environment(name: str) -> Path | None:
    return Path(value) if (value := os.environ.get(name)) else None


def _read_bytes(path: Path) -> bytes:
    with suppress(OSError):
        if is_file(path) and path.stat().st_size <= _MAX_BYTES:
            return path.read_bytes()
    return b""
