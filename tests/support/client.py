"""The benchmarks' LSP client on a real `foretype serve`. In a text, `¦` marks the cursor."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from benchmarks.client import lsp
from benchmarks.client.lsp import PATIENCE, Answer, Json
from benchmarks.client.positions import position_after
from benchmarks.client.process import FORETYPE, ServerProcess, with_state_in
from benchmarks.errors import BenchmarkError
from benchmarks.errors import ResponseError as ResponseError

CURSOR = "¦"
_Found = TypeVar("_Found")

FULL_CAPABILITIES: Json = {
    "textDocument": {
        "completion": {
            "completionItem": {
                "snippetSupport": True,
                "insertReplaceSupport": True,
                "labelDetailsSupport": True,
            }
        }
    },
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "window": {"workDoneProgress": True},
}


def eventually(check: Callable[[], _Found], seconds: float = PATIENCE) -> _Found:
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return found


class Editor(lsp.Client):
    """What the tests add to a client, whatever its channel. Subclasses supply `log` and `close`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def initialize(self, *arguments: Any, **named: Any) -> Self:
        return super().initialize(*arguments, **{"rootUri": None, **named})

    def answer(self, number: int) -> Answer:
        try:
            return super().answer(number)
        except BenchmarkError as error:
            raise error from RuntimeError(self.log())

    def reply(self) -> Json:
        return self.next_answer().message

    def messages(self) -> list[str]:
        self.status()  # whatever was shown before this answer has arrived
        return [it["message"] for it in self.received("window/showMessage")]

    def messages_once_shown(self) -> list[str]:
        """Problems of the workspace are reported a moment after they arise."""
        return eventually(self.messages)

    def open(self, uri: str, text: str) -> Json:
        """Returns the cursor's position, which is the end if the text has no mark."""
        self.open_document(uri, text.replace(CURSOR, ""))
        return position_after(text.partition(CURSOR)[0], self.capabilities["positionEncoding"])

    def items(self, text: str, uri: str = "untitled:Snippet", **context: Any) -> list[Json]:
        return self.items_at(uri, self.open(uri, text), **context)

    def complete(self, text: str, uri: str = "untitled:Snippet") -> list[str]:
        return [item["label"] for item in self.items(text, uri)]

    def ghosts(self, text: str, uri: str = "untitled:Snippet", **context: Any) -> list[Json]:
        return self.answer(self.ask_for_ghost(uri, self.open(uri, text), **context)).message["result"]

    def wait_until_indexed(self) -> None:
        eventually(lambda: not self.status()["indexing"])

    def wait_until_loaded(self) -> Json:
        """Returns the pretrained model's status."""
        eventually(lambda: not self.status()["loading"])
        return self.status()["model"]

    def wait_until_idle(self) -> None:
        eventually(lambda: not any(map(self.status().get, ("indexing", "learning"))))


class Client(Editor):
    """Runs a server, which keeps its state in `state` or else in this process's FORETYPE_STATE_DIR."""

    def __init__(
        self,
        state: Path | None = None,
        command: Sequence[str] = FORETYPE,
        transport: str = "--stdio",
        cwd: Path | None = None,
    ) -> None:
        environment = with_state_in(state) if state else dict(os.environ)
        server = ServerProcess([*command, "serve", transport], environment, cwd)
        self.process, self.log = server.process, server.log
        super().__init__(server.pipes)

    def write_unframed(self, data: bytes) -> None:
        with self._writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def close(self) -> None:
        """Ends the server as an editor's death does, by closing its input."""
        try:
            self.process.stdin.close()
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
