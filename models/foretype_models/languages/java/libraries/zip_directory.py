"""Reads zip entries by their offset in the central directory.

`zipfile` builds an object for every entry each time it opens an archive, so it would either keep
hundreds of files open or spend tens of milliseconds on each class.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from foretype_models.languages.java.libraries.container import MAX_DIRECTORY_BYTES, inflate

_END = struct.Struct("<12xI6x")  # the size of the directory
_END_64 = struct.Struct("<4s36xQ8x20x")  # signature and size, with the locator that follows
_NAME_LENGTHS = struct.Struct("<4s24xHHH12x")  # signature; lengths of name, extra field and comment
_ENTRY = struct.Struct("<4s6xH4xII18xI")  # signature, method, CRC, packed size, local header's offset
_LOCAL_HEADER = struct.Struct("<26xHH")
_ENTRY_SIGNATURE = b"PK\1\2"
_LONGEST_TAIL = _END_64.size + _END.size + 0xFFFF


def entries(file: BinaryIO) -> Iterator[tuple[str, int]]:
    """Each entry's name, and the offset that `read_entry` takes."""
    start, size = _locate_directory(file)
    file.seek(start)
    directory = file.read(size)
    at = 0
    while at < size:
        signature, name_length, extra_length, comment_length = _NAME_LENGTHS.unpack_from(directory, at)
        if signature != _ENTRY_SIGNATURE:
            raise ValueError("the zip directory is damaged")
        name_start = at + _NAME_LENGTHS.size
        yield directory[name_start : name_start + name_length].decode("utf-8", "replace"), start + at
        at = name_start + name_length + extra_length + comment_length


def read_entry(file: BinaryIO, offset: int, limit: int) -> bytes:
    file.seek(offset)
    signature, method, checksum, packed_size, header = _ENTRY.unpack(file.read(_ENTRY.size))
    if signature != _ENTRY_SIGNATURE or packed_size > limit:
        raise ValueError("the entry has moved or is too large")
    file.seek(header)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), os.SEEK_CUR)
    data = file.read(packed_size)
    if method:
        data = inflate(data, limit, -zlib.MAX_WBITS)
    if zlib.crc32(data) != checksum:
        raise ValueError("the entry is damaged")
    return data


def _locate_directory(file: BinaryIO) -> tuple[int, int]:
    tail_start = file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_TAIL))
    tail = file.read(_LONGEST_TAIL)
    end = tail.rindex(b"PK\5\6")
    (size,) = _END.unpack_from(tail, end)
    if end >= _END_64.size:
        signature, size_64 = _END_64.unpack_from(tail, end - _END_64.size)
        if signature == b"PK\6\6":
            end, size = end - _END_64.size, size_64
    if size > min(MAX_DIRECTORY_BYTES, tail_start + end):
        raise ValueError("the zip directory is too large")
    return tail_start + end - size, size
