"""A project's dynamic copy: what has been learned, kept the same in memory, on disk and in service."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from foretype_models.adaptation.state import Adaptation
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.project.record import FileRecord
from foretype_server.indexing.memory import release_free_memory
from foretype_server.indexing.storage import Storage


class DynamicCopy:
    def __init__(
        self, static: PointerCheckpoint, storage: Storage, publish: Callable[[PointerCheckpoint | None], None]
    ) -> None:
        """`publish` is given the weights that completions should use from then on."""
        self.adaptation = Adaptation(static.digest)
        self._static, self._storage, self._publish = static, storage, publish

    @property
    def tokens_learned(self) -> int:
        return 0 if self._storage.erased else self.adaptation.tokens_learned

    def update(self, adaptation: Adaptation, records: Sequence[FileRecord]) -> None:
        """Stores and serves an adaptation, less the names that the project's records no longer hold."""
        adaptation = adaptation.without_lost_names(self._static, records)
        if adaptation is not self.adaptation:
            self._storage.save_adaptation(adaptation)
            self._adopt(adaptation)

    def follow_storage(self) -> None:
        """Takes over what another editor has stored, and drops the copy if the state was erased."""
        own = self.adaptation
        if self._storage.erased and (own.serving or own.tokens_learned):
            self._adopt(Adaptation(self._static.digest))
        elif stored := self._storage.changed_adaptation(self._static):
            # A copy of other static weights has seen no spans. With it, editors would undo each other.
            usable = stored if len(stored.seen_spans.hashes) or not len(own.seen_spans.hashes) else own
            self._adopt(replace(usable, tokens_learned=max(stored.tokens_learned, own.tokens_learned)))

    def _adopt(self, adaptation: Adaptation) -> None:
        if adaptation.serving is not self.adaptation.serving:
            self._publish(adaptation.serving)
        self.adaptation = adaptation
        release_free_memory()
