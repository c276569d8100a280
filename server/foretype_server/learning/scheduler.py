"""Decides when one project's dynamic copy is fine-tuned, and drives the jobs from a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Flag, auto

from foretype_models.adaptation.torch_install import TorchUnavailableError
from foretype_models.project.record import FileRecord
from foretype_server.indexing.child import ChildError
from foretype_server.indexing.storage import Storage
from foretype_server.learning.budget import Budget
from foretype_server.learning.dynamic_copy import DynamicCopy
from foretype_server.learning.job import JobRunner

MOST_RESTARTS = 3
_POLL_SECONDS = 1.0  # between looks at the state folder, for an erasure or another editor's snapshot
_CHEAP_TO_REDO = 10_000  # tokens of an unfinished round
_WITHOUT_TORCH = (
    "So the network is not fine-tuned on your project, and ranks a little worse. "
    "All else works, and your project's names are still offered."
)

_log = logging.getLogger(__name__)


class State(Flag):
    """A save goes IDLE, PENDING, TRAINING and IDLE again."""

    PAUSED = auto()  # learning is switched off
    RESUMING = auto()  # it was just switched on
    IDLE = auto()  # the training set is learned
    PENDING = auto()  # the training set has changed
    TRAINING = auto()
    DEFERRED = auto()  # the job is not worth its cost yet
    BLOCKED = auto()  # another editor is training this project
    STOPPED = auto()  # by an erasure or repeated failures, until learning is switched off and on
    CLOSED = auto()

    RUNNING = IDLE | PENDING | TRAINING | DEFERRED | BLOCKED
    ACTIVE = RUNNING | RESUMING


class FineTuneScheduler:
    def __init__(
        self, runner: JobRunner, storage: Storage, copy: DynamicCopy, announce: Callable[[], None]
    ) -> None:
        """`announce` is called when the status may have changed."""
        self.progress: float | None = None
        self.problem: str | None = None
        self._runner, self._storage, self._copy, self._announce = runner, storage, copy, announce
        self._state = State.IDLE if storage.writable else State.PAUSED
        self._training_set: Sequence[FileRecord] | None = None  # until the files are indexed
        self._learned: set[FileRecord] = set()
        self._pruned_for: Sequence[FileRecord] | None = None
        self._budget, self._owed = Budget(), 0  # tokens, over all passes
        self._failures = 0
        self._moving, self._wake = threading.Lock(), threading.Event()

    @property
    def active(self) -> bool:
        return self._state in State.ACTIVE

    @property
    def busy(self) -> bool:
        return self._state in State.ACTIVE & ~(State.IDLE | State.DEFERRED)

    def start(self) -> None:
        """Publishes the stored copy, and then starts the thread."""
        self._follow_storage()
        threading.Thread(target=self._run, name="fine-tuning", daemon=True).start()

    def submit(self, training_set: Sequence[FileRecord]) -> None:
        """Replaces the files to learn, which come most important first."""
        if self._training_set is None or set(training_set) != set(self._training_set):
            self._training_set = training_set
            self._move(State.RUNNING, State.PENDING)
            self._wake.set()

    def set_learn(self, learn: bool) -> None:
        self._storage.writable = learn
        if learn:
            self._move(State.PAUSED, State.RESUMING)
        else:
            self._move(~State.CLOSED, State.PAUSED)
        self._wake.set()

    def forget(self) -> None:
        self._storage.request_erasure()
        self._move(State.ACTIVE, State.STOPPED)
        self._wake.set()

    def close(self) -> None:
        self._move(~State.CLOSED, State.CLOSED)
        self._wake.set()
        self._storage.finish_erasure()  # the server may exit before the thread gets to these
        self._storage.retry_writes(at_once=True)

    def _move(self, origin: State, target: State) -> bool:
        """Changes the state if it is one of `origin`, and says whether it did."""
        with self._moving:
            if may_move := self._state in origin:
                self._state = target
        return may_move

    def _run(self) -> None:
        while self._state is not State.CLOSED:
            self._wake.clear()
            try:
                self._follow_storage()
                self._prune_while_stopped()
                self._catch_up()
            except TorchUnavailableError as error:
                self._move(State.ACTIVE, State.STOPPED)
                self.problem = f"{error}. {_WITHOUT_TORCH}"
            except Exception as error:
                self._note_failure(error)
            self._announce()
            self._wake.wait(_POLL_SECONDS)

    def _follow_storage(self) -> None:
        self._storage.finish_erasure()
        self._notice_erasure()
        self._copy.follow_storage()
        self._storage.retry_writes()
        if self._state is State.RESUMING:
            if self._storage.erased:
                self._storage.start_afresh()
            self._learned, self._failures, self.problem = set(), 0, None
            self._budget = Budget()
            self._move(State.RESUMING, State.PENDING)

    def _notice_erasure(self) -> None:
        self._storage.check()
        if self._storage.erased:
            self._move(State.RUNNING, State.STOPPED)

    def _prune_while_stopped(self) -> None:
        """Drops the names of files that are gone, which needs no learner."""
        records = self._training_set
        if self._state is State.STOPPED and records is not None and records is not self._pruned_for:
            self._pruned_for = records
            self._copy.update(self._copy.adaptation, records)

    def _catch_up(self) -> None:
        """Trains on what is new in the training set, under the lock that keeps other editors from it."""
        if self._state is State.DEFERRED and self._budget.allows(self._owed):
            self._move(State.DEFERRED, State.PENDING)
        was_blocked = self._state is State.BLOCKED
        if not self._move(State.PENDING | State.BLOCKED, State.TRAINING):
            return
        training_set = self._training_set or ()
        if self._training_set is not None and not was_blocked:
            self._copy.update(self._copy.adaptation, self._training_set)
            self._owed = self._tokens_owed(training_set)
            if self._owed and not self._budget.allows(self._owed):
                self._move(State.TRAINING, State.DEFERRED)
                return
        if self._owed or self._may_drop_inherited(training_set):
            with self._runner.child.turn(), self._storage.learner_lock() as has_lock:
                if not has_lock:
                    self._move(State.TRAINING, State.BLOCKED)
                    return
                self._follow_storage()  # another editor may have just finished
                if self._tokens_owed(training_set) and not self._train(training_set):
                    return
                if self._may_drop_inherited(training_set) and self.active:
                    own = replace(self._copy.adaptation, inherited=None, tokens_to_relearn=0)
                    self._copy.update(own, training_set)
        self._learned, self._failures, self.progress = set(training_set), 0, None
        self._move(State.TRAINING, State.IDLE)

    def _tokens_owed(self, training_set: Sequence[FileRecord]) -> int:
        changed = [record for record in training_set if record not in self._learned]
        return self._copy.adaptation.tokens_owed(changed)

    def _may_drop_inherited(self, training_set: Sequence[FileRecord]) -> bool:
        adaptation = self._copy.adaptation
        return bool(training_set and adaptation.inherited and adaptation.copy)

    def _train(self, training_set: Sequence[FileRecord]) -> bool:
        """Runs one job, and says whether it ran to its end."""
        published = 0
        if not self._wait_for_quiet():
            return False
        for step in self._runner.run(self._copy.adaptation, training_set):
            if step.snapshot and self._state in State.RUNNING:
                self._copy.update(step.snapshot, self._training_set or ())
                published = step.done
                if self._budget.waits_for_power(step.total - step.done):
                    self._move(State.TRAINING, State.PENDING)
            self.progress = step.done / max(step.total, 1)
            self._announce()
            is_outdated = self._state is State.PENDING and step.done - published < _CHEAP_TO_REDO
            if is_outdated or not self._wait_for_quiet():
                return False
        self._budget.spend(self._owed)
        return True

    def _wait_for_quiet(self) -> bool:
        """Sleeps while the user types, and says whether the job may go on."""
        while self._state in State.RUNNING and (seconds := self._runner.seconds_until_quiet()):
            time.sleep(seconds)
            self._notice_erasure()
        self._notice_erasure()
        return self._state in State.RUNNING

    def _note_failure(self, error: Exception) -> None:
        if self._state is State.CLOSED:
            return
        _log.warning("learning failed: %s", error, exc_info=not isinstance(error, ChildError))
        self._failures += 1
        self._move(State.TRAINING, State.PENDING)
        if self._failures > MOST_RESTARTS:
            self._move(State.ACTIVE, State.STOPPED)
            self.problem = (
                f"Learning has stopped: the learner of {self._runner.static_path.name} failed "
                f"{self._failures} times ({error})."
            )
