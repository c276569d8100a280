"""Lays documents out for truncated backpropagation: each lane reads one after another, chunk by chunk."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from foretype_models.arrays import Flags, Integers
from foretype_models.network.checkpoint import MATCH_DEPTH

HISTORY = MATCH_DEPTH + 1


@dataclass(frozen=True)
class Chunk:
    """Token ids, where 0 is both the start of a document and padding."""

    tokens: Integers  # [lanes, HISTORY + length]: the tokens just before the targets, then the targets
    fresh: Flags  # [lanes]: a new document starts here
    taught: Flags  # [lanes, length]: the targets that count towards the loss


class Lanes:
    """Every chunk is a function of its step alone, so that a run can resume anywhere."""

    def __init__(
        self,
        tokens: Integers,
        spans: Iterable[tuple[int, int]],
        lanes: int,
        length: int,
        taught: Flags | None = None,
    ) -> None:
        """Tokens that are not `taught` are read only as context."""
        self._tokens, self._length, self._taught = tokens, length, taught
        plans: list[list[tuple[int, int, int]]] = [[] for _ in range(lanes)]
        shortest = [(0, lane) for lane in range(lanes)]
        for start, end in spans:
            lane = shortest[0][1]
            plans[lane] += [(start, at, end) for at in range(start, end, length)]
            heapq.heapreplace(shortest, (len(plans[lane]), lane))
        self._plan = np.zeros((max(map(len, plans)), lanes, 3), np.int64)
        for lane, plan in enumerate(plans):
            self._plan[: len(plan), lane] = np.array(plan, np.int64).reshape(-1, 3)

    def __len__(self) -> int:
        return len(self._plan)

    def __getitem__(self, step: int) -> Chunk:
        start, at, end = self._plan[step].T[:, :, None]
        index = at + np.arange(-HISTORY, self._length)
        inside = (index >= start) & (index < end)
        index *= inside
        taught = inside if self._taught is None else inside & self._taught[index]
        return Chunk(
            (self._tokens[index] * inside).astype(np.int64), (at == start)[:, 0], taught[:, HISTORY:]
        )
