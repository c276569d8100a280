"""Keeps one model's process: starts it, unloads it when unused, and starts it again when needed."""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from foretype_models.pretrained.drafter import DraftRequest, TextPrompt
from foretype_server.hosting.draft import StreamedDraft
from foretype_server.hosting.machine import is_on_battery
from foretype_server.hosting.messages import Converted, Fault, Job, Load, Output
from foretype_server.hosting.process import ModelProcess
from foretype_server.hosting.source import Automatic, ModelSource, ServerAddress
from foretype_server.hosting.status import ModelState, ModelStatus

_log = logging.getLogger(__name__)

FIRST_DELAY = 1.0  # seconds. By then the first list is answered, and an editor has sent all its settings.
IDLE_SECONDS, IDLE_SECONDS_ON_BATTERY = 600.0, 180.0
_FIRST_BACK_OFF, _LONGEST_BACK_OFF = 2.0, 900.0
_POWER_SECONDS = 30.0  # between looks at the battery, while the model is loaded


class ModelHost:
    """Its own threads do all the waiting. `announce` is called from them when `status` has changed."""

    def __init__(self, source: ModelSource, announce: Callable[[], None]) -> None:
        self.source = source
        name = None if isinstance(source, Automatic) else source.name
        leaves_machine = isinstance(source, ServerAddress) and not source.is_loopback
        self.status = ModelStatus(ModelState.LOADING, name, leaves_machine=leaves_machine)
        self.saves_power = False
        self._announce = announce
        self._may_fetch = False
        self._process: ModelProcess | None = None
        self._drafts: dict[int, StreamedDraft] = {}  # by editor
        self._numbers = itertools.count()
        self._changed = threading.Condition()
        self._is_wanted, self._is_closed = True, False
        self._not_before, self._back_off = time.monotonic() + FIRST_DELAY, _FIRST_BACK_OFF
        self._last_output = 0.0
        threading.Thread(target=self._keep, name="model", daemon=True).start()

    def allow_fetching(self, may_fetch: bool) -> None:
        with self._changed:
            if may_fetch == self._may_fetch:
                return
            self._may_fetch = may_fetch
            if self._process and self.status.state is not ModelState.READY:
                self._is_wanted = True
                self._end_process()
            elif self.status.state is ModelState.ABSENT:
                self._is_wanted = True
                self._report(ModelState.LOADING)
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            if not self._process and self.status.state in (ModelState.UNLOADED, ModelState.FAILED):
                self._is_wanted = True
                self._changed.notify_all()

    def submit(self, editor: int, work: DraftRequest | TextPrompt | None) -> StreamedDraft:
        """Replaces the editor's job. Without a loaded model, the draft is empty."""
        with self._changed:
            draft, old = StreamedDraft(next(self._numbers)), self._drafts.pop(editor, None)
            if old:
                old.add(None)
            if not self._process or self.status.state is not ModelState.READY:
                draft.add(None)
            elif work:
                self._drafts[editor] = draft
                self._process.send(Job(editor, draft.number, work))
            elif old:
                self._process.send(Job(editor, draft.number, None))
            return draft

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._end_process()
            self._changed.notify_all()

    def _keep(self) -> None:
        with self._changed:
            while not self._is_closed:
                self._changed.wait(self._watch() if self._process else self._start_if_due())

    def _start_if_due(self) -> float | None:
        """Returns the seconds until there is more to do."""
        if not self._is_wanted:
            return None
        if (delay := self._not_before - time.monotonic()) > 0:
            return delay
        self._is_wanted = False
        try:
            self._process = ModelProcess(Load(self.source, self._may_fetch))
        except OSError as error:
            self._fail(f"Its process could not start: {error.strerror}.")
            return None
        threading.Thread(target=self._read, args=(self._process,), name="from the model", daemon=True).start()
        return None

    def _watch(self) -> float | None:
        """Unloads a model that has long been silent, be it unused or stuck."""
        if self.status.state is not ModelState.READY:
            return None
        self.saves_power = is_on_battery()
        limit = IDLE_SECONDS_ON_BATTERY if self.saves_power else IDLE_SECONDS
        if (left := self._last_output + limit - time.monotonic()) > 0:
            return min(left, _POWER_SECONDS)
        self._end_process()
        self._back_off = _FIRST_BACK_OFF
        self._report(ModelState.UNLOADED)
        return None

    def _read(self, process: ModelProcess) -> None:
        for message in process.messages():
            with self._changed:
                if process is self._process:
                    self._take(message)
        with self._changed:
            if process is self._process:
                self._fail("Its process ended unexpectedly.")

    def _take(self, message: object) -> None:
        self._last_output = time.monotonic()
        match message:
            case Output(editor, number, piece):
                if (draft := self._drafts.get(editor)) and draft.number == number:
                    draft.add(piece)
                    if piece is None:
                        del self._drafts[editor]
                return
            case Fault(trace):
                _log.error("the pretrained model failed: %s", trace)
            case Converted():
                self._end_process()
                self._is_wanted = True
            case ModelStatus(ModelState.FAILED, error=error):
                self._fail(error)
            case ModelStatus(ModelState.LOADING) if not self.status.is_loading:
                pass  # only the first load is shown
            case ModelStatus(state, name, progress):
                if state is ModelState.ABSENT:
                    self._end_process()
                self._report(state, name, progress)
        self._changed.notify_all()

    def _fail(self, error: str | None) -> None:
        self._end_process()
        if (now := time.monotonic()) > self._not_before + 2 * _LONGEST_BACK_OFF:
            self._back_off = _FIRST_BACK_OFF
        self._not_before, self._back_off = now + self._back_off, min(4 * self._back_off, _LONGEST_BACK_OFF)
        self._report(ModelState.FAILED, error=error)

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
        while self._drafts:
            self._drafts.popitem()[1].add(None)

    def _report(
        self,
        state: ModelState,
        name: str | None = None,
        progress: float | None = None,
        error: str | None = None,
    ) -> None:
        name = name or self.status.name
        self.status = replace(self.status, state=state, name=name, progress=progress, error=error)
        self._announce()
