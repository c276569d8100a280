"""The JDK that serves a file in no project, and a project until its build has been read."""

import threading

from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import installed_jdks, jdk_archives
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.builds.report import BuildReport


class DefaultJdk:
    def __init__(self) -> None:
        self._library: ArchiveLibrary | None = None
        self._reading = threading.Lock()

    def applied_to(self, snapshot: ProjectSnapshot) -> ProjectSnapshot:
        """The first call lists its archives, and any other waits for that."""
        with self._reading:
            self._library = self._library or ArchiveLibrary(jdk_archives())
            return with_library(snapshot, self._library)

    def report(self) -> BuildReport:
        return BuildReport.of([], next(installed_jdks(), None))
