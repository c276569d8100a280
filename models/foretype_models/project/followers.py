"""Counts the tokens that followed the present context elsewhere, by the length of the match."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers

LEVELS = (1, 2, 3, 4, 6, 10)  # context lengths that are counted apart
DEEPEST = LEVELS[-1]
_LEVEL_OF_DEPTH = np.searchsorted(LEVELS, np.arange(DEEPEST + 1), side="right") - 1
_NO_WORD = 1 << 30
_COLUMNS = (*(f"{it} at {level}" for it in ("count", "share") for level in LEVELS), "smoothed")


@dataclass(frozen=True)
class Followers:
    """One table for each way of weighting the same matches."""

    ids: Integers  # sorted, and ended by one that no word has, whose counts are zeros
    counts: Floats  # [ids, tables, levels]: matches of at least each length
    totals: Floats  # [tables, levels]
    smoothed: Floats  # [ids, tables]

    def describe(self, ids: Integers) -> Floats:
        """[ids, tables * columns]: each level's count and share, then the smoothed probability."""
        rows = self.ids.searchsorted(ids)
        rows[self.ids[rows] != ids] = -1
        counts = self.counts[rows]
        smoothed = 1 + np.log(self.smoothed[rows, :, None] + 1e-4) / math.log(1e4)
        columns = np.concatenate([np.log1p(counts) / 3, counts / (self.totals + 0.5), smoothed], 2)
        return columns.reshape(len(ids), -1)


def feature_names(tables: Sequence[str]) -> list[str]:
    """Names for the columns of `Followers.describe`."""
    return [f"{table}: {column}" for table in tables for column in _COLUMNS]


def total_names(tables: Sequence[str]) -> list[str]:
    return [f"{table}: total at {level}" for table in tables for level in LEVELS]


def describe_totals(sizes: list[int], tables: list[Followers]) -> Floats:
    """The logs of some sizes, and then of the number of matches at each level of each table."""
    described: Floats = np.log1p(np.concatenate([sizes, *(table.totals.ravel() for table in tables)])) / 5
    return described


def tally(followers: Integers, depths: Integers, weightings: list[Floats]) -> Followers:
    ids = np.append(np.bincount(followers).astype(bool).nonzero()[0], _NO_WORD)
    row_of = np.empty(ids[-2] + 1 if len(followers) else 0, np.int64)
    row_of[ids[:-1]] = np.arange(len(ids) - 1)
    cells = row_of[followers] * len(LEVELS) + _LEVEL_OF_DEPTH[depths]
    exact = np.array([np.bincount(cells, weights, len(ids) * len(LEVELS)) for weights in weightings])
    counts = (exact.reshape(-1, len(LEVELS)) @ _AT_LEAST).reshape(len(weightings), len(ids), -1)
    totals = np.ones(len(ids)) @ counts
    # Witten-Bell in spirit: a longer match takes over as far as it has evidence.
    left_over = np.ones_like(totals)
    left_over[:, -2::-1] = (1 - 0.7 * totals / (totals + 1))[:, :0:-1].cumprod(1)
    smoothed = counts @ (0.7 * left_over / (totals + 1))[:, :, None]
    return Followers(ids, counts.transpose(1, 0, 2), totals, smoothed[:, :, 0].T)


def match_depths(stream: Integers, positions: Integers, context: Integers, known: int) -> Integers:
    """How far back the stream before each position equals `context`, of which `known` tokens already do.

    The stream starts with an id that no context holds, which stops every match.
    """
    depths = np.full(len(positions), known)
    alive = np.arange(len(positions))
    for back in range(known + 1, min(len(context), DEEPEST) + 1):
        alive = alive[stream[positions[alive] - back] == context[-back]]
        if not len(alive):
            break
        depths[alive] = back
    return depths


_AT_LEAST = np.tril(np.ones((len(LEVELS), len(LEVELS))))
