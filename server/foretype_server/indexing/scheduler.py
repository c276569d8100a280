"""Collects what the editor reports of one folder, and tells its indexing thread when to run a round."""

import math
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

from foretype_server.indexing.buffers import Buffer, Buffers

_GATHER_SECONDS = 0.2  # a branch switch arrives as a burst of events
_LEAST_RESCAN_SECONDS = 3.0
_PAUSE_PER_SCAN = 50  # times its duration, so that unasked scans take 2% of a core at most


@dataclass(frozen=True)
class IndexingRound:
    """What one pass of the indexing thread has to read."""

    started: float
    must_scan: bool
    touched: set[str]  # reported as changed, so they are read even if their stamps are the same
    buffers: dict[str, Buffer]
    edited: set[str]  # the keys of the buffers, and of those that were saved and have been closed since


class IndexScheduler:
    def __init__(self) -> None:
        self.indexing = True
        self.save_unread = False
        self.save_waiting = False  # to become stable
        self.closed = False
        self._changed = threading.Condition()
        self._buffers = Buffers()
        self._touched: set[str] = set()
        self._saved: set[str] = set()
        self._asked_scan_at = 0.0
        self._unasked_scan_at = math.inf
        self._may_scan_at = self._last_round = 0.0
        self._woken = False

    def edited(self, key: str, text: str) -> None:
        with self._changed:
            if self._buffers.edited(key, text, time.monotonic()):
                self._wake()

    def saved(self, key: str) -> None:
        with self._changed:
            self._buffers.saved(key, time.monotonic())
            self._touched.add(key)
            self._saved.add(key)
            self.save_unread = True
            self._unasked_scan_at = min(self._unasked_scan_at, self._may_scan_at)
            self._wake()

    def buffer_closed(self, key: str) -> None:
        with self._changed:
            self._buffers.closed(key)
            self._wake()

    def files_changed(self, keys: Collection[str]) -> None:
        """Notes changes on disk. Those of files that are being edited are their saves, reported again."""
        with self._changed:
            self._touched.update(keys)
            self.indexing = True
            if keys and all(key in self._buffers.by_key for key in keys):
                self._wake()
                return
            self._asked_scan_at = min(self._asked_scan_at, time.monotonic() + _GATHER_SECONDS)
            self._changed.notify()

    def activity(self) -> None:
        """Notes that the user is at work, which is when unreported changes on disk are looked for."""
        with self._changed:
            if self._unasked_scan_at == math.inf:
                self._unasked_scan_at = self._may_scan_at
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()

    def next_round(self) -> IndexingRound | None:
        """Sleeps until there is something to do. None once closed."""
        with self._changed:
            while not self.closed:
                now, scan_at = time.monotonic(), min(self._asked_scan_at, self._unasked_scan_at)
                due = min([scan_at, *self._buffers.deadlines_after(self._last_round)])
                if not self._woken and now < due:
                    self._changed.wait(None if due == math.inf else due - now)
                    continue
                # A saved text replaces its buffer, so it must be read in the same round.
                touched, edited = self._touched, self._saved | self._buffers.by_key.keys()
                must_scan = scan_at <= now or not touched <= edited
                if must_scan:
                    self._asked_scan_at = self._unasked_scan_at = math.inf
                self._touched, self._saved, self._woken, self._last_round = set(), set(), False, now
                return IndexingRound(now, must_scan, touched, dict(self._buffers.by_key), edited)
        return None

    def scanned(self, seconds: float) -> None:
        with self._changed:
            self._may_scan_at = time.monotonic() + max(_LEAST_RESCAN_SECONDS, _PAUSE_PER_SCAN * seconds)
            self._unasked_scan_at = max(self._unasked_scan_at, self._may_scan_at)

    def fresh_edits(self, since: IndexingRound) -> tuple[set[str], set[str]]:
        """Returns the files whose text is not stable yet, and those of them that are trusted all the same."""
        with self._changed:
            before, after, now = since.buffers, self._buffers.by_key, since.started
            moved = {key for key in before.keys() | after.keys() if before.get(key) is not after.get(key)}
            fresh = {key for key, buffer in before.items() if now < buffer.stable_at}
            return fresh | moved, {key for key in fresh - moved if before[key].learned_at <= now}

    def finished(self, done: IndexingRound) -> None:
        with self._changed:
            # A buffer that was closed meanwhile hands its saved text on only in the next round.
            handing_on = self._woken and (self.save_waiting or self.save_unread)
            self.save_waiting = handing_on or self._buffers.has_save_waiting(done.started)
            if self._asked_scan_at == math.inf and not self._touched:
                self.indexing = self.save_unread = False

    def _wake(self) -> None:
        self._woken = True
        self._changed.notify()
