"""Holds the snapshot that completions read, and replaces it as files and the dynamic copy change."""

import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import replace

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.memory import release_free_memory

_CHEAP_SECONDS = 0.25  # of CPU. A project that is counted within this is recounted at every change
_PAUSE_PER_COUNT = 100  # times its duration, so that recounting for edits takes 1% of a core at most


class SnapshotPublisher:
    """Batches the edits of a large project, since each change has all its n-grams counted again.

    Their declarations are published at once, and an open file's own tokens come from its buffer anyway.
    """

    def __init__(self) -> None:
        self.snapshot = ProjectSnapshot()
        self._uncounted: dict[str, FileRecord | None] = {}
        self._may_recount_at = 0.0
        self._lock = threading.Lock()

    @property
    def records(self) -> dict[str, FileRecord]:
        """The present record of each file, counted or not."""
        return {key: it for key, it in {**self.snapshot.records, **self._uncounted}.items() if it}

    @property
    def recount_at(self) -> float | None:
        """When `apply` should next be called, even without changes."""
        return self._may_recount_at if self._uncounted else None

    def apply(self, changes: Mapping[str, FileRecord | None], edited: Collection[str] = ()) -> None:
        """Publishes changed records. None forgets a file, and that never waits."""
        snapshot, started = self.snapshot, time.thread_time()
        self._uncounted.update(changes)
        edits = {
            key: it.outline for key, it in changes.items() if it and key in edited and key in snapshot.records
        }
        if len(edits) == len(changes) and time.monotonic() < self._may_recount_at:
            if edits:
                self.publish(replace(snapshot, types=snapshot.types.updated(edits)))
        elif self._uncounted:
            uncounted, self._uncounted = self._uncounted, {}
            self.publish(snapshot.updated(uncounted))
            seconds = time.thread_time() - started
            self._may_recount_at = (
                time.monotonic() + _PAUSE_PER_COUNT * seconds if seconds > _CHEAP_SECONDS else 0
            )
            del snapshot
            release_free_memory()

    def publish(self, snapshot: ProjectSnapshot) -> None:
        with self._lock:  # fine-tuning may have published while this was built
            self.snapshot = replace(snapshot, dynamic=self.snapshot.dynamic)

    def publish_dynamic(self, copy: PointerCheckpoint | None) -> None:
        dynamic = self.snapshot.with_dynamic(copy).dynamic
        with self._lock:
            self.snapshot = replace(self.snapshot, dynamic=dynamic)
