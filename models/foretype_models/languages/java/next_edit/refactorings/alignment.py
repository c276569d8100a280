"""Finds where a stretch of a file's earlier text stands in its present one."""

from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from foretype_models.text.pieces import UNIT

_MOST_UNITS = 2000  # in a changed stretch that is compared word by word, which takes quadratic time

_Run = tuple[int, int, int]  # an offset in each text, and a length


class Alignment:
    def __init__(self, old: str, new: str) -> None:
        self._runs: list[_Run] = [(0, 0, 0)]
        for start, moved, length in [(0, 0, len(old))] if old == new else _kept_lines(old, new):
            last = self._runs[-1]
            if (start, moved) == (last[0] + last[2], last[1] + last[2]):
                self._runs[-1] = last[0], last[1], last[2] + length
            else:
                self._runs.append((start, moved, length))

    def shift(self, start: int, end: int) -> int | None:
        """How far a stretch of the old text has moved. None if anything in it has changed."""
        first, moved, length = self._runs[bisect_right(self._runs, start, key=lambda it: it[0]) - 1]
        return moved - first if end <= first + length else None


def _kept_lines(old: str, new: str) -> Iterator[_Run]:
    olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
    old_at, new_at = _offsets(olds), _offsets(news)
    for kind, first, last, new_first, new_last in SequenceMatcher(None, olds, news).get_opcodes():
        if kind == "equal":
            yield old_at[first], new_at[new_first], old_at[last] - old_at[first]
        elif kind == "replace":
            step, new_step = (
                (1, 1) if last - first == new_last - new_first else (last - first, new_last - new_first)
            )
            for one, other in zip(
                range(first, last, step), range(new_first, new_last, new_step), strict=True
            ):
                sides = old[old_at[one] : old_at[one + step]], new[new_at[other] : new_at[other + new_step]]
                yield from ((old_at[one] + a, new_at[other] + b, size) for a, b, size in _kept_units(*sides))


def _kept_units(old: str, new: str) -> Iterator[_Run]:
    olds, news = UNIT.findall(old), UNIT.findall(new)
    old_at, new_at = _offsets(olds), _offsets(news)
    if len(olds) + len(news) <= _MOST_UNITS:
        for a, b, size in SequenceMatcher(None, olds, news, autojunk=False).get_matching_blocks()[:-1]:
            yield old_at[a], new_at[b], old_at[a + size] - old_at[a]


def _offsets(pieces: list[str]) -> list[int]:
    return [0, *accumulate(map(len, pieces))]
