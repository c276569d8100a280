"""Counts what one editor is offered and what it accepts, by a command that each item runs on accepting."""

from collections.abc import Callable
from itertools import count
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from foretype_models.completion.suggestion import TextEdit
from foretype_server.engine.document import Document
from foretype_server.lsp.connection import Json
from foretype_server.lsp.metrics import Kind, Minute, ServiceMetrics

ACCEPTED = "foretype.accepted"
Command = Callable[[list[Any]], None]

_MOST_OPEN = 32  # an acceptance may come after later offers


class AcceptanceTracker:
    def __init__(self, metrics: ServiceMetrics, add_imports: Command) -> None:
        self._metrics, self._add_imports = metrics, add_imports
        self._numbers = count(1)
        self._open: dict[int, Minute] = {}
        self._latest: dict[Kind, tuple[object, int]] = {}

    def of_list(self, document: Document, word_start: int) -> Json:
        """Returns the command for a list's items. The lists at each letter of one word are one offer."""
        return _command(self._number("list", (id(document), word_start)))

    def of_ghost(self, document: Document, ghost: TextEdit, import_command: Json | None) -> Json:
        """Returns the command for ghost text, which also adds its imports: an item has only one command."""
        line, _ = document.position_at(ghost.start)
        outcome = document.text[document.offset_at(line, 0) : ghost.start] + ghost.text
        number = self._number("ghost", (id(document), line, outcome))
        return _command(number, *(import_command["arguments"] if import_command else ()))

    def accepted(self, arguments: list[Any]) -> None:
        if not arguments or not isinstance(arguments[0], int):
            raise JsonRpcInvalidParams(f"{ACCEPTED} takes the arguments that its item gave")
        if minute := self._open.pop(arguments[0], None):
            minute.accepted += 1
        if arguments[1:]:
            self._add_imports(arguments[1:])

    def _number(self, kind: Kind, identity: object) -> int:
        latest, number = self._latest.get(kind, (None, 0))
        if latest != identity or number not in self._open:
            number = next(self._numbers)
            self._latest[kind], self._open[number] = (identity, number), self._metrics.offered(kind)
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
        return number


def _command(*arguments: object) -> Json:
    return {"title": "Accept", "command": ACCEPTED, "arguments": arguments}
