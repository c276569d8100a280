"""Keeps what has been learned of a project the same in memory, on disk and in service."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord
from foretype_server.indexing.storage import Storage


class ProjectCopy:
    def __init__(
        self,
        weights: AttentiveWeights | None,
        storage: Storage,
        publish: Callable[[DynamicCopy | None], None],
    ) -> None:
        """`publish` is given the copy that completions should use from then on."""
        self.state = LearnedState.blank(weights)
        self._weights, self._storage, self._publish = weights, storage, publish
        self._served: DynamicCopy | None = None
        self._checked: set[FileRecord] | None = None  # files that are known to hold all the copy's names

    @property
    def tokens_learned(self) -> int:
        return 0 if self._storage.erased else self.state.tokens_learned

    def store(self, state: LearnedState) -> None:
        if state is not self.state or state.is_outdated:
            state = replace(state, is_outdated=False) if state.is_outdated else state
            self._storage.save_learned(state)
            self.state = state
            self.serve(state.copy)

    def serve(self, copy: DynamicCopy | None) -> None:
        if copy is not self._served:
            self._served = copy
            self._publish(copy)

    def drop_lost_names(self, records: Iterable[FileRecord]) -> None:
        """Stores the state less the names that these files do not hold."""
        earlier, present, copy = self._checked, set(records), self.state.copy
        lost = set(copy.names) if copy else set()
        if earlier is not None:  # only a name of a file that has changed or gone can be lost
            lost &= {word for record in earlier - present for word in record.words}
        for record in (*(present - (earlier or set())), *present):
            if not lost:
                break
            lost.difference_update(record.words)
        self._checked = present
        self.store(self.state.without(lost))

    def follow_storage(self) -> None:
        """Takes over what another editor has stored, and drops the copy if the state was erased."""
        own = self.state
        if self._storage.erased and (own.copy or own.tokens_learned):
            self.state = LearnedState(own.base)
        elif stored := self._storage.changed_learned(self._weights):
            # Editors with different networks must not undo each other.
            usable = own if stored.is_outdated and own.copy else stored
            self.state = replace(usable, tokens_learned=max(stored.tokens_learned, own.tokens_learned))
        else:
            return
        self._checked = None
        self.serve(self.state.copy)
