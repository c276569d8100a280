"""Learns a project as the server does: its counts, its index and the dynamic copy."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tqdm import tqdm

import foretype_models
from foretype_models.adaptation.state import Adaptation
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_training.data.libraries import ExternalLibrary
from foretype_training.evaluation.files import File
from foretype_training.evaluation.plan import ProjectSetup


class ProjectLearner:
    """Holds what is learned of the current project.

    Models with the same checkpoint share one, so it learns each file only once.
    """

    def __init__(self, static: Checkpoint, library: ArchiveLibrary, cache: Path) -> None:
        self.snapshot = ProjectSnapshot()
        self._static, self._library, self._cache = static, library, cache
        self._setup: ProjectSetup | None = None
        self._adaptation = Adaptation(static.digest)

    def begin(self, setup: ProjectSetup) -> None:
        if setup is self._setup:
            return
        self._setup, self._adaptation = setup, Adaptation(self._static.digest)
        if records := [file.record for file in setup.known if file.tokens]:
            stored = self._cache / f"{self._training_digest(records)}.safetensors"
            if not stored.exists():
                self._teach(records, quiet=False).save(stored)
            # Storing rounds the weights, so a first run reads them back as a later one will.
            self._adaptation = Adaptation.load(stored, self._static)
        self.snapshot = _indexed(setup, self._library).with_dynamic(self._adaptation.copy)

    def learn(self, file: File) -> None:
        """Learns a file, as the server does when it is saved."""
        if file.key in self.snapshot.records:
            return
        snapshot = self.snapshot.updated({file.key: file.record})
        newest_first = [record for record in reversed(list(snapshot.records.values())) if record.words]
        self._adaptation = self._teach(newest_first, quiet=True)
        self.snapshot = snapshot.with_dynamic(self._adaptation.copy)

    def _teach(self, records: Sequence[FileRecord], quiet: bool) -> Adaptation:
        from foretype_models.adaptation.learner import Learner

        learner = Learner(self._static, self._adaptation)
        with tqdm(desc="learning", unit=" tokens", leave=False, disable=quiet or None) as bar:
            for progress in learner.learn(records):
                bar.total = progress.total
                bar.update(progress.done - bar.n)
        return learner.adaptation

    def _training_digest(self, records: Sequence[FileRecord]) -> str:
        """The cache key of a dynamic copy.

        It covers the training code too, so that no entry is ever stale.
        """
        digest, package = hashlib.sha256(self._static.digest.encode()), Path(foretype_models.__file__).parent
        for source in sorted([*package.glob("learning/*.*"), *package.glob("network/*.py")]):
            digest.update(source.read_bytes())
        for record in records:
            digest.update(f"{' '.join(record.tokens())}\n".encode(errors="replace"))
        return digest.hexdigest()[:32]


@lru_cache(maxsize=1)
def _indexed(setup: ProjectSetup, library: ArchiveLibrary) -> ProjectSnapshot:
    bare = ProjectSnapshot().with_library(ExternalLibrary(library, setup.packages))
    return bare.updated({file.key: file.record for file in setup.known})
