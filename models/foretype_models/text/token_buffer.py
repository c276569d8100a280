"""The tokens of a text that keeps changing. An edit re-lexes only the tokens around it."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from foretype_models.tensors.arrays import Integers, spliced
from foretype_models.text.language import Language
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING, is_word

_LOOKAHEAD = 3  # an edit can join this many tokens before it into one: `1e` `+` and a typed `5`
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Cursor:
    """A place in the code. With no word under it, `start`, `offset` and `end` are equal."""

    start: int
    offset: int
    end: int
    above: int  # tokens[:above] come before the word
    below: int  # tokens[below:] come after it


class TokenBuffer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.text = ""
        self.tokens: list[str] = []
        self.starts: Integers = np.zeros(0, np.int64)
        self.ends: Integers = np.zeros(0, np.int64)

    def copy(self) -> "TokenBuffer":
        other = TokenBuffer(self.language)
        other.text, other.tokens = self.text, list(self.tokens)
        other.starts, other.ends = self.starts.copy(), self.ends.copy()
        return other

    def update(self, text: str) -> None:
        old = self.text
        if text == old:
            return
        head = shared_prefix(old, text)
        shift = len(text) - len(old)
        unchanged_from = len(text) - _shared_suffix(old, text, min(len(old), len(text)) - head)
        first = max(int(self.ends.searchsorted(head)) - _LOOKAHEAD, 0)
        last = len(self.tokens)
        fresh, starts, ends = [], array("q"), array("q")
        for token, start, end in self.language.scan(text, int(self.ends[first - 1]) if first else 0):
            if start >= unchanged_from:
                at = int(self.starts.searchsorted(start - shift))
                if at < last and self.starts[at] == start - shift:
                    last = at
                    break
            fresh.append(token)
            starts.append(start)
            ends.append(end)
        self.tokens[first:last] = fresh
        self.starts = spliced(self.starts, first, last, np.asarray(starts), shift)
        self.ends = spliced(self.ends, first, last, np.asarray(ends), shift)
        self.text = text

    def update_around(self, text: str, offset: int) -> None:
        """Says where the tokens are needed. This buffer has them all."""
        self.update(text)

    def cursor(self, offset: int) -> Cursor | None:
        """None inside a comment or a literal, where nothing is offered."""
        index = int(self.starts.searchsorted(offset))  # tokens[:index] start before the cursor
        gap_start = int(self.ends[index - 1]) if index else 0
        if index and gap_start >= offset:
            token, start = self.tokens[index - 1], int(self.starts[index - 1])
            if is_word(token) or (self.language.is_plain and token.isdigit()):
                return Cursor(start, offset, gap_start, index - 1, index)
            if gap_start > offset and token.isspace():
                return Cursor(offset, offset, offset, index, index)
            if gap_start > offset or token in (NUMBER, "0", "1"):
                return None
            if token in (STRING, CHARACTER) and self.language.is_open(self.text, start, offset):
                return None
        elif self.language.is_open(self.text, gap_start, offset):
            return None
        if index < len(self.tokens) and self.starts[index] == offset and is_word(self.tokens[index]):
            return Cursor(offset, offset, int(self.ends[index]), index, index + 1)
        return Cursor(offset, offset, offset, index, index)


def shared_prefix(old: Sequence[_Item], new: Sequence[_Item]) -> int:
    """Halves the range with slice comparisons, which run in C."""
    low, high = 0, min(len(old), len(new))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if old[low:middle] == new[low:middle] else (low, middle - 1)
    return low


def _shared_suffix(old: str, new: str, most: int) -> int:
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        same = old[len(old) - middle : len(old) - low] == new[len(new) - middle : len(new) - low]
        low, high = (middle, high) if same else (low, middle - 1)
    return low
