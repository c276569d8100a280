"""What the folders that are served by the same weights share."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.engine.status import Status
from foretype_server.indexing.builds.discover import find_archives
from foretype_server.indexing.reading import studying_child
from foretype_server.learning.job import learning_child

_QUIET_SECONDS = 1.0

_log = logging.getLogger(__name__)


class SharedResources:
    def __init__(self, static: Checkpoint, static_path: Path, announce: Callable[[], None]) -> None:
        self.static, self.static_path = static, static_path
        self.announce = announce  # that the status may have changed
        self.studier, self.learner = studying_child(), learning_child()
        self.outside = ProjectSnapshot()  # for a file in no project: the JDK alone
        self.status = Status(indexing=True)
        self._quiet_at = 0.0
        self._jdk: ArchiveLibrary | None = None
        self._reading_jdk = threading.Lock()
        threading.Thread(target=self._read_jdk, name="jdk", daemon=True).start()

    def note_typing(self) -> None:
        self._quiet_at = time.monotonic() + _QUIET_SECONDS

    def seconds_until_quiet(self) -> float:
        return max(self._quiet_at - time.monotonic(), 0)

    def jdk(self) -> ArchiveLibrary:
        with self._reading_jdk:
            self._jdk = self._jdk or ArchiveLibrary(find_archives(None, ()))
            return self._jdk

    def library_of(self, root: Path, build_files: Iterable[str]) -> ArchiveLibrary:
        archives = find_archives(root, list(map(Path, build_files)))
        return self.jdk() if archives == find_archives(None, ()) else ArchiveLibrary(archives)

    def close(self) -> None:
        self.studier.close()
        self.learner.close()

    def _read_jdk(self) -> None:
        try:
            self.outside = self.outside.with_library(self.jdk())
            self.status = Status()
        except Exception as error:
            _log.exception("reading the JDK failed")
            self.status = Status(problem=f"Reading the JDK failed: {error!r}")
        self.announce()
