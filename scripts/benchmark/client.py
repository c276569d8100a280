"""An LSP client that notes when each answer arrived."""

import itertools
import json
import os
import queue
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmark.channels import Channel
from benchmark.plan import PATIENCE, BenchmarkError

Json = dict[str, Any]

_ITEM = {"snippetSupport": True, "insertReplaceSupport": True, "labelDetailsSupport": True}
# As in VS Code. Without this jdtls would work out every item's documentation and imports in advance.
_LAZY = {"properties": ["documentation", "detail", "additionalTextEdits"]}
_CAPABILITIES = {
    "textDocument": {
        "completion": {"completionItem": {**_ITEM, "resolveSupport": _LAZY}, "contextSupport": True},
        "inlineCompletion": {},
    },
    "workspace": {"applyEdit": True, "workspaceFolders": True},
    "window": {"workDoneProgress": True},
}


class Answer(NamedTuple):
    result: Any
    error: str | None
    arrived: float  # by `time.perf_counter`, before the JSON was parsed


class Client:
    def __init__(self, channel: Channel, root: Path) -> None:
        self.root = root
        self.info: Json = {}
        self.has_ghost_text = False
        self.status: Json = {"indexing": True, "learning": False}  # as Foretype last announced it
        self.is_service_ready = False  # as jdtls announces it
        self._channel = channel
        self._numbers = itertools.count(1)
        self._arrivals: queue.SimpleQueue[tuple[int, Answer] | None] = queue.SimpleQueue()
        self._answers: dict[int, Answer] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def initialize(self, options: Json) -> None:
        uri = self.root.as_uri()
        result = self.request(
            "initialize",
            processId=os.getpid(),
            rootUri=uri,
            workspaceFolders=[{"uri": uri, "name": self.root.name}],
            initializationOptions=options,
            capabilities=_CAPABILITIES,
        )
        self.info = result.get("serverInfo") or {}
        self.has_ghost_text = result["capabilities"].get("inlineCompletionProvider") not in (None, False)
        self.notify("initialized")

    def notify(self, method: str, **params: Any) -> None:
        self._send(method=method, params=params)

    def ask(self, method: str, **params: Any) -> int:
        """Returns the number by which to wait for the answer."""
        number = next(self._numbers)
        self._send(id=number, method=method, **({"params": params} if params else {}))
        return number

    def answer(self, number: int) -> Answer:
        while number not in self._answers:
            try:
                arrival = self._arrivals.get(timeout=PATIENCE)
            except queue.Empty:
                raise BenchmarkError(f"the server gave no answer in {PATIENCE} s") from None
            if arrival is None:
                raise BenchmarkError("the server ended")
            self._answers[arrival[0]] = arrival[1]
        return self._answers.pop(number)

    def request(self, method: str, **params: Any) -> Any:
        answer = self.answer(self.ask(method, **params))
        if answer.error is not None:
            raise BenchmarkError(f"{method} failed: {answer.error}")
        return answer.result

    def _send(self, **message: Any) -> None:
        with self._writing:
            self._channel.send(json.dumps({"jsonrpc": "2.0", **message}))

    def _read(self) -> None:
        try:
            for body in self._channel.bodies():
                arrived = time.perf_counter()
                self._take(json.loads(body), arrived)
        finally:
            self._arrivals.put(None)

    def _take(self, message: Json, arrived: float) -> None:
        method = message.get("method")
        if method is None:
            error = message["error"]["message"] if "error" in message else None
            self._arrivals.put((message["id"], Answer(message.get("result"), error, arrived)))
        elif "id" in message:
            self._send(id=message["id"], result=None)
        elif method == "foretype/statusChanged":
            self.status = message["params"]
        elif method == "language/status" and message["params"]["type"] == "ServiceReady":
            self.is_service_ready = True
