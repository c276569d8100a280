"""The child processes and the JDK that all projects served by the same weights share."""

import logging
import threading
from collections.abc import Callable

from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import installed_jdks, jdk_archives
from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.engine.status import Status
from foretype_server.indexing.builds.report import BuildReport
from foretype_server.indexing.reading import indexing_child
from foretype_server.learning.job import JobRunner

_log = logging.getLogger(__name__)


class SharedResources:
    def __init__(self, predictor: Predictor, announce: Callable[[], None]) -> None:
        self.predictor = predictor
        self.announce = announce  # that the status may have changed
        self.indexer, self.job_runner = indexing_child(), JobRunner(predictor.weights)
        self.outside = ProjectSnapshot()  # for a file in no project: the JDK alone
        self.status = Status(indexing=True)
        self._jdk: ArchiveLibrary | None = None
        self._reading_jdk = threading.Lock()
        threading.Thread(target=self._read_jdk, name="jdk", daemon=True).start()

    def with_jdk(self, snapshot: ProjectSnapshot) -> ProjectSnapshot:
        with self._reading_jdk:
            self._jdk = self._jdk or ArchiveLibrary(jdk_archives())
            return with_library(snapshot, self._jdk)

    def close(self) -> None:
        self.indexer.close()
        self.job_runner.child.close()

    def _read_jdk(self) -> None:
        try:
            self.outside = self.with_jdk(self.outside)
            self.status = Status(build=BuildReport.of([], next(installed_jdks(), None)))
        except Exception as error:
            _log.exception("reading the JDK failed")
            self.status = Status(problem=f"Reading the JDK failed: {error!r}")
        self.announce()
