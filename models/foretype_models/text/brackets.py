"""Counts open brackets along a run of tokens, where a short look costs less than pairing them in `Code`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

ROOT = -1
"""Stands for the bracket around everything."""


def depths(tokens: Iterable[str], pairs: str = "()[]{}") -> Iterator[tuple[str, int]]:
    """Each token, and how many brackets are open after it. To go backwards, swap each of the `pairs`."""
    steps, depth = _steps(pairs), 0
    for token in tokens:
        depth += steps.get(token, 0)
        yield token, depth


@cache
def _steps(pairs: str) -> dict[str, int]:
    return dict.fromkeys(pairs[::2], 1) | dict.fromkeys(pairs[1::2], -1)


def positions_of(token: str, tokens: list[str]) -> Iterator[int]:
    at = -1
    with suppress(ValueError):
        while True:
            yield (at := tokens.index(token, at + 1))
