"""What followed the present context before, counted by how many of its tokens matched."""

from dataclasses import dataclass

import numpy as np

from foretype_models.arrays import Floats, Integers

LEVELS = (1, 2, 3, 4, 6, 10)  # context lengths that are counted apart
DEEPEST = LEVELS[-1]
_LEVEL_OF_DEPTH = np.searchsorted(LEVELS, np.arange(DEEPEST + 1), side="right") - 1
COLUMNS = 2 * len(LEVELS) + 1


@dataclass(frozen=True)
class Followers:
    ids: Integers  # sorted
    counts: Floats  # [ids + 1, levels]: matches of at least each length; the last row is zeros
    totals: Floats  # [levels]
    smoothed: Floats  # [ids + 1]

    def describe(self, ids: Integers) -> Floats:
        """[ids, COLUMNS]: each level's count and share, then the smoothed probability."""
        rows = self.ids.searchsorted(ids)
        rows[np.append(self.ids, -2)[rows] != ids] = len(self.ids)
        counts = self.counts[rows]
        smoothed = 1 + np.log(self.smoothed[rows, None] + 1e-4) / np.log(1e4)
        return np.hstack([np.log1p(counts) / 3, counts / (self.totals + 0.5), smoothed])


def tally(followers: Integers, depths: Integers, weightings: list[Floats]) -> list[Followers]:
    """One table for each way of weighting the same matches."""
    ids, rows = np.unique(followers, return_inverse=True)
    cells = rows * len(LEVELS) + _LEVEL_OF_DEPTH[depths]
    tables = []
    for weights in weightings:
        exact = np.bincount(cells, weights, (len(ids) + 1) * len(LEVELS)).reshape(-1, len(LEVELS))
        counts = exact @ _AT_LEAST
        totals = counts.sum(0)
        # Witten-Bell in spirit: a longer match takes over as far as it has evidence.
        trust = totals / (totals + 1)
        left_over = np.append(np.cumprod(1 - 0.7 * trust[:0:-1])[::-1], 1)
        tables.append(Followers(ids, counts, totals, counts @ (0.7 * left_over / (totals + 1))))
    return tables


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
