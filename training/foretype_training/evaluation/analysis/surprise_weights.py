"""Fits the feature weights of `foretype surprise`, so that a hunk's likeliest change is its repair."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from foretype_models.analysis.cloze import Habits
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.surprise import WORTH, contests, with_sequels
from foretype_models.networks.pointer.inference import Weights
from foretype_models.tensors.arrays import Floats
from foretype_training.evaluation.analysis.mistakes import seed_project
from foretype_training.train.softmax_weights import fit_softmax_weights


class RepairExample(NamedTuple):
    signs: Floats  # [every rival of every token in a hunk, WORTH]
    repair: int  # the row that undoes the mistake


def repair_examples(
    weights: Weights, texts: Mapping[str, str], count: int, random: Random
) -> Iterator[RepairExample]:
    """Yields an example for each seeded mistake whose right token is among the alternatives."""
    seeded, known = seed_project(texts, count, random)
    habits = Habits(known)
    for key, (text, mistakes) in seeded.items():
        listing = Listing(text)
        held = list(contests(weights, habits, key, listing, {line for it in mistakes for line in it.hunk}))
        for mistake in mistakes:
            heats = [heat for heat in held if listing.lines[heat.at] in mistake.hunk]
            changes = [(heat.at, rival) for heat in heats for rival in heat.rivals]
            if (mistake.at, mistake.right) in changes:
                signs = np.concatenate([it.signs for it in with_sequels(weights, listing.tokens, heats)])
                yield RepairExample(signs, changes.index((mistake.at, mistake.right)))


def fit_feature_weights(hunks: Sequence[RepairExample]) -> dict[str, float]:
    """Fits a softmax over each hunk's changes."""
    return fit_softmax_weights(hunks, list(WORTH))
