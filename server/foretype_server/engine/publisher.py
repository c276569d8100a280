"""Holds the snapshot that completions read, and replaces it as files and the dynamic copy change."""

import threading
from collections.abc import Mapping
from dataclasses import replace

from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.memory import release_free_memory

_MANY_FILES = 20  # whose counting leaves enough freed memory to hand back


class SnapshotPublisher:
    def __init__(self) -> None:
        self.snapshot = ProjectSnapshot()
        self._lock = threading.Lock()

    def apply(self, changes: Mapping[str, FileRecord | None]) -> None:
        """Publishes changed records. None forgets a file."""
        if changes:
            self.publish(self.snapshot.updated(changes))
        if len(changes) >= _MANY_FILES:
            release_free_memory()

    def publish(self, snapshot: ProjectSnapshot) -> None:
        with self._lock:  # fine-tuning may have published while this was built
            self.snapshot = replace(snapshot, dynamic=self.snapshot.dynamic)

    def publish_dynamic(self, copy: DynamicCopy | None) -> None:
        with self._lock:
            self.snapshot = self.snapshot.with_dynamic(copy)
