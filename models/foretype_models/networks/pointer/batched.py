"""The LSTM over many sequences at once, which is several times faster a token than one at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from foretype_models.networks.pointer.inference import Weights, log_softmax
from foretype_models.tensors.arrays import Floats

State = tuple[Floats, Floats]  # hidden and cell, each [lanes, hidden]
LANES = 256


def run(weights: Weights, sequences: Sequence[Sequence[str]], start: State | None = None) -> Iterator[State]:
    """After each step, the state of the sequences that are still going. The longest must come first."""
    arrays, size = weights.arrays, weights.shape.hidden
    index: dict[str, int] = {}
    ids = np.zeros((len(sequences[0]), len(sequences)), np.int64)
    for lane, tokens in enumerate(sequences):
        ids[: len(tokens), lane] = [index.setdefault(token, len(index)) for token in tokens]
    # A sigmoid is a tanh of half its input, so one tanh serves all four gates.
    halved = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
    driven = _inputs(weights, list(index)) @ arrays["lstm.weight_ih_l0"].T
    driven = (driven + arrays["lstm.bias_ih_l0"] + arrays["lstm.bias_hh_l0"]) * halved
    recurrent = arrays["lstm.weight_hh_l0"].T
    blank = np.zeros((len(sequences), size), np.float32)
    hidden, cell = start or (blank, blank)
    lanes = len(sequences)
    for step, column in enumerate(ids):
        while len(sequences[lanes - 1]) <= step:
            lanes -= 1
        gates = hidden[:lanes] @ recurrent
        gates *= halved
        gates += driven[column[:lanes]]
        np.tanh(gates, out=gates)
        opening = 0.5 * gates + 0.5
        cell = opening[:, size : 2 * size] * cell[:lanes] + opening[:, :size] * gates[:, 2 * size : 3 * size]
        hidden = opening[:, 3 * size :] * np.tanh(cell)
        yield hidden, cell


def mean_states(weights: Weights, sequences: Sequence[Sequence[str]]) -> Floats:
    """[sequences, hidden]: Dam et al.'s mean pooling. Each sequence is read from a blank state."""
    order = sorted(range(len(sequences)), key=lambda number: -len(sequences[number]))
    means = np.zeros((len(sequences), weights.shape.hidden), np.float32)
    for first in range(0, len(order), LANES):
        numbers = order[first : first + LANES]
        sums = np.zeros_like(means[numbers])
        for hidden, _ in run(weights, [sequences[number] for number in numbers]):
            sums[: len(hidden)] += hidden
        means[numbers] = sums / np.array([[max(len(sequences[number]), 1)] for number in numbers])
    return means


def summarise(weights: Weights, hidden: Floats, tokens: list[str]) -> Floats:
    """[tokens, summary], from each token and the hidden state after it."""
    summaries = weights.linear("summarise", np.hstack([hidden, _inputs(weights, tokens)]))
    return _at_unit_scale(summaries * (0.5 * np.tanh(0.5 * summaries) + 0.5))


def classify(weights: Weights, summaries: Floats) -> Floats:
    return log_softmax(weights.linear("classify", summaries))


def _inputs(weights: Weights, tokens: list[str]) -> Floats:
    return _at_unit_scale(weights.vectors(tokens).astype(np.float32, copy=False))


def _at_unit_scale(vectors: Floats) -> Floats:
    scale: Floats = np.sqrt(np.square(vectors).mean(-1, keepdims=True) + 1e-6)
    return vectors / scale
