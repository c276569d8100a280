"""Converts the protocol's URIs, positions and ranges to the engine's paths and offsets, and back."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from foretype_server.engine.document import Document
from foretype_server.lsp.connection import Json

_DRIVE = re.compile(r"/[A-Za-z]:(?:[/\\]|$)")


def path_of(uri: str) -> Path | None:
    """Returns the file that a URI names, or None: an untitled buffer, a jar's entry, `C:` outside Windows."""
    path = Path(file_name_of(uri, on_windows=os.name == "nt"))
    return path if path.is_absolute() else None


def file_name_of(uri: str, on_windows: bool) -> str:
    """Returns the file name in a URI, or "" if it has none. Only Windows reads a host as a share."""
    try:
        scheme, host, path, _, _ = urlsplit(uri)
    except ValueError:
        return ""
    host, path = unquote(host), unquote(path, errors="surrogateescape")  # a name need not be UTF-8
    if scheme != "file" or "\0" in host + path:
        return ""
    if host.lower() not in ("", "localhost"):
        return f"//{host}{path}" if on_windows else ""
    if _DRIVE.match(path):
        return path[1:] + "/" * (len(path) == 3) if on_windows else ""
    return path


def offset_of(document: Document, position: Json) -> int:
    return document.offset_at(position["line"], position["character"])


def range_of(document: Document, start: int, end: int) -> Json:
    return {"start": _position_of(document, start), "end": _position_of(document, end)}


def _position_of(document: Document, offset: int) -> Json:
    line, column = document.position_at(offset)
    return {"line": line, "character": column}
