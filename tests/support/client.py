"""A small LSP client that runs a real `foretype serve`. In a text, `¦` marks the cursor."""

import itertools
import json
import os
import queue
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

CURSOR = "¦"
FORETYPE = (sys.executable, "-m", "foretype_server")
PATIENCE = 180  # seconds; only a failing test waits this long
Json = dict[str, Any]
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


class ResponseError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


def eventually(check: Callable[[], _Found], seconds: float = PATIENCE) -> _Found:
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return found


def position_after(text: str, encoding: str = "utf-16") -> Json:
    lines = re.split(r"\r\n|\r|\n", text)
    codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[encoding]
    return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // unit}


class Client:
    """The server keeps its state in `state`, or else in this process's FORETYPE_STATE_DIR."""

    def __init__(self, state: Path | None = None, command: Sequence[str] = FORETYPE) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "serve", "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**os.environ, "FORETYPE_STATE_DIR": str(state or os.environ["FORETYPE_STATE_DIR"])},
        )
        self.capabilities: Json = {}  # the server's
        self._received: list[Json] = []
        self._replies: queue.Queue[Json | None] = queue.Queue()
        self._writing = threading.Lock()
        self._numbers = itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def initialize(
        self, folders: Sequence[Path] = (), options: Any = None, capabilities: Json | None = None, **more: Any
    ) -> Self:
        params = {
            "processId": os.getpid(),
            "rootUri": None,
            "workspaceFolders": [{"uri": it.as_uri(), "name": it.name} for it in folders] or None,
            "initializationOptions": options,
            "capabilities": capabilities or {},
        }
        self.capabilities = self.request("initialize", **{**params, **more})["capabilities"]
        self.notify("initialized")
        return self

    def write(self, body: bytes) -> None:
        self.write_unframed(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def write_unframed(self, data: bytes) -> None:
        with self._writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def send(self, **message: Any) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def reply(self) -> Json:
        message = self._replies.get(timeout=PATIENCE)
        assert message, f"the server exited:\n{self.log()}"
        return message

    def request(self, method: str, **params: Any) -> Any:
        self.send(id=next(self._numbers), method=method, **({"params": params} if params else {}))
        message = self.reply()
        if "error" in message:
            raise ResponseError(message["error"]) from RuntimeError(self.log())
        return message["result"]

    def received(self, method: str) -> list[Json]:
        """The params of the server's notifications and requests so far."""
        return [it["params"] for it in list(self._received) if it["method"] == method]

    def messages(self) -> list[str]:
        self.status()  # whatever was shown before this answer has arrived
        return [it["message"] for it in self.received("window/showMessage")]

    def messages_once_shown(self) -> list[str]:
        """Problems of the workspace are reported a moment after they arise."""
        return eventually(self.messages)

    def log(self) -> str:
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace")

    def open(self, uri: str, text: str) -> Json:
        """Returns the cursor's position, which is the end if the text has no mark."""
        document = {"uri": uri, "languageId": "java", "version": 0, "text": text.replace(CURSOR, "")}
        self.notify("textDocument/didOpen", textDocument=document)
        return position_after(text.partition(CURSOR)[0], self.capabilities["positionEncoding"])

    def change(self, uri: str, text: str, start: Json | None = None, end: Json | None = None) -> None:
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

    def items_at(self, uri: str, position: Json, **context: Any) -> list[Json]:
        where = {"textDocument": {"uri": uri}, "position": position}
        result = self.request("textDocument/completion", **where, context={"triggerKind": 1, **context})
        return sorted(result["items"], key=lambda item: item["sortText"])

    def items(self, text: str, uri: str = "untitled:Snippet", **context: Any) -> list[Json]:
        return self.items_at(uri, self.open(uri, text), **context)

    def complete(self, text: str, uri: str = "untitled:Snippet") -> list[str]:
        return [item["label"] for item in self.items(text, uri)]

    def ghosts(self, text: str, uri: str = "untitled:Snippet", **context: Any) -> list[Json]:
        where = {"textDocument": {"uri": uri}, "position": self.open(uri, text)}
        return self.request("textDocument/inlineCompletion", **where, context={"triggerKind": 2, **context})

    def status(self) -> Json:
        return self.request("foretype/status")

    def wait_until_indexed(self) -> None:
        eventually(lambda: not self.status()["indexing"])

    def wait_until_idle(self) -> None:
        eventually(lambda: not any(map(self.status().get, ("indexing", "learning"))))

    def close(self) -> None:
        """Ends the server as an editor's death does, by closing its input."""
        try:
            self.process.stdin.close()
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def _read(self) -> None:
        length = 0
        for header in self.process.stdout:
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                message = json.loads(self.process.stdout.read(length))
                if "method" not in message:
                    self._replies.put(message)
                    continue
                self._received.append(message)
                if "id" in message and not self.process.stdin.closed:
                    self.send(id=message["id"], result=None)
        self._replies.put(None)
