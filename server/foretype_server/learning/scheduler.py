"""Keeps one project's dynamic copy up with its syllabus, and with what other editors have stored."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from foretype_models.adaptation.state import Adaptation
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_server.engine.resources import SharedResources
from foretype_server.indexing.child import ChildError
from foretype_server.indexing.memory import release_free_memory
from foretype_server.indexing.storage import Storage
from foretype_server.learning.job import run_training_job

MOST_RESTARTS = 3
_GLANCE_SECONDS = 1.0  # between looks at the state folder, for an erasure or another editor's snapshot
_CHEAP_TO_REDO = 10_000  # tokens of an unfinished round

_log = logging.getLogger(__name__)


class FineTuneScheduler:
    def __init__(
        self, resources: SharedResources, storage: Storage, publish: Callable[[Checkpoint | None], None]
    ) -> None:
        self.progress: float | None = None
        self.problem: str | None = None
        self._resources, self._storage, self._publish = resources, storage, publish
        self._blank = self._adaptation = Adaptation(resources.static.digest)
        self._training_set: Sequence[FileRecord] = ()
        self._finished: Sequence[FileRecord] = self._training_set
        self._found_owing: tuple[Sequence[FileRecord], Adaptation] | None = None
        self._failures = 0
        self._must_erase = self._must_resume = self._closed = False
        self._wake = threading.Event()

    @property
    def active(self) -> bool:
        stopped = (self._storage.erased or self.problem) and not self._must_resume
        return self._storage.writable and not (stopped or self._must_erase or self._closed)

    @property
    def busy(self) -> bool:
        return self._must_resume or (self.active and self._training_set is not self._finished)

    @property
    def tokens_learned(self) -> int:
        return 0 if self._storage.erased else self._adaptation.tokens_learned

    def start(self) -> None:
        """Returns once the stored copy is published."""
        self._follow_storage()
        threading.Thread(target=self._run, name="fine-tuning", daemon=True).start()

    def assign(self, training_set: Sequence[FileRecord]) -> None:
        if set(training_set) != set(self._training_set):
            self._training_set = training_set
            self._wake.set()

    def set_learn(self, learn: bool) -> None:
        """Switching it on also ends the rest that follows an erasure or repeated failures."""
        if learn != self._storage.writable:
            self._must_resume, self._storage.writable = learn, learn
            self._wake.set()

    def forget(self) -> None:
        self._must_erase, self._must_resume, self._storage.erased = True, False, True
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._must_erase:  # the server may exit before the thread gets to it
            self._storage.erase()

    def _run(self) -> None:
        while not self._closed:
            self._wake.clear()
            try:
                self._follow_storage()
                if self.busy:
                    self._work_on(self._training_set)
            except Exception as error:
                self._note_failure(error)
            self._resources.announce()
            self._wake.wait(_GLANCE_SECONDS)

    def _follow_storage(self) -> None:
        if self._must_erase:
            self._storage.erase()
            self._must_erase = False
        self._storage.check()
        if self._storage.erased and self._adaptation is not self._blank:
            self._adopt(self._blank)
        if self._must_resume:
            if self._storage.erased:
                self._storage.start_afresh()
            self._finished, self._failures, self.problem = [], 0, None
            self._must_resume = False
        if stored := self._storage.changed_adaptation(self._resources.static):
            # An editor with other static weights replaces no work of ours, or each would undo the other.
            tally = max(stored.tokens_learned, self._adaptation.tokens_learned)
            is_idle = not len(self._adaptation.seen_spans.hashes)
            usable = stored if len(stored.seen_spans.hashes) or is_idle else self._adaptation
            self._adopt(replace(usable, tokens_learned=tally))

    def _work_on(self, training_set: Sequence[FileRecord]) -> None:
        if self._is_owed(training_set) or self._has_heir(training_set):
            with self._resources.learner.turn(), self._storage.learner_lock() as has_lock:
                self._follow_storage()  # another editor may have just left the seat
                if not has_lock or not self.active:
                    return
                if self._is_owed(training_set) and not self._teach(training_set):
                    self._wake.set()
                    return
                if self._has_heir(training_set) and self.active:
                    self._keep(replace(self._adaptation, inherited=None))
        self._finished, self._failures, self.progress = training_set, 0, None

    def _has_heir(self, training_set: Sequence[FileRecord]) -> bool:
        """Whether the inherited copy can go once this syllabus is learned."""
        return bool(training_set and self._adaptation.inherited and self._adaptation.copy)

    def _is_owed(self, training_set: Sequence[FileRecord]) -> bool:
        """Asking the ledger costs time for each file, so it is asked only of what is new, and once."""
        found = self._found_owing
        if found and found[0] is training_set and found[1] is self._adaptation:
            return True
        finished = set(self._finished)
        owed = self._adaptation.tokens_owed([study for study in training_set if study not in finished])
        self._found_owing = (training_set, self._adaptation) if owed else None
        return bool(owed)

    def _teach(self, training_set: Sequence[FileRecord]) -> bool:
        """False if it was interrupted."""
        self._found_owing, published = None, 0
        if not self._wait_for_quiet():
            return False
        for step in run_training_job(
            self._resources.learner, self._resources.static, self._adaptation, training_set
        ):
            if step.snapshot and self.active:
                self._keep(step.snapshot)
                published = step.done
            self.progress = step.done / max(step.total, 1)
            self._resources.announce()
            if not self._wait_for_quiet():
                return False
            if self._training_set is not training_set and step.done - published < _CHEAP_TO_REDO:
                return False
        return True

    def _wait_for_quiet(self) -> bool:
        """False if learning must stop."""
        while True:
            self._storage.check()
            seconds = self._resources.seconds_until_quiet()
            if not seconds or not self.active or self._must_resume:
                return self.active and not self._must_resume
            self._wake.wait(seconds)
            self._wake.clear()

    def _keep(self, adaptation: Adaptation) -> None:
        self._storage.save_adaptation(adaptation)
        self._adopt(adaptation)

    def _adopt(self, adaptation: Adaptation) -> None:
        if adaptation.serving is not self._adaptation.serving:
            self._publish(adaptation.serving)
        self._adaptation = adaptation
        release_free_memory()

    def _note_failure(self, error: Exception) -> None:
        if self._closed:
            return
        _log.warning("learning failed: %s", error, exc_info=not isinstance(error, ChildError))
        self._failures += 1
        if self._failures > MOST_RESTARTS:
            self.problem = (
                f"Learning has stopped: the learner of {self._commons.static_path.name} failed "
                f"{self._failures} times ({error})."
            )
