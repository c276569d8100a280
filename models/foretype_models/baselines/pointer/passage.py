"""Scores a finished file: each token given those before it, and the tokens that follow a change."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from foretype_models.baselines.pointer.batched import BATCH_SIZE, run
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.session import StateCache
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.lstm import State, anchor_of
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import FIXED_INDEX, NAME_CLASS, START

SEQUEL = 8  # tokens after a change that are read to see whether they suit it
_STRETCH = 48  # a change is read after one to two of these, which lets a file be read as a batch


def distributions(
    weights: PointerWeights, tokens: list[str], places: Sequence[int]
) -> Iterator[TokenDistribution]:
    """For the token at each place, just as completion would see it. `places` ascend."""
    cache = StateCache(weights)
    for anchor, group in groupby(places, anchor_of):
        shared = list(group)
        cache.read(tokens[anchor : shared[-1]], anchor == 0)  # in one go, so that the rest is cached
        for at in shared:
            cache.read(tokens[anchor:at], anchor == 0)
            yield cache.distribution()


def likely_names(distribution: TokenDistribution, count: int) -> list[str]:
    """The best `count` to copy, and as many to generate."""
    copied = sorted(distribution.copied, key=distribution.copied.__getitem__, reverse=True)[:count]
    return [*copied, *distribution.weights.lexicon.best(distribution.generated, "", count)]


def sequel_fits(weights: PointerWeights, tokens: list[str], changes: Sequence[tuple[int, str]]) -> Floats:
    """With each token put at its place, the log-probability of the classes of the next few."""
    fits = np.zeros(len(changes), np.float32)
    for first in range(0, len(changes), 4 * BATCH_SIZE):
        batch = changes[first : first + 4 * BATCH_SIZE]
        start = _states_before(weights, tokens, [at for at, _ in batch])
        # The start marker pads a sequel that the file's end cuts short, and is not scored.
        rows = [[word, *tokens[at + 1 : at + 1 + SEQUEL], *[START] * SEQUEL] for at, word in batch]
        for step, (hidden, _) in enumerate(run(weights, [row[:SEQUEL] for row in rows], start)):
            inputs = weights.embed([row[step] for row in rows])
            classes = weights.classify(weights.project_hidden(hidden, inputs))
            came = np.array([FIXED_INDEX.get(row[step + 1], NAME_CLASS) for row in rows])
            fits[first : first + len(batch)] += classes[np.arange(len(came)), came] * (
                came != FIXED_INDEX[START]
            )
    return fits


def _states_before(weights: PointerWeights, tokens: list[str], places: list[int]) -> State:
    marked = [START, *tokens, *[START] * 2 * _STRETCH]  # marked[at] comes before tokens[at]
    origins = np.maximum(np.array(places) // _STRETCH - 1, 0) * _STRETCH
    distinct, rows = np.unique(origins, return_inverse=True)
    steps = np.array(places) - origins
    hidden, cell = np.empty((2, len(places), weights.shape.hidden), np.float32)
    stretches = [marked[origin : origin + 2 * _STRETCH] for origin in distinct.tolist()]
    for step, state in enumerate(run(weights, stretches)):
        here = steps == step
        hidden[here], cell[here] = state[0][rows[here]], state[1][rows[here]]
    return hidden, cell
