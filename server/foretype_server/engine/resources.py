"""The child processes and the JDK that all projects served by the same weights share."""

import logging
import threading
from collections.abc import Callable

from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.engine.status import Status
from foretype_server.indexing.builds.default_jdk import DefaultJdk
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
        self.jdk = DefaultJdk()
        threading.Thread(target=self._read_jdk, name="jdk", daemon=True).start()

    def close(self) -> None:
        self.indexer.close()
        self.job_runner.child.close()

    def _read_jdk(self) -> None:
        try:
            self.outside = self.jdk.applied_to(self.outside)
            self.status = Status(build=self.jdk.report())
        except Exception as error:
            _log.exception("reading the JDK failed")
            self.status = Status(problem=f"Reading the JDK failed: {error!r}")
        self.announce()
