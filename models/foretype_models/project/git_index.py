"""Lists the files that a git index tracks, also when it is split. See gitformat-index(5)."""

import struct
from pathlib import Path
from typing import BinaryIO

from dulwich.bitmap import EWAHBitmap
from dulwich.index import read_index
from dulwich.object_format import ObjectFormat


def tracked_files(index: Path, object_format: ObjectFormat) -> list[bytes]:
    with index.open("rb") as file:
        names = [entry.name for entry in read_index(file, object_format)]
        link = _extension(file, b"link")
    shared_id, bitmaps = link[: object_format.oid_length], link[object_format.oid_length :]
    if any(shared_id):
        with index.with_name(f"sharedindex.{shared_id.hex()}").open("rb") as file:
            shared = [entry.name for entry in read_index(file, object_format)]
        deleted = EWAHBitmap(bitmaps, max_bit_count=len(shared))
        names += (name for number, name in enumerate(shared) if number not in deleted)
    return list(filter(None, names))  # an entry that replaces a shared one has no name


def _extension(file: BinaryIO, wanted: bytes) -> bytes:
    """The data of one of the extensions that follow the entries. Empty if there is none."""
    rest, at = file.read(), 0
    while at + 8 <= len(rest):
        signature, size = struct.unpack_from(">4sI", rest, at)
        if signature == wanted:
            return rest[at + 8 : at + 8 + size]
        at += 8 + size
    return b""
