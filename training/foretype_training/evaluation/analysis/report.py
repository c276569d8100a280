"""Summarises the trials of `copies` and `mistakes`, for each project and for all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foretype_training.evaluation.statistics import confidence_interval, hits, reciprocal_ranks

ALL = "all"


@dataclass(frozen=True)
class Trial:
    project: str
    file: str
    condition: str
    ranks: dict[str, int]  # of the right answer by each way of ranking; ties count against it, 0 is a miss


@dataclass(frozen=True)
class Summary:
    project: str
    condition: str
    ranking: str
    trials: int
    top1: float
    top1_interval: tuple[float, float] | None  # 95%, from resampling files
    top3: float
    mrr: float


def summarise(trials: Sequence[Trial], pools_conditions: bool) -> Iterator[Summary]:
    """Yields the figures of each group of trials.

    With `pools_conditions`, the conditions are given apart only over all projects.
    """
    projects, conditions = dict.fromkeys(it.project for it in trials), sorted({it.condition for it in trials})
    if pools_conditions:
        groups = [*((project, ALL) for project in projects), *((ALL, it) for it in conditions), (ALL, ALL)]
    else:
        groups = [(project, condition) for project in (*projects, ALL) for condition in conditions]
    for project, condition in dict.fromkeys(groups):
        chosen = [it for it in trials if project in (ALL, it.project) and condition in (ALL, it.condition)]
        files = np.unique([f"{it.project}/{it.file}" for it in chosen], return_inverse=True)[1]
        for ranking in chosen[0].ranks if chosen else ():
            ranks = [it.ranks[ranking] for it in chosen]
            top1, top3, mrr = (
                float(it.mean()) for it in (hits(ranks, 1), hits(ranks, 3), reciprocal_ranks(ranks))
            )
            interval = confidence_interval(hits(ranks, 1), files)
            yield Summary(project, condition, ranking, len(ranks), top1, interval, top3, mrr)


def as_text(rows: Sequence[Summary]) -> Iterator[str]:
    width, heading = max(len(row.ranking) for row in rows), ""
    for row in rows:
        if heading != (heading := f"project: {row.project}; {row.condition}; {row.trials} trials"):
            yield f"{heading}\n  {'':{width}}  Top-1  95% interval   Top-3  MRR@10"
        interval = "{:.3f} to {:.3f}".format(*row.top1_interval) if row.top1_interval else ""
        yield f"  {row.ranking:{width}}  {row.top1:.3f}  {interval:14} {row.top3:.3f}  {row.mrr:.3f}"
