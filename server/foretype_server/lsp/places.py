"""The protocol's URIs, positions and ranges as the engine's paths and offsets, and back."""

from pathlib import Path

from pygls.uris import to_fs_path

from foretype_server.engine.document import Document
from foretype_server.lsp.connection import Json


def path_of(uri: str) -> Path | None:
    """None for what is no file on this system: an untitled buffer, a jar's entry, `C:` outside Windows."""
    path = Path(to_fs_path(uri) or "")
    return path if path.is_absolute() else None


def offset_of(document: Document, position: Json) -> int:
    return document.offset_at(position["line"], position["character"])


def range_of(document: Document, start: int, end: int) -> Json:
    return {"start": _position_of(document, start), "end": _position_of(document, end)}


def _position_of(document: Document, offset: int) -> Json:
    line, column = document.position_at(offset)
    return {"line": line, "character": column}
