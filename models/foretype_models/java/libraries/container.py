"""The interface of every kind of archive: a listing, and the bytes of one entry."""

import struct
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Protocol

MAX_ENTRY_BYTES = 4_000_000
MAX_DIRECTORY_BYTES = 64_000_000

READ_ERRORS = (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error, zlib.error)
"""What reading a missing or damaged archive can raise."""


@dataclass(slots=True)
class Listing:
    """For each package, the binary names of its types (`Map$Entry`) and the handles to read them by."""

    classes: dict[str, dict[str, int]] = field(default_factory=dict)
    sources: dict[str, dict[str, int]] = field(default_factory=dict)


class Container(Hashable, Protocol):
    """An archive's reader. It holds no file open between calls, and fails with one of `READ_ERRORS`."""

    def listing(self) -> Listing: ...

    def read(self, handle: int) -> bytes: ...


def inflate(data: bytes, limit: int, window_bits: int = zlib.MAX_WBITS) -> bytes:
    inflater = zlib.decompressobj(window_bits)
    inflated = inflater.decompress(data, limit)
    if not inflater.eof:
        raise ValueError("the entry is cut short or too large")
    return inflated
