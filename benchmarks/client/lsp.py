"""An LSP client: JSON-RPC over a channel, and the messages that an editor sends."""

import itertools
import json
import os
import queue
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.client.channels import Channel
from benchmarks.client.positions import Position
from benchmarks.errors import BenchmarkError, ResponseError

Json = dict[str, Any]

PATIENCE = 180  # seconds to wait for one answer, or for a server to start
LANGUAGE_IDS = {
    **{suffix: suffix for suffix in ("java", "xml", "html", "sql", "properties", "yaml", "json", "toml")},
    **{"kt": "kotlin", "kts": "kotlin", "gradle": "groovy", "yml": "yaml", "md": "markdown"},
    **{"py": "python", "js": "javascript", "ts": "typescript"},
}


class Answer(NamedTuple):
    message: Json
    arrived: float  # by `time.perf_counter`, before the JSON was parsed

    @property
    def failed(self) -> bool:
        return "error" in self.message

    @property
    def items(self) -> list[Json]:
        """The items of a list or of ghost text, in the order in which an editor shows them."""
        result = self.message.get("result")
        items = result["items"] if isinstance(result, dict) else result or []
        return sorted(items, key=lambda item: item.get("sortText") or item.get("label", ""))


class Client:
    """Answers every request of the server's with null, and keeps what the server has sent."""

    def __init__(self, channel: Channel) -> None:
        self.info: Json = {}  # the server's name and version
        self.capabilities: Json = {}  # the server's
        self._channel = channel
        self._numbers = itertools.count(1)  # of requests, and of the documents' versions
        self._answers: queue.SimpleQueue[Answer | None] = queue.SimpleQueue()
        self._received: dict[str, list[Json]] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def write(self, body: bytes) -> None:
        with self._writing:
            self._channel.send(body)

    def send(self, **message: Any) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def ask(self, method: str, **params: Any) -> int:
        """Sends a request without waiting, and returns its id."""
        number = next(self._numbers)
        self.send(id=number, method=method, **({"params": params} if params else {}))
        return number

    def next_answer(self) -> Answer:
        try:
            answer = self._answers.get(timeout=PATIENCE)
        except queue.Empty:
            raise BenchmarkError(f"the server gave no answer in {PATIENCE} s") from None
        if answer is None:
            self._answers.put(None)  # for the next caller
            raise BenchmarkError("the server ended")
        return answer

    def answer(self, number: int) -> Answer:
        """The answer to the only open request. Raises if that is an error."""
        answer = self.next_answer()
        if answer.failed:
            raise ResponseError(answer.message["error"])
        if answer.message["id"] != number:
            raise BenchmarkError(f"the server answered what was not asked: {answer.message}")
        return answer

    def request(self, method: str, **params: Any) -> Any:
        return self.answer(self.ask(method, **params)).message["result"]

    def received(self, method: str) -> list[Json]:
        """The params of the server's notifications and requests so far."""
        return list(self._received.get(method, ()))

    def initialize(
        self, folders: Sequence[Path] = (), options: Any = None, capabilities: Json | None = None, **more: Any
    ) -> Self:
        params = {
            "processId": os.getpid(),
            "rootUri": folders[0].as_uri() if folders else None,
            "workspaceFolders": [{"uri": it.as_uri(), "name": it.name} for it in folders] or None,
            "initializationOptions": options,
            "capabilities": capabilities or {},
        }
        result = self.request("initialize", **{**params, **more})
        self.info, self.capabilities = result.get("serverInfo") or {}, result["capabilities"]
        self.notify("initialized")
        return self

    def open_document(self, uri: str, text: str) -> None:
        language = LANGUAGE_IDS.get(uri.rpartition(".")[2], "java")
        document = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def change(self, uri: str, text: str, start: Position | None = None, end: Position | None = None) -> None:
        """Replaces the whole text, inserts at `start`, or replaces from `start` to `end`."""
        change = {"text": text, **({"range": {"start": start, "end": end or start}} if start else {})}
        document = {"uri": uri, "version": next(self._numbers)}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def save(self, uri: str) -> None:
        self.notify("textDocument/didSave", textDocument={"uri": uri})

    def close_document(self, uri: str) -> None:
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def configure(self, **settings: Any) -> None:
        self.notify("workspace/didChangeConfiguration", settings={"foretype": settings})

    def ask_for_list(self, uri: str, position: Position, **context: Any) -> int:
        where = {"textDocument": {"uri": uri}, "position": position}
        return self.ask("textDocument/completion", **where, context={"triggerKind": 1, **context})

    def ask_for_ghost(self, uri: str, position: Position, **context: Any) -> int:
        where = {"textDocument": {"uri": uri}, "position": position}
        return self.ask("textDocument/inlineCompletion", **where, context={"triggerKind": 2, **context})

    def items_at(self, uri: str, position: Position, **context: Any) -> list[Json]:
        return self.answer(self.ask_for_list(uri, position, **context)).items

    def ghosts_at(self, uri: str, position: Position, **context: Any) -> list[Json]:
        return self.answer(self.ask_for_ghost(uri, position, **context)).items

    def status(self) -> Json:
        status: Json = self.request("foretype/status")
        return status

    def _read(self) -> None:
        try:
            for body in self._channel.bodies():
                arrived, message = time.perf_counter(), json.loads(body)
                if "method" not in message:
                    self._answers.put(Answer(message, arrived))
                    continue
                self._received.setdefault(message["method"], []).append(message.get("params"))
                if "id" in message:
                    self.send(id=message["id"], result=None)
        finally:
            self._answers.put(None)
