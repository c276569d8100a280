"""Arrays, lists and tables that stay in their files, so that memory does not grow with them.

They are read, not mapped: every page of a map that a process has touched counts as its memory.
"""

import json
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, overload

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Integers

_Item = TypeVar("_Item")
_OFFSET = np.dtype("<i8")
_BLOCK = 4096  # items read at once when going through a list
_REMEMBERED_KEYS = 1 << 14


class DiskArray:
    """A file of numbers, read a slice at a time, by one thread."""

    def __init__(self, path: Path, dtype: np.dtype[Any]) -> None:
        self._path, self._dtype = path, dtype
        self._size = path.stat().st_size // dtype.itemsize
        self._open()

    def _open(self) -> None:
        self._file, self._process = self._path.open("rb", buffering=0), os.getpid()
        self.close = weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice, /) -> Integers:
        start, end, stride = span.indices(self._size)
        if self._process != os.getpid():  # a forked process shares its parent's position in the file
            self._open()
        self._file.seek(start * self._dtype.itemsize)
        return np.frombuffer(self._file.read(max(end - start, 0) * self._dtype.itemsize), self._dtype)[
            ::stride
        ]


class DiskList(Sequence[_Item]):
    """A file with a line of JSON for each item, and beside it the offsets of the lines."""

    def __init__(self, stem: Path, parse: Callable[[Any], _Item]) -> None:
        lines, offsets = list_files(stem)
        self._bytes, self._offsets = DiskArray(lines, np.dtype("i1")), DiskArray(offsets, _OFFSET)
        self._parse = parse

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> _Item | list[_Item]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        return self._read(number, number + 1)[0]

    def __iter__(self) -> Iterator[_Item]:
        for start, end in pairwise([*range(0, len(self), _BLOCK), len(self)]):
            yield from self._read(start, end)

    def close(self) -> None:
        self._bytes.close()
        self._offsets.close()

    def _read(self, start: int, end: int) -> list[_Item]:
        offsets = self._offsets[start : end + 1].tolist()
        lines = self._bytes[offsets[0] : offsets[-1]].tobytes().decode().splitlines()
        return [self._parse(json.loads(line)) for line in lines]


def list_files(stem: Path) -> tuple[Path, Path]:
    return stem.with_suffix(".lines"), stem.with_suffix(".offsets")


@contextmanager
def writing_list(stem: Path) -> Iterator[Callable[[Any], None]]:
    """Writes the files of a `DiskList`. Gives the function that appends an item."""
    lines_file, offsets_file = list_files(stem)
    with lines_file.open("wb") as lines, offsets_file.open("wb") as offsets:

        def append(item: Any) -> None:
            lines.write(json.dumps(item).encode() + b"\n")
            offsets.write(lines.tell().to_bytes(_OFFSET.itemsize, "little"))

        offsets.write(bytes(_OFFSET.itemsize))
        yield append


class DiskNumbering:
    """Numbers keys from 0, in the order in which they first come."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._count = database, 0
        database.execute("CREATE TABLE numbers (key PRIMARY KEY, number) WITHOUT ROWID")
        self.number_of = lru_cache(_REMEMBERED_KEYS)(self._look_up)

    def is_new(self, key: str | bytes) -> bool:
        """True only the first time that a key comes."""
        count = self._count
        return self.number_of(key) == count

    def _look_up(self, key: str | bytes) -> int:
        if found := self._database.execute("SELECT number FROM numbers WHERE key = ?", (key,)).fetchone():
            return int(found[0])
        self._database.execute("INSERT INTO numbers VALUES (?, ?)", (key, self._count))
        self._count += 1
        return self._count - 1


@contextmanager
def numbering() -> Iterator[DiskNumbering]:
    """Gives a `DiskNumbering` in bounded memory.

    SQLite moves a nameless database to a temporary file once it outgrows a cache of 2 MB.
    """
    try:
        with closing(sqlite3.connect("")) as database:
            yield DiskNumbering(database)
    except sqlite3.OperationalError as error:
        raise ForetypeError(f"cannot use the folder for temporary files: {error}") from error
