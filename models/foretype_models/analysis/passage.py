"""The network's view of a file: each token from what precedes it, and how the code goes on after a change."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from foretype_models.networks.pointer.batched import LANES, State, classify, run, summarise
from foretype_models.networks.pointer.inference import Distribution, InferenceSession, Weights, anchor_of
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import FIXED_INDEX, NAME_CLASS, START

SEQUEL = 8  # tokens after a change that are read to see whether they suit it
_STRETCH = 48  # a change is read after one to two of these, which lets a file be read in many lanes


def forecasts(weights: Weights, tokens: list[str], places: Sequence[int]) -> Iterator[Distribution]:
    """For the token at each place, just as completion would see it. `places` ascend."""
    reader = InferenceSession(weights)
    for anchor, group in groupby(places, anchor_of):
        shared = list(group)
        reader.read(tokens[anchor : shared[-1]], anchor == 0)  # in one go, so that the rest is cached
        for at in shared:
            reader.read(tokens[anchor:at], anchor == 0)
            yield reader.forecast()


def log_probabilities(forecast: Distribution, words: list[str]) -> Floats:
    classes = np.array([FIXED_INDEX.get(word, NAME_CLASS) for word in words])
    chances: Floats = forecast.classes[classes] + (classes == NAME_CLASS) * np.logaddexp(
        *forecast.score(words)
    )
    return chances


def likely_names(forecast: Distribution, count: int) -> list[str]:
    """The best `count` to copy, and as many to generate."""
    copied = sorted(forecast.copied, key=forecast.copied.__getitem__, reverse=True)[:count]
    return [*copied, *forecast.weights.lexicon.best(forecast.generated, "", count)]


def sequel_fits(weights: Weights, tokens: list[str], changes: Sequence[tuple[int, str]]) -> Floats:
    """With each token put at its place, the log-probability of the classes of the next few."""
    fits = np.zeros(len(changes), np.float32)
    for first in range(0, len(changes), 4 * LANES):
        batch = changes[first : first + 4 * LANES]
        start = _states_before(weights, tokens, [at for at, _ in batch])
        # The start marker pads a sequel that the file's end cuts short, and is not scored.
        lanes = [[word, *tokens[at + 1 : at + 1 + SEQUEL], *[START] * SEQUEL] for at, word in batch]
        for step, (hidden, _) in enumerate(run(weights, [lane[:SEQUEL] for lane in lanes], start)):
            classes = classify(weights, summarise(weights, hidden, [lane[step] for lane in lanes]))
            came = np.array([FIXED_INDEX.get(lane[step + 1], NAME_CLASS) for lane in lanes])
            fits[first : first + len(batch)] += classes[np.arange(len(came)), came] * (
                came != FIXED_INDEX[START]
            )
    return fits


def _states_before(weights: Weights, tokens: list[str], places: list[int]) -> State:
    marked = [START, *tokens, *[START] * 2 * _STRETCH]  # marked[at] comes before tokens[at]
    origins = np.maximum(np.array(places) // _STRETCH - 1, 0) * _STRETCH
    distinct, lanes = np.unique(origins, return_inverse=True)
    steps = np.array(places) - origins
    hidden, cell = np.empty((2, len(places), weights.shape.hidden), np.float32)
    stretches = [marked[origin : origin + 2 * _STRETCH] for origin in distinct.tolist()]
    for step, state in enumerate(run(weights, stretches)):
        here = steps == step
        hidden[here], cell[here] = state[0][lanes[here]], state[1][lanes[here]]
    return hidden, cell
