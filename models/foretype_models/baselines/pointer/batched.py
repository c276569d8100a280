"""Runs the LSTM over many sequences at once, which is several times faster than one after another."""

from collections.abc import Iterator, Sequence

import numpy as np

from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.network.lstm import State
from foretype_models.tensors.arrays import Floats

BATCH_SIZE = 256


def run(
    weights: PointerWeights, sequences: Sequence[Sequence[str]], start: State | None = None
) -> Iterator[State]:
    """After each step, the state of the sequences that are still going. The longest must come first."""
    index: dict[str, int] = {}
    ids = np.zeros((len(sequences[0]), len(sequences)), np.int64)
    for row, tokens in enumerate(sequences):
        ids[: len(tokens), row] = [index.setdefault(token, len(index)) for token in tokens]
    projected = weights.lstm.project(weights.embed(list(index)))
    blank = np.zeros((len(sequences), weights.shape.hidden), np.float32)
    hidden, cell = start or (blank, blank)
    rows = len(sequences)
    for step, column in enumerate(ids):
        while len(sequences[rows - 1]) <= step:
            rows -= 1
        hidden, cell = weights.lstm.step(projected[column[:rows]], hidden[:rows], cell[:rows])
        yield hidden, cell


def mean_states(weights: PointerWeights, sequences: Sequence[Sequence[str]]) -> Floats:
    """[sequences, hidden]: Dam et al.'s mean pooling. Each sequence is read from a blank state."""
    order = sorted(range(len(sequences)), key=lambda number: -len(sequences[number]))
    means = np.zeros((len(sequences), weights.shape.hidden), np.float32)
    for first in range(0, len(order), BATCH_SIZE):
        numbers = order[first : first + BATCH_SIZE]
        sums = np.zeros_like(means[numbers])
        for hidden, _ in run(weights, [sequences[number] for number in numbers]):
            sums[: len(hidden)] += hidden
        means[numbers] = sums / np.array([[max(len(sequences[number]), 1)] for number in numbers])
    return means
