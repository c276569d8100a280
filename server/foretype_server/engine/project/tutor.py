"""Keeps one project's dynamic copy up with its syllabus, and with what other editors have stored."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from foretype_models.learning.adaptation import Adaptation
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.study import Study
from foretype_server.engine.project.child import ChildError
from foretype_server.engine.project.commons import Commons
from foretype_server.engine.project.course import take_course
from foretype_server.engine.project.spare_memory import give_back
from foretype_server.engine.project.storage import Storage

MOST_RESTARTS = 3
_GLANCE_SECONDS = 1.0  # between looks at the state folder, for an erasure or another editor's snapshot
_CHEAP_TO_REDO = 10_000  # tokens of an unfinished round

_log = logging.getLogger(__name__)


class Tutor:
    def __init__(
        self, commons: Commons, storage: Storage, publish: Callable[[Checkpoint | None], None]
    ) -> None:
        self.progress: float | None = None
        self.problem: str | None = None
        self._commons, self._storage, self._publish = commons, storage, publish
        self._blank = self._adaptation = Adaptation(commons.static.digest)
        self._syllabus: Sequence[Study] = ()
        self._finished: Sequence[Study] = self._syllabus
        self._found_owing: tuple[Sequence[Study], Adaptation] | None = None
        self._failures = 0
        self._must_erase = self._must_resume = self._closed = False
        self._wake = threading.Event()

    @property
    def active(self) -> bool:
        stopped = (self._storage.erased or self.problem) and not self._must_resume
        return self._storage.writable and not (stopped or self._must_erase or self._closed)

    @property
    def busy(self) -> bool:
        return self._must_resume or (self.active and self._syllabus is not self._finished)

    @property
    def tokens_learned(self) -> int:
        return 0 if self._storage.erased else self._adaptation.tokens_learned

    def start(self) -> None:
        """Returns once the stored copy is published."""
        self._follow_storage()
        threading.Thread(target=self._run, name="tutor", daemon=True).start()

    def assign(self, syllabus: Sequence[Study]) -> None:
        if set(syllabus) != set(self._syllabus):
            self._syllabus = syllabus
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
                    self._work_on(self._syllabus)
            except Exception as error:
                self._note_failure(error)
            self._commons.announce()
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
        if stored := self._storage.changed_adaptation(self._commons.static):
            # An editor with other static weights replaces no work of ours, or each would undo the other.
            tally = max(stored.tokens_learned, self._adaptation.tokens_learned)
            is_idle = not len(self._adaptation.ledger.hashes)
            usable = stored if len(stored.ledger.hashes) or is_idle else self._adaptation
            self._adopt(replace(usable, tokens_learned=tally))

    def _work_on(self, syllabus: Sequence[Study]) -> None:
        if self._is_owed(syllabus) or self._has_heir(syllabus):
            with self._commons.learner.turn(), self._storage.learners_seat() as seated:
                self._follow_storage()  # another editor may have just left the seat
                if not seated or not self.active:
                    return
                if self._is_owed(syllabus) and not self._teach(syllabus):
                    self._wake.set()
                    return
                if self._has_heir(syllabus) and self.active:
                    self._keep(replace(self._adaptation, inherited=None))
        self._finished, self._failures, self.progress = syllabus, 0, None

    def _has_heir(self, syllabus: Sequence[Study]) -> bool:
        """Whether the inherited copy can go once this syllabus is learned."""
        return bool(syllabus and self._adaptation.inherited and self._adaptation.copy)

    def _is_owed(self, syllabus: Sequence[Study]) -> bool:
        """Asking the ledger costs time for each file, so it is asked only of what is new, and once."""
        found = self._found_owing
        if found and found[0] is syllabus and found[1] is self._adaptation:
            return True
        finished = set(self._finished)
        owed = self._adaptation.tokens_owed([study for study in syllabus if study not in finished])
        self._found_owing = (syllabus, self._adaptation) if owed else None
        return bool(owed)

    def _teach(self, syllabus: Sequence[Study]) -> bool:
        """False if it was interrupted."""
        self._found_owing, published = None, 0
        if not self._wait_for_quiet():
            return False
        for step in take_course(self._commons.learner, self._commons.static, self._adaptation, syllabus):
            if step.snapshot and self.active:
                self._keep(step.snapshot)
                published = step.done
            self.progress = step.done / max(step.total, 1)
            self._commons.announce()
            if not self._wait_for_quiet():
                return False
            if self._syllabus is not syllabus and step.done - published < _CHEAP_TO_REDO:
                return False
        return True

    def _wait_for_quiet(self) -> bool:
        """False if learning must stop."""
        while True:
            self._storage.check()
            seconds = self._commons.seconds_until_quiet()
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
        give_back()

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
