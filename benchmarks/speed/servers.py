"""Starts the servers that are timed, and follows the status that Foretype announces."""

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.channels import Channel
from benchmarks.client.lsp import Client, Json
from benchmarks.client.meter import Meter
from benchmarks.client.process import FORETYPE, ServerProcess, with_state_in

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


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    options: Json = field(default_factory=dict)


class Editor(Client):
    """An initialized client with one workspace folder and VS Code's capabilities."""

    def __init__(self, channel: Channel, root: Path, options: Json) -> None:
        super().__init__(channel)
        self.root = root
        self.initialize([root], options, _CAPABILITIES)
        self.has_ghost_text = self.capabilities.get("inlineCompletionProvider") not in (None, False)

    def announced_status(self) -> Json:
        """Foretype's status as it last announced it, which costs the server nothing."""
        return (self.received("foretype/statusChanged") or [{"indexing": True, "learning": False}])[-1]


class Server(NamedTuple):
    client: Editor
    meter: Meter
    launched: float  # by `time.perf_counter`


def foretype(state: Path, *arguments: str, learn: bool = True, model: str = "off") -> Launch:
    # An installation has its bytecode, so a checkout must be allowed to keep its own.
    environment = {**with_state_in(state), "PYTHONDONTWRITEBYTECODE": "", "FORETYPE_MODEL": model}
    return Launch([*FORETYPE, "serve", *arguments], environment, {"learn": learn})


def floor() -> Launch:
    return Launch([sys.executable, str(Path(__file__).with_name("empty_server.py"))], os.environ)


@contextmanager
def serving(launch: Launch, root: Path) -> Iterator[Server]:
    launched = time.perf_counter()
    with ServerProcess(launch.command, launch.environment) as server:
        yield Server(Editor(server.pipes, root, launch.options), server.meter, launched)


def wait_until_done(client: Editor, meter: Meter, seconds: float, *works: str) -> None:
    """Waits until these fields of Foretype's status are false. It asks only once they are announced so."""

    def is_done() -> bool:
        return not any(map(client.announced_status().get, works)) and not any(map(client.status().get, works))

    meter.wait_for(f"the end of {' and '.join(works)}", is_done, seconds)
