"""Fits the feature weights of `foretype surprise`, so that a hunk's likeliest change is its repair."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from foretype_models.analysis.cloze import ProjectCloze
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.surprise import FEATURE_WEIGHTS, find_alternatives
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_training.evaluation.analysis.mistakes import seed_project
from foretype_training.train.softmax_weights import fit_softmax_weights


class RepairExample(NamedTuple):
    features: Floats  # [every alternative of every token in a hunk, FEATURE_WEIGHTS]
    repair: int  # the row that undoes the mistake


def repair_examples(
    weights: AttentiveWeights, texts: Mapping[str, str], count: int, random: Random
) -> Iterator[RepairExample]:
    """Yields an example for each seeded mistake whose right token is among the alternatives."""
    seeded, known = seed_project(texts, count, random)
    project = ProjectCloze(known)
    for key, (text, mistakes) in seeded.items():
        listing = Listing(text)
        lines = {line for it in mistakes for line in it.hunk}
        found = list(find_alternatives(weights, project, key, listing, lines))
        for mistake in mistakes:
            places = [place for place in found if listing.lines[place.at] in mistake.hunk]
            changes = [(place.at, alternative) for place in places for alternative in place.alternatives]
            if (mistake.at, mistake.right) in changes:
                features = [it.features for it in places]
                yield RepairExample(np.concatenate(features), changes.index((mistake.at, mistake.right)))


def fit_feature_weights(hunks: Sequence[RepairExample]) -> dict[str, float]:
    """Fits a softmax over each hunk's changes."""
    return fit_softmax_weights(hunks, list(FEATURE_WEIGHTS))
