"""Reads and writes one project's state for a server. A failure becomes `problem`, and work goes on."""

import os
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from foretype_models.errors import ForetypeError
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.tensor_file import NewerFormatError
from foretype_server.indexing.method_cache import remove_unless_within
from foretype_server.indexing.record_table import IndexEntry, RecordTable
from foretype_server.indexing.state_folder import StateFolder
from foretype_server.indexing.state_home import STATE_VARIABLE

_RETRY_SECONDS = 5.0


class Storage:
    def __init__(self, root: Path, writable: bool) -> None:
        self.writable = writable
        self.erased = False  # by the user, so nothing may be written back
        self._root, self.folder = root, StateFolder.of(root)
        self._table = RecordTable(self.folder.records_file)
        self._identity: str | None = None
        self._established = self._must_erase = False
        self._network_seen: tuple[int, ...] | None = None
        self._unwritten: dict[str, Callable[[], None]] = {}
        self._retry_at, self._saving = 0.0, threading.Lock()
        self._refusal: str | None = None
        self._failures: dict[str, str] = {}
        if self.folder.path.is_relative_to(root) and not os.environ.get(STATE_VARIABLE):
            self._refusal = f"{root} contains Foretype's state folder, so what is learned is not stored."

    @property
    def problem(self) -> str | None:
        return self._refusal or next(iter(self._failures.copy().values()), None)

    def check(self) -> None:
        """Notices an erasure or a newer release's state."""
        known, manifest = self._identity, self.folder.manifest()
        if manifest and manifest.is_newer:
            self._yield_to_newer()
        if known is None:
            self._identity = self._identity or (manifest.identity if manifest else None)
        elif manifest.identity != known if manifest else not os.path.lexists(self.folder.manifest_file):
            self.erased = True

    def request_erasure(self) -> None:
        """Stops all writing at once. `finish_erasure` removes the files, and may wait for a lock."""
        self._must_erase = self.erased = True

    def finish_erasure(self) -> None:
        if not self._must_erase:
            return
        try:
            if self.folder.exists():
                with self.folder.locked():
                    self.folder.erase()
            self._failures.clear()
        except OSError as error:
            self._failures["erase"] = f"{self.folder.path} cannot be erased: {error}"
        self._must_erase, self.erased = False, True

    def start_afresh(self) -> None:
        self._identity, self._established, self._network_seen = None, False, None
        self._unwritten.clear()
        self.erased = False

    def load_entries(self) -> dict[str, IndexEntry]:
        return {} if self._refusal else self._table.load()

    def save_entries(self, entries: Mapping[str, IndexEntry]) -> None:
        if entries or self.folder.exists():  # a folder without Java leaves no trace
            self._save("records", lambda: self._table.save(entries))

    def drop_lost_methods(self, entries: Mapping[str, IndexEntry]) -> None:
        if os.path.lexists(path := self.folder.methods_file):
            digests = {it.digest for it in entries.values()}
            self._save("methods", lambda: remove_unless_within(path, digests))

    def retry_writes(self, at_once: bool = False) -> None:
        """Tries again to write what a full disk refused: now, or if the last try was a while ago."""
        if at_once or time.monotonic() > self._retry_at:
            for part in list(self._unwritten):
                self._save(part, None)

    def changed_learned(self, weights: AttentiveWeights | None) -> LearnedState | None:
        """Returns the stored copy, unless it is damaged or this process has already read or written it."""
        stamp = self._network_stamp()
        if self._refusal or self.erased or stamp in (None, self._network_seen):
            return None
        self._network_seen = stamp
        try:
            return LearnedState.load(self.folder.network_file, weights)
        except NewerFormatError:
            self._yield_to_newer()
        except ForetypeError:
            pass
        return None

    def save_learned(self, state: LearnedState) -> None:
        def save() -> None:
            state.save(self.folder.network_file)
            self._network_seen = self._network_stamp()

        self._save("network", save)

    @contextmanager
    def learner_lock(self) -> Iterator[bool]:
        """Takes the right to train this project, and yields False if another editor has it."""
        lock, taken = FileLock(self.folder.learner_lock_file, mode=0o600), False

        def acquire() -> None:
            nonlocal taken
            try:
                lock.acquire(blocking=False)
            except Timeout:
                taken = True

        self.write("lock", acquire)
        try:
            yield not taken
        finally:
            with suppress(OSError):
                lock.release()

    def _save(self, part: str, action: Callable[[], None] | None) -> None:
        """Runs a write, and keeps it until it has succeeded. None repeats the kept one."""
        with self._saving:
            kept = self._unwritten.pop(part, None)
            if (action := action or kept) and not self.write(part, action) and self._may_write():
                self._unwritten[part], self._retry_at = action, time.monotonic() + _RETRY_SECONDS

    def write(self, part: str, action: Callable[[], None]) -> bool:
        """Runs an action that writes in the state folder, if that is allowed, and says whether it did."""
        if not self._may_write():
            return False
        try:
            with self.folder.locked():
                self.check()  # under the lock, so that no erasure can slip in before the write
                if not self._may_write():
                    return False
                if not self._established:
                    identity = self._identity or uuid.uuid4().hex
                    self.folder.establish(self._root, identity)
                    self._identity, self._established = identity, True
                action()
                self.folder.make_room()
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            self._failures[part] = f"What is learned cannot be stored in {self.folder.path}: {reason}"
            return False
        self._failures.pop(part, None)
        return True

    def _may_write(self) -> bool:
        return self.writable and not self.erased and not self._refusal

    def _network_stamp(self) -> tuple[int, ...] | None:
        with suppress(OSError):
            status = self.folder.network_file.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return None

    def _yield_to_newer(self) -> None:
        self._refusal = (
            f"A newer Foretype wrote {self.folder.path}, so what is learned is not stored. "
            "Upgrade, or run `foretype forget`."
        )
