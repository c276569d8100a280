"""Decides when one project's dynamic copy learns, and drives the jobs from a thread of its own.

Settled text is learned for good. Drafts are learned on top of that, in memory, and anew whenever they change,
so a statement counts as soon as it is finished and a corrected one leaves no trace.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from enum import Flag, auto

from foretype_models.network.dynamic.learner import Progress
from foretype_models.network.dynamic.passages import Unlearned, unlearned, within_limit
from foretype_models.project.record import FileRecord
from foretype_server.indexing.child import ChildError
from foretype_server.indexing.memory import release_free_memory
from foretype_server.indexing.storage import Storage
from foretype_server.learning.fetched_torch import start_removal
from foretype_server.learning.job import JobRunner, is_small
from foretype_server.learning.project_copy import ProjectCopy

MOST_RESTARTS = 3
_POLL_SECONDS = 1.0  # between looks at the state folder, for an erasure or another editor's snapshot
Files = Mapping[str, FileRecord]

_log = logging.getLogger(__name__)


class State(Flag):
    """An edit goes IDLE, PENDING, TRAINING and IDLE again."""

    PAUSED = auto()  # learning is switched off
    RESUMING = auto()  # it was just switched on
    IDLE = auto()  # the files are learned
    PENDING = auto()  # they have changed, or another editor is learning them
    TRAINING = auto()
    STOPPED = auto()  # by an erasure or repeated failures, until learning is switched off and on
    CLOSED = auto()

    RUNNING = IDLE | PENDING | TRAINING
    ACTIVE = RUNNING | RESUMING


class FineTuneScheduler:
    def __init__(
        self, runner: JobRunner, storage: Storage, copy: ProjectCopy, announce: Callable[[], None]
    ) -> None:
        """`announce` is called when the status may have changed."""
        self.progress: float | None = None
        self.problem: str | None = None
        self._runner, self._storage, self._copy, self._announce = runner, storage, copy, announce
        self._state = State.IDLE if storage.writable else State.PAUSED
        self._files: tuple[Files, Files] | None = None  # settled ones and drafts, once they are indexed
        self._learned: Files | None = None  # the settled files, when they were last all learned
        self._failures = 0
        self._moving, self._wake = threading.Lock(), threading.Event()

    @property
    def active(self) -> bool:
        return self._state in State.ACTIVE

    @property
    def busy(self) -> bool:
        """Drafts do not count, or the status would flicker at each pause."""
        is_behind = self._state is State.RESUMING or not self._files or self._files[0] != self._learned
        return is_behind and self._state in State.ACTIVE & ~State.IDLE

    def start(self) -> None:
        """Publishes the stored copy, and then starts the thread."""
        self._follow_storage()
        threading.Thread(target=self._run, name="fine-tuning", daemon=True).start()

    def submit(self, settled: Files, drafts: Files) -> None:
        """Replaces the files to learn. The settled ones come most important first."""
        if (settled, drafts) != self._files:
            self._files = settled, drafts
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
                if self._move(State.PENDING, State.TRAINING):
                    is_done = not self._files or self._catch_up(*self._files)
                    self._move(State.TRAINING, State.IDLE if is_done else State.PENDING)
                    release_free_memory()
                if not self.active:
                    self._copy.serve(self._copy.state.copy)  # without the drafts, which it no longer follows
                if self._state is State.STOPPED and self._files:
                    self._copy.drop_lost_names(self._files[0].values())
            except Exception as error:
                self._note_failure(error)
            self.progress = None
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
            self._learned, self._failures, self.problem = None, 0, None
            self._move(State.RESUMING, State.PENDING)

    def _notice_erasure(self) -> None:
        self._storage.check()
        if self._storage.erased:
            self._move(State.RUNNING, State.STOPPED)

    def _catch_up(self, settled: Files, drafts: Files) -> bool:
        """Learns what is new in the files, and says whether it got to the end."""
        start_removal()
        self._copy.drop_lost_names(settled.values())
        if self._runner.weights and not self._learn_for_good(settled):
            return False
        self._learned = settled
        state = self._copy.state
        if self._runner.weights and is_small(parts := list(unlearned(drafts, state.passages))):
            for step in self._steps(parts, lambda: self._state is State.TRAINING):
                state = step.state or state
        if self._state is State.TRAINING:
            self._copy.serve(state.copy)
        self._failures = 0
        return True

    def _learn_for_good(self, settled: Files) -> bool:
        files, learned = within_limit(settled), within_limit(self._learned or {})
        changed = {key: it for key, it in files.items() if it is not learned.get(key)}
        if any(unlearned(changed, self._copy.state.passages)):
            with self._storage.learner_lock() as has_lock:
                if not has_lock:
                    return False
                self._follow_storage()  # another editor may have just finished
                parts = list(unlearned(changed, self._copy.state.passages))
                for step in self._steps(parts, lambda: bool(self._files and self._files[0] == settled)):
                    if step.state:
                        self._copy.store(step.state.bounded(files.values()))
                    self.progress = step.share
                    self._announce()
                return not parts or self.progress == 1
        return True

    def _steps(self, parts: Sequence[Unlearned], is_wanted: Callable[[], bool]) -> Iterator[Progress]:
        """Runs a job between keystrokes, for as long as learning is on and its text is still wanted."""
        if parts and self._wait_for_quiet() and is_wanted():
            with closing(self._runner.run(self._copy.state, parts)) as steps:
                for step in steps:
                    if not (self._wait_for_quiet() and is_wanted()):
                        return
                    yield step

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
            self.problem = f"Learning has stopped: the learner failed {self._failures} times ({error})."
