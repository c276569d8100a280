"""Confidence intervals and paired comparisons, on plain arrays. Only `compare` needs SciPy.

A rank counts from 1, and 0 is a miss.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

TOPS = (1, 5, 10)
RESAMPLES = 2000
_MAGNITUDES = ((0.147, "negligible"), (0.33, "small"), (0.474, "medium"))  # Romano et al. 2006


@dataclass(frozen=True)
class Comparison:
    units: int
    first: float  # the mean score of a unit
    second: float
    p: float  # of the two-sided Wilcoxon signed-rank test
    delta: float  # Cliff's; above 0 if the first scores higher
    magnitude: str


def hits(ranks: ArrayLike, top: int) -> NDArray[np.float64]:
    return np.asarray((np.asarray(ranks) > 0) & (np.asarray(ranks) <= top), np.float64)


def reciprocal_ranks(ranks: ArrayLike) -> NDArray[np.float64]:
    """One over each rank, and zero beyond the tenth, which no list shows."""
    return np.asarray(hits(ranks, TOPS[-1]) / np.maximum(np.asarray(ranks), 1), np.float64)


def confidence_interval(values: ArrayLike, files: ArrayLike, seed: int = 0) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval of the mean of `values`, or None for fewer than two files.

    `files` labels each value. Whole files are resampled, since the tokens of one are not independent.
    """
    return ratio_interval(values, np.ones(np.shape(values)), files, seed)


def ratio_interval(
    above: ArrayLike, below: ArrayLike, files: ArrayLike, seed: int = 0
) -> tuple[float, float] | None:
    """The bootstrap interval of sum(`above`) / sum(`below`), or None if a resample makes the divisor zero."""
    sums = np.stack([_totals(above, files)[0], _totals(below, files)[0]], 1)  # [files, 2]
    if len(sums) < 2:
        return None
    random = np.random.default_rng(seed)
    drawn = np.array([sums[random.integers(len(sums), size=len(sums))].sum(0) for _ in range(RESAMPLES)])
    if not drawn[:, 1].all():
        return None
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975])
    return float(low), float(high)


def cliffs_delta(first: ArrayLike, second: ArrayLike) -> float:
    """Over all pairs of one value from each: the share that the first wins, less the share that it loses."""
    values, ordered = np.asarray(first), np.sort(second)
    wins = np.searchsorted(ordered, values, "left")
    losses = len(ordered) - np.searchsorted(ordered, values, "right")
    return float((wins - losses).mean() / len(ordered))


def magnitude(delta: float) -> str:
    return next((name for limit, name in _MAGNITUDES if abs(delta) < limit), "large")


def compare(first: ArrayLike, second: ArrayLike) -> Comparison:
    """Tests two models' paired scores for a difference. There must be at least one pair."""
    from scipy.stats import wilcoxon

    ours, theirs = np.asarray(first, np.float64), np.asarray(second, np.float64)
    differences = np.round(ours - theirs, 12)  # so that 2/3 - 1/3 ties with 1 - 2/3
    p = float(wilcoxon(differences).pvalue) if differences.any() else 1.0
    delta = cliffs_delta(ours, theirs)
    return Comparison(len(ours), float(ours.mean()), float(theirs.mean()), p, delta, magnitude(delta))


def compare_sentences(
    first_ranks: ArrayLike, second_ranks: ArrayLike, sentences: ArrayLike
) -> dict[int, Comparison]:
    """White et al.'s comparison, for each k of TOPS. `sentences` labels each token.

    A sentence is the unit, and its score is the share of its tokens that are in the Top-k.
    """
    return {
        top: compare(_means(hits(first_ranks, top), sentences), _means(hits(second_ranks, top), sentences))
        for top in TOPS
    }


def compare_by_length(
    first_ranks: ArrayLike,
    second_ranks: ArrayLike,
    sentences: ArrayLike,
    lengths: ArrayLike,
    wanted: Sequence[int] = (1, 2, 3),
) -> dict[int, dict[int, Comparison]]:
    """The same among the sentences of each wanted length that occurs.

    `lengths` gives, for each token, the length of its sentence without an end mark.
    """
    columns = [np.asarray(column) for column in (first_ranks, second_ranks, sentences)]
    chosen = {length: np.asarray(lengths) == length for length in wanted}
    return {
        length: compare_sentences(*(column[rows] for column in columns))
        for length, rows in chosen.items()
        if rows.any()
    }


def _totals(values: ArrayLike, labels: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    _, groups = np.unique(np.asarray(labels), return_inverse=True)
    return np.bincount(groups, np.asarray(values, np.float64)).astype(np.float64), np.bincount(groups)


def _means(values: ArrayLike, labels: ArrayLike) -> NDArray[np.float64]:
    sums, sizes = _totals(values, labels)
    return sums / sizes
