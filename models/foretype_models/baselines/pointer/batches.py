"""Cuts documents into batches for truncated backpropagation. Each row reads one document after another."""

import heapq
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from foretype_models.baselines.pointer.checkpoint import MATCH_DEPTH
from foretype_models.tensors.arrays import Flags, Integers

HISTORY = MATCH_DEPTH + 1


@dataclass(frozen=True)
class Batch:
    """One step's token ids, where 0 is both the start of a document and padding."""

    tokens: Integers  # [rows, HISTORY + length]: the tokens just before the targets, then the targets
    fresh: Flags  # [rows]: a new document starts here
    loss_mask: Flags  # [rows, length]: the targets that count towards the loss


class Tokens(Protocol):
    """Token ids, in memory or on disk."""

    def __getitem__(self, span: slice, /) -> Integers: ...


class BatchStream:
    """The batch of each step. It depends on the step alone, so that a run can resume anywhere."""

    def __init__(
        self,
        tokens: Tokens,
        spans: Iterable[tuple[int, int]],
        rows: int,
        length: int,
        loss_mask: Flags | None = None,
    ) -> None:
        """Tokens that are not in the `loss_mask` are read only as context."""
        self._tokens, self._length, self._loss_mask = tokens, length, loss_mask
        # For each row, its documents: the step at which each begins, its start and its end.
        self._plans = [(array("q"), array("q"), array("q")) for _ in range(rows)]
        shortest = [(0, row) for row in range(rows)]
        for start, end in spans:
            steps, row = shortest[0]
            for column, value in zip(self._plans[row], (steps, start, end), strict=True):
                column.append(value)
            heapq.heapreplace(shortest, (steps + len(range(start, end, length)), row))
        self._steps = max(shortest)[0]

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, step: int) -> Batch:
        step = range(self._steps)[step]
        tokens = np.zeros((len(self._plans), HISTORY + self._length), np.int64)
        fresh, loss_mask = np.ones(len(tokens), bool), np.zeros(tokens.shape, bool)
        for row, (first_steps, starts, ends) in enumerate(self._plans):
            if not starts:
                continue
            document = bisect_right(first_steps, step) - 1
            start, end = starts[document], ends[document]
            at = start + (step - first_steps[document]) * self._length
            if at < end:
                span = slice(max(at - HISTORY, start), min(at + self._length, end))
                columns = slice(span.start - at + HISTORY, span.stop - at + HISTORY)
                tokens[row, columns], fresh[row] = self._tokens[span], at == start
                loss_mask[row, columns] = True if self._loss_mask is None else self._loss_mask[span]
        return Batch(tokens, fresh, loss_mask[:, HISTORY:])
