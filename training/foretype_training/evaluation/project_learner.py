"""Learns a project as the server does: its counts, its index and the dynamic copy."""

from functools import lru_cache
from pathlib import Path

from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_training.data.libraries import ExternalLibrary
from foretype_training.evaluation.files import File
from foretype_training.evaluation.plan import ProjectSetup
from foretype_training.train.dynamic_copies import cached_state, fine_tune


class ProjectLearner:
    """Holds what is learned of the current project.

    Models with the same checkpoint share one, so it learns each file only once.
    """

    def __init__(self, weights: AttentiveWeights | None, library: ArchiveLibrary, cache: Path) -> None:
        self.snapshot = ProjectSnapshot()
        self._weights, self._library, self._cache = weights, library, cache
        self._setup: ProjectSetup | None = None
        self._state = LearnedState.blank(weights)

    def begin(self, setup: ProjectSetup) -> None:
        if setup is self._setup:
            return
        records = {file.key: file.record for file in setup.known}
        self._setup, self._state = setup, cached_state(self._weights, records, self._cache, quiet=False)
        self.snapshot = _indexed(setup, self._library).with_dynamic(self._state.copy)

    def learn(self, file: File) -> None:
        """Learns a file, as the server does when it is saved."""
        if file.key in self.snapshot.records:
            return
        self._state = fine_tune(self._weights, self._state, {file.key: file.record})
        self.snapshot = self.snapshot.updated({file.key: file.record}).with_dynamic(self._state.copy)


@lru_cache(maxsize=1)
def _indexed(setup: ProjectSetup, library: ArchiveLibrary) -> ProjectSnapshot:
    bare = with_library(ProjectSnapshot(), ExternalLibrary(library, setup.packages))
    return bare.updated({file.key: file.record for file in setup.known})
