"""The interface of every kind of archive: a listing, and the bytes of one entry."""

import struct
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

MAX_ENTRY_BYTES = 4_000_000
MAX_DIRECTORY_BYTES = 64_000_000

READ_ERRORS = (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error, zlib.error)
"""What reading a missing or damaged archive can raise."""


class ModuleDescriptor(NamedTuple):
    name: str
    exports: tuple[str, ...]  # the packages that every module may read
    requires_transitive: tuple[str, ...] = ()


@dataclass(slots=True)
class ArchiveListing:
    """For each package, the binary names of its types (`Map$Entry`) and the handles to read them by."""

    classes: dict[str, dict[str, int]] = field(default_factory=dict)
    sources: dict[str, dict[str, int]] = field(default_factory=dict)
    modules: list[ModuleDescriptor] = field(default_factory=list)


class Container(Hashable, Protocol):
    """An archive's reader. It holds no file open between calls, and fails with one of `READ_ERRORS`."""

    def listing(self) -> ArchiveListing: ...

    def read(self, handle: int) -> bytes: ...


def inflate(data: bytes, limit: int, window_bits: int = zlib.MAX_WBITS) -> bytes:
    inflater = zlib.decompressobj(window_bits)
    inflated = inflater.decompress(data, limit)
    if not inflater.eof:
        raise ValueError("the entry is cut short or too large")
    return inflated
