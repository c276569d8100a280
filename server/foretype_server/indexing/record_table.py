"""Stores the records of a project's files in SQLite."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.project.record import FileRecord
from foretype_server.indexing.reading import language_of_record
from foretype_server.indexing.scan import Stamp

MOST_STORED_BYTES = 128_000_000
_ROW_OVERHEAD = 200
_ERRORS = (sqlite3.Error, UnicodeDecodeError)  # the second where SQLite's message quotes damaged bytes
_SETUP = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS studies
        (key BLOB PRIMARY KEY, size INTEGER, changed INTEGER, digest TEXT, study BLOB);
"""


@dataclass(frozen=True, eq=False)
class IndexEntry:
    stamp: Stamp
    digest: str
    packed: bytes
    record: FileRecord


class RecordTable:
    """One project's table. No connection stays open, so the file can be erased at any moment."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._damaged = False

    def load(self) -> dict[str, IndexEntry]:
        """Returns the entries that are sound. After damage, the next `save` starts the file anew."""
        entries: dict[str, IndexEntry] = {}
        try:
            with closing(self._open_to_read()) as connection:
                rows = connection.execute("SELECT key, size, changed, digest, study FROM studies").fetchall()
        except _ERRORS as error:
            self._damaged = _is_damage(error)
            return entries
        for key, size, changed, digest, packed in rows:
            try:
                record = FileRecord.from_bytes(packed, language_of_record(os.fsdecode(key)))
                if record.is_outdated:  # no file has this size or digest, so it is read again
                    size, digest = -1, ""
                entries[os.fsdecode(key)] = IndexEntry(Stamp(size, changed), digest, packed, record)
            except (ForetypeError, TypeError, ValueError):
                self._damaged = True
        return entries

    def count(self, prefix: str = "") -> int:
        try:
            with closing(self._open_to_read()) as connection:
                keys = connection.execute("SELECT key FROM studies").fetchall()
            return sum(os.fsdecode(key).startswith(prefix) for (key,) in keys)
        except (*_ERRORS, TypeError):
            return 0

    def save(self, entries: Mapping[str, IndexEntry]) -> None:
        """Makes the table equal to the entries, in one transaction that writes only what differs."""
        try:
            self._write(entries)
        except _ERRORS as error:
            if not _is_damage(error):
                raise
            self._damaged = True
            self._write(entries)

    def _open_to_read(self) -> sqlite3.Connection:
        return sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True)

    def _write(self, entries: Mapping[str, IndexEntry]) -> None:
        if self._damaged:
            self._path.with_name(f"{self._path.name}-journal").unlink(missing_ok=True)
            self._path.unlink(missing_ok=True)
            self._damaged = False
        if not self._path.exists():
            self._path.touch(0o600)  # SQLite gives its journal the same mode
        wanted = _affordable(entries)
        with closing(sqlite3.connect(self._path)) as connection, connection:
            if not self._path.stat().st_size:
                connection.execute("PRAGMA auto_vacuum = FULL")
            connection.executescript(_SETUP)
            rows = connection.execute("SELECT key, size, changed, digest FROM studies")
            stored = {row[0]: row[1:] for row in rows}
            connection.executemany("DELETE FROM studies WHERE key = ?", zip(stored.keys() - wanted.keys()))
            connection.executemany(
                "INSERT OR REPLACE INTO studies VALUES (?, ?, ?, ?, ?)",
                (
                    (key, *it.stamp, it.digest, it.packed)
                    for key, it in wanted.items()
                    if stored.get(key) != (*it.stamp, it.digest)
                ),
            )


def _affordable(entries: Mapping[str, IndexEntry]) -> dict[bytes, IndexEntry]:
    """Returns the entries that fit the limit, by keys in bytes: a file's name need not be valid Unicode."""
    kept, room = {}, MOST_STORED_BYTES
    for key, entry in sorted(entries.items()):
        room -= len(entry.packed) + len(key) + _ROW_OVERHEAD
        if room >= 0:
            kept[os.fsencode(key)] = entry
    return kept


def _is_damage(error: Exception) -> bool:
    """Whether the file is damaged, as against a disk that is full, read-only or busy."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
