"""Tells the editor what the workspace is doing: when asked, and when it changes."""

import threading
import time
from collections.abc import Callable

from foretype_server.engine.session import Session
from foretype_server.hosting.source import Automatic
from foretype_server.hosting.status import ModelState, ModelStatus
from foretype_server.lsp.connection import Connection, Json
from foretype_server.lsp.progress import ProgressBar

_SECONDS_BETWEEN_REPORTS = 0.25


class StatusReporter:
    def __init__(
        self, connection: Connection, session: Session, warn: Callable[[str], None], shows_progress: bool
    ) -> None:
        self._connection = connection
        self._session = session
        self._warn = warn
        self._progress = ProgressBar(connection) if shows_progress else None
        self._reported: Json = {}
        self._not_before = 0.0
        self._is_waiting = False
        self._is_on = False

    def start(self) -> None:
        self._is_on = True
        self.refresh()

    def stop(self) -> None:
        self._is_on = False

    def current(self) -> Json:
        workspace, used = self._session.workspace, self._session.ghosts.model_status
        model = used or ModelStatus()
        status = workspace.status()
        return status.to_json(paused=not self._session.settings.learn or workspace.is_held_back) | {
            "loading": model.is_loading,
            "model": model.to_json(),
            "details": [*status.details, *([model.line()] if used else ())],
        }

    def answer(self, params: Json) -> Json:
        """With a `textDocument`, it also says why that gets no suggestions."""
        if not (asked := params.get("textDocument")):
            return self.current()
        document = self._session.documents.get(asked["uri"])
        return self.current() | {"off": self._session.why_off(document) if document else "not open"}

    def refresh(self) -> None:
        """Reports now or, soon after another report, a moment later. The last change is never lost."""
        if self._is_waiting:
            return
        delay = self._not_before - time.monotonic()
        if delay > 0:
            self._is_waiting = True
            threading.Timer(delay, self._connection.post, [self._report]).start()
        else:
            self._report()

    def _report(self) -> None:
        if not self._is_on:
            return
        self._is_waiting, self._not_before = False, time.monotonic() + _SECONDS_BETWEEN_REPORTS
        if (current := self.current()) != self._reported:
            self._reported = current
            self._connection.notify("foretype/statusChanged", current)
        status = self._session.workspace.status()
        if status.problem:
            self._warn(status.problem)
        if self._session.workspace.is_held_back:
            self._warn("Learning is paused, because another editor has this project open with learning off.")
        model = self._session.ghosts.model_status or ModelStatus()
        # With `auto`, being offline is no fault.
        if model.error and not isinstance(self._session.settings.model, Automatic):
            self._warn(model.line())
        if self._progress and model.state is ModelState.FETCHING and not status.indexing:
            self._progress.show(f"Foretype: fetching {model.name}", model.progress)
        elif self._progress:
            title = "indexing" if status.indexing else "learning" if status.learning else None
            self._progress.show(title and f"Foretype: {title}", status.progress)
