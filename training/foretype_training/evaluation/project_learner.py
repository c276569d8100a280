"""Learns a project as the server does: its counts, its index and the dynamic copy."""

from functools import lru_cache
from pathlib import Path

from foretype_models.adaptation.state import Adaptation
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_training.data.libraries import ExternalLibrary
from foretype_training.evaluation.files import File
from foretype_training.evaluation.plan import ProjectSetup
from foretype_training.train.dynamic_copies import cached_copy, fine_tune


class ProjectLearner:
    """Holds what is learned of the current project.

    Models with the same checkpoint share one, so it learns each file only once.
    """

    def __init__(self, static: PointerCheckpoint, library: ArchiveLibrary, cache: Path) -> None:
        self.snapshot = ProjectSnapshot()
        self._static, self._library, self._cache = static, library, cache
        self._setup: ProjectSetup | None = None
        self._adaptation = Adaptation(static.digest)

    def begin(self, setup: ProjectSetup) -> None:
        if setup is self._setup:
            return
        self._setup, self._adaptation = setup, Adaptation(self._static.digest)
        if records := [file.record for file in setup.known if file.tokens]:
            self._adaptation = cached_copy(self._static, records, self._cache, quiet=False)
        self.snapshot = _indexed(setup, self._library).with_dynamic(self._adaptation.copy)

    def learn(self, file: File) -> None:
        """Learns a file, as the server does when it is saved."""
        if file.key in self.snapshot.records:
            return
        snapshot = self.snapshot.updated({file.key: file.record})
        newest_first = [record for record in reversed(list(snapshot.records.values())) if record.words]
        self._adaptation = fine_tune(self._static, self._adaptation, newest_first, quiet=True)
        self.snapshot = snapshot.with_dynamic(self._adaptation.copy)


@lru_cache(maxsize=1)
def _indexed(setup: ProjectSetup, library: ArchiveLibrary) -> ProjectSnapshot:
    bare = ProjectSnapshot().with_library(ExternalLibrary(library, setup.packages))
    return bare.updated({file.key: file.record for file in setup.known})
