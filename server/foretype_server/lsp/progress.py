"""One work-done progress bar at a time, for whatever the workspace is busy with."""

import uuid
from concurrent.futures import Future
from functools import partial

from lsprotocol.types import PROGRESS, WINDOW_WORK_DONE_PROGRESS_CREATE

from foretype_server.lsp.connection import Connection, Json


class ProgressBar:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._title: str | None = None
        self._token = ""
        self._percentage = 0
        self._has_begun = False  # nothing may be sent under a token until the editor has accepted it

    def show(self, title: str | None, share: float | None) -> None:
        """Shows or updates the bar. A title of None ends it."""
        if title != self._title:
            self._replace_bar(title)
        percentage = min(int(100 * (share or 0)), 100)
        if percentage > self._percentage:
            self._percentage = percentage
            self._send({"kind": "report", "percentage": percentage})

    def _replace_bar(self, title: str | None) -> None:
        self._send({"kind": "end"})
        self._title, self._token, self._percentage, self._has_begun = title, str(uuid.uuid4()), 0, False
        if title:
            reply = self._connection.ask(WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": self._token})
            reply.add_done_callback(partial(self._begin, self._token, title))

    def _begin(self, token: str, title: str, reply: Future[object]) -> None:
        if reply.exception():
            return
        begin = {"kind": "begin", "title": title, "percentage": self._percentage}
        self._connection.notify(PROGRESS, {"token": token, "value": begin})
        if token == self._token:
            self._has_begun = True
        else:  # the work is over already, and an editor keeps a token until it ends
            self._connection.notify(PROGRESS, {"token": token, "value": {"kind": "end"}})

    def _send(self, value: Json) -> None:
        if self._has_begun:
            self._connection.notify(PROGRESS, {"token": self._token, "value": value})
