"""Runs the network's forward LSTM over many short sequences: whole methods, and what follows a change."""

from collections.abc import Sequence

import numpy as np

from foretype_models.java.syntax.declared_types import UNTYPED
from foretype_models.network.inference import AttentiveWeights, Run
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import FIXED_INDEX, NAME_CLASS, START

SEQUEL = 8  # tokens after a change that are read to see whether they suit it
_STRETCH = 48  # a change is read after one to two of these, so that changes nearby share the reading
_SEQUENCES_AT_A_TIME, _CHANGES_AT_A_TIME = 14, 128


def mean_states(weights: AttentiveWeights, sequences: Sequence[Sequence[str]]) -> Floats:
    """[sequences, hidden]: Dam et al.'s mean pooling. Each sequence is read from a blank state."""
    order = sorted(range(len(sequences)), key=lambda number: len(sequences[number]))
    means = np.zeros((len(sequences), weights.config.hidden), np.float32)
    for first in range(0, len(order), _SEQUENCES_AT_A_TIME):
        numbers = order[first : first + _SEQUENCES_AT_A_TIME]
        runs = _run(weights, [sequences[it] for it in numbers], weights.forwards.blank(len(numbers)))
        means[numbers] = [it.states[:, 0].sum(0) / max(len(it.states), 1) for it in runs]
    return means


def sequel_fits(weights: AttentiveWeights, tokens: list[str], changes: Sequence[tuple[int, str]]) -> Floats:
    """With each token put at its place, the log-probability of the classes of the next few."""
    fits = np.zeros(len(changes), np.float32)
    for first in range(0, len(changes), _CHANGES_AT_A_TIME):
        batch = changes[first : first + _CHANGES_AT_A_TIME]
        # The start marker pads a sequel that the file's end cuts short, and is not scored.
        rows = [[word, *tokens[at + 1 : at + 1 + SEQUEL], *[START] * SEQUEL] for at, word in batch]
        start = _states_before(weights, tokens, [at for at, _ in batch])
        inputs, states = map(
            np.concatenate, zip(*_run(weights, [it[:SEQUEL] for it in rows], start), strict=True)
        )
        nothing_below = np.zeros((1, weights.config.backward), np.float32)
        _, classes = weights.cursor(weights.project_hidden(states[:, 0], inputs), nothing_below)
        came = np.array([FIXED_INDEX.get(token, NAME_CLASS) for row in rows for token in row[1 : SEQUEL + 1]])
        scores = classes[np.arange(len(came)), came] * (came != FIXED_INDEX[START])
        fits[first : first + len(batch)] = scores.reshape(-1, SEQUEL).sum(1)
    return fits


def _states_before(weights: AttentiveWeights, tokens: list[str], places: list[int]) -> Floats:
    marked = [START, *tokens]  # marked[at] comes before tokens[at]
    origins = [max(at // _STRETCH - 1, 0) * _STRETCH for at in places]
    stretches = {origin: marked[origin : origin + 2 * _STRETCH] for origin in origins}
    runs = _run(weights, list(stretches.values()), weights.forwards.blank(len(stretches)))
    by_origin = dict(zip(stretches, runs, strict=True))
    return np.array(
        [by_origin[origin].states[at - origin] for at, origin in zip(places, origins, strict=True)]
    )


def _run(weights: AttentiveWeights, sequences: Sequence[Sequence[str]], start: Floats) -> list[Run]:
    return weights.run(weights.forwards, [[(token, UNTYPED) for token in it] for it in sequences], start)
