"""Reads a file of a plain language as statements, so that rules fit it as they fit code with semicolons."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from foretype_models.completion.next_edit.source import Source
from foretype_models.text.brackets import Brackets, positions_of
from foretype_models.text.tokens import BLANK, LINE_BREAK, STRAY

_GOES_ON_AFTER, _GOES_ON_BEFORE = frozenset("([{,;"), frozenset(")].")
_STRUCTURE = frozenset("()[]{},;")
_QUOTED = re.compile(r"""(?<!\\)(["'`])(?:\\.|(?!\1)[^\\\r\n])*+\1""")


class _Tokens(NamedTuple):
    spellings: list[str]
    structure: list[str]  # the same, but `;` ends each statement, and what is quoted has no brackets
    starts: list[int]
    ends: list[int]


class PlainSource(Source):
    """Blanks are no tokens here. A line that ends a statement ends with a LINE_BREAK of no width."""

    @cached_property
    def starts(self) -> list[int]:
        return self._read.starts

    @cached_property
    def ends(self) -> list[int]:
        return self._read.ends

    @cached_property
    def code(self) -> Brackets:
        return Brackets(self._read.structure)

    def spelling(self, at: int) -> str:
        return self._read.spellings[at] if 0 <= at < len(self) else ""

    def positions_of(self, token: str) -> Iterator[int]:
        return positions_of(token, self._read.spellings)

    def count(self, token: str) -> int:
        return self._read.spellings.count(token)

    @cached_property
    def _read(self) -> _Tokens:
        found, buffer, is_broken, quoted_to = _Tokens([], [], [], []), self.buffer, False, 0

        def add(spelling: str, structure: str, start: int, end: int) -> None:
            found.spellings.append(spelling)
            found.structure.append(structure)
            found.starts.append(start)
            found.ends.append(end)

        def end_line() -> None:
            if is_broken and found.ends and found.structure[-1] not in _GOES_ON_AFTER:
                add(LINE_BREAK, ";", found.ends[-1], found.ends[-1])

        for token, start, end in zip(
            buffer.tokens, buffer.starts.tolist(), buffer.ends.tolist(), strict=True
        ):
            if token in (BLANK, LINE_BREAK):
                is_broken = is_broken or token == LINE_BREAK
                continue
            if is_broken and token not in _GOES_ON_BEFORE:
                end_line()
            if token in "\"'`" and start >= quoted_to and (quoted := _QUOTED.match(self.text, start)):
                quoted_to = quoted.end()
            add(token, STRAY if start < quoted_to and token in _STRUCTURE else token, start, end)
            is_broken = False
        end_line()
        return found
