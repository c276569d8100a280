"""Outlines an open file at each keystroke, and finds the declaration that holds the cursor."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from foretype_models.languages.java.syntax.chunks import (
    Chunk,
    ChunkReader,
    OutlineEvent,
    after_trivia,
    indentation_at,
    read_chunk,
)
from foretype_models.languages.java.syntax.declarations import Outline
from foretype_models.languages.java.syntax.outline import assemble

_BLANK_TO_LINE_END = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_DECLARATIONS_IN_LEAD = 3


class CursorOutline(NamedTuple):
    outline: Outline
    enclosing: str  # the qualified name of the innermost open type, if there is one
    start: int  # of the declaration that the cursor is in
    lead: int  # of one a little earlier


@dataclass
class _Above:
    text: str = ""
    events: list[OutlineEvent] = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [0])
    open_types: list[str] = field(default_factory=list)


class _Below(NamedTuple):
    text: str
    open_types: list[str]
    events: list[OutlineEvent]
    balanced: bool


class IncrementalOutliner:
    """Outlines one file again and again, reading only the declaration that is being edited."""

    def __init__(self) -> None:
        self._chunks = ChunkReader()
        self._above = _Above()
        self._below: list[_Below] = []
        self._assembled: tuple[list[OutlineEvent], int, Outline, str] = ([], 0, Outline(), "")

    def read(self, text: str, offset: int) -> CursorOutline:
        above, current = self._read_above(text, offset)
        start = above.starts[-1]
        events = above.events + self._read_rest(text, start, offset, current, above.open_types)
        if self._assembled[:2] != (events, len(above.events)):
            cursor = len(above.events)
            outline, enclosing = assemble(events, cursor)
            self._assembled = (events, cursor, outline, "".join(enclosing[cursor : cursor + 1]))
        return CursorOutline(*self._assembled[2:], start, above.starts[-_DECLARATIONS_IN_LEAD - 1 :][0])

    def _read_above(self, text: str, offset: int) -> tuple[_Above, Chunk]:
        known = self._above if text.startswith(self._above.text, 0, offset) else _Above()
        open_types = list(known.open_types)
        events, ends, current = self._chunks.read(text, known.starts[-1], offset, open_types)
        if events:
            known = _Above(text[: ends[-1]], known.events + events, known.starts + ends, open_types)
            if not any(event.damaged for event in events):  # where a damaged one ends depends on what follows
                self._above = known
        return known, current

    def _read_rest(
        self, text: str, start: int, offset: int, current: Chunk, types: list[str]
    ) -> list[OutlineEvent]:
        """Of the places where the current declaration may end, takes the first that balances the braces."""
        readings = []
        for event, end in _endings(text, start, offset, current, types[-1] if types else ""):
            still_open = (
                types[:-1] if event.closes else types if event.opens is None else [*types, event.opens]
            )
            below = self._read_below(text, end, still_open)
            if below.balanced and (types or not event.closes):
                return [event._replace(damaged=False), *below.events]
            readings.append([event._replace(damaged=True), *below.events])
        return readings[-1]

    def _read_below(self, text: str, start: int, types: list[str]) -> _Below:
        for known in self._below:
            if (
                len(known.text) == len(text) - start
                and known.open_types == types
                and text.endswith(known.text)
            ):
                return known
        still_open = list(types)
        events, _, rest = self._chunks.read(text, start, len(text), still_open)
        depth = len(types) + sum((event.opens is not None) - event.closes for event in events)
        balanced = not depth and not still_open and rest.event == OutlineEvent()
        self._below = [_Below(text[start:], types, [*events, rest.event], balanced), *self._below[:2]]
        return self._below[0]


def _endings(
    text: str, start: int, offset: int, current: Chunk, enum: str
) -> Iterator[tuple[OutlineEvent, int]]:
    """What the current declaration declares and where it ends: at the cursor, by braces, by indentation."""
    if not current.open_braces and _BLANK_TO_LINE_END.match(text, offset):
        yield current.event, offset
    whole = read_chunk(text, start, len(text), enum)
    yield whole.event, max(whole.end, offset)
    indentation = indentation_at(text, after_trivia(text, start, offset), start)
    if indentation is not None:
        width = len(indentation)
        level = re.compile(rf"[\r\n](?:[ \t]{{{width}}}\}}[ \t),;]*+|(?=[ \t]{{0,{width}}}+[^\s/{{]))")
        if line := level.search(text, offset):
            yield current.event, line.end()
