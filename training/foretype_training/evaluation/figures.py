"""Turns each token's outcome into the means and intervals of the JSON report."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype_training.evaluation import statistics
from foretype_training.evaluation.scoring import Outcomes

Figures = dict[str, Any]
ACCURACIES = (*(f"top{top}" for top in statistics.TOPS), "mrr")
GROUPS = ("all", "names")


def summarise(outcomes: Outcomes) -> Figures:
    return {group: _summary(outcomes, rows) for group, rows in _groups(outcomes).items()}


def contrast(first: Outcomes, second: Outcomes, same_vocabulary: bool) -> Figures:
    """Compares two models on the same tokens. A difference is the first's figure less the second's."""
    paired = first.ranks, second.ranks, first.sentences
    by_length = statistics.compare_by_length(*paired, first.lengths)
    return {
        "same_vocabulary": same_vocabulary,
        **{
            group: _difference(first, second, rows, same_vocabulary) for group, rows in _groups(first).items()
        },
        "sentences": _by_top(statistics.compare_sentences(*paired)),
        "by_length": {str(length): _by_top(tops) for length, tops in by_length.items()},
    }


def _groups(outcomes: Outcomes) -> dict[str, NDArray[np.intp]]:
    return dict(zip(GROUPS, (np.arange(len(outcomes.ranks)), np.flatnonzero(outcomes.named)), strict=True))


def _columns(outcomes: Outcomes, rows: NDArray[np.intp]) -> dict[str, NDArray[np.float64]]:
    ranks = np.array(outcomes.ranks)[rows]
    scores = [*(statistics.hits(ranks, top) for top in statistics.TOPS), statistics.reciprocal_ranks(ranks)]
    return {**dict(zip(ACCURACIES, scores, strict=True)), "bits_per_token": np.array(outcomes.bits)[rows]}


def _means(columns: dict[str, NDArray[np.float64]], files: NDArray[np.str_]) -> Figures:
    """Each column's mean and confidence interval, which are None where it has no values."""
    means, intervals = {}, {}
    for name, values in columns.items():
        kept = ~np.isnan(values)
        means[name] = float(values[kept].mean()) if kept.any() else None
        intervals[name] = statistics.confidence_interval(values[kept], files[kept]) if kept.any() else None
    return {**means, "intervals": intervals}


def _summary(outcomes: Outcomes, rows: NDArray[np.intp]) -> Figures:
    columns = _columns(outcomes, rows)
    figures = _means(columns, np.array(outcomes.files)[rows])
    intervals = figures.pop("intervals")
    bits, bounds = figures["bits_per_token"], intervals["bits_per_token"]
    return {
        **figures,
        "perplexity": None if bits is None else _perplexity(bits),
        "tokens": len(rows),
        "outside_vocabulary": int(np.isnan(columns["bits_per_token"]).sum()),
        "intervals": {**intervals, "perplexity": bounds and tuple(map(_perplexity, bounds))},
    }


def _perplexity(bits: float) -> float:
    return math.exp2(min(bits, 1023))  # the most that a float holds


def _difference(first: Outcomes, second: Outcomes, rows: NDArray[np.intp], with_bits: bool) -> Figures:
    ours, theirs, files = _columns(first, rows), _columns(second, rows), np.array(first.files)[rows]
    differences = {name: ours[name] - theirs[name] for name in ours if with_bits or name in ACCURACIES}
    saved, misses = differences["top1"], 1 - theirs["top1"]
    figures = _means(differences, files)
    intervals = figures.pop("intervals")
    return {
        **figures,
        "fewer_top1_misses": float(saved.sum() / misses.sum()) if misses.any() else None,
        "intervals": {**intervals, "fewer_top1_misses": statistics.ratio_interval(saved, misses, files)},
    }


def _by_top(tops: dict[int, statistics.Comparison]) -> Figures:
    return {f"top{top}": asdict(comparison) for top, comparison in tops.items()}
