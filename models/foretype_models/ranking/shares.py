"""Each expert's share in a candidate's probability: an estimate of its Shapley value.

Let the experts join one by one, in random orders. An expert's part is the mean change in the probability as
it joins. An absent expert proposes nothing and its numbers are zero, so the parts add up to the probability.
The mixer is not fitted again for this: a share explains one answer, not what a model without it would lose.
"""

from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np

from foretype_models.ranking.features import CandidateFeatures
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats

_ORDERS = 24


def shapley_values(mixer: Mixer, features: CandidateFeatures) -> Floats:
    """[words, experts]. A part is negative where the expert speaks against the word."""
    size, random = len(mixer.layout.experts), Random(0)
    orders = [random.sample(range(size), size) for _ in range(_ORDERS // 2)]
    probabilities = cache(partial(_probabilities_with, mixer, features))
    parts = np.zeros((len(features.words), size), np.float32)
    for order in (*orders, *map(reversed, orders)):
        present = 0
        for expert in order:
            parts[:, expert] += (probabilities(present | 1 << expert) - probabilities(present)) / _ORDERS
            present |= 1 << expert
    return parts


def _probabilities_with(mixer: Mixer, features: CandidateFeatures, present: int) -> Floats:
    """`present` has a bit for each expert that takes part."""
    probabilities = np.zeros(len(features.words), np.float32)
    rows = np.flatnonzero(features.proposers & present)
    if not len(rows):
        return probabilities
    columns, context = features.columns[rows], features.context.copy()
    for number, expert in enumerate(mixer.layout.expert_names):
        if not present >> number & 1:
            columns[:, mixer.layout.columns_of[expert]] = 0
            context[mixer.layout.context_columns_of[expert]] = 0
    kinds, match_scores = features.kinds[rows], features.match_scores[rows]
    reduced = replace(features, columns=columns, context=context, kinds=kinds, match_scores=match_scores)
    probabilities[rows] = mixer.probabilities(reduced)
    return probabilities
