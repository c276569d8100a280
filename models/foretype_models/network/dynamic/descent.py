"""One gradient step of the dynamic copy, on the cross-entropy of some names that the network has read.

The softmax is over a sample of names, so a step costs the same in a project of any size. The optimiser is
AdaGrad with one rate for each name, on whitened inputs. Without whitening nearly nothing is learned, since
all the network's states share a few strong directions.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foretype_models.network.batch_reader import Predictions
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.network.lstm import log_softmax
from foretype_models.tensors.arrays import Floats

MOST_NAMES = 4096
_NEWEST_KEPT = 1024  # names, which have not yet had the time to gather gradients
_SAMPLED_NAMES = 256  # beside those that come or are in memory
_RATE, _FIRST_SQUARES = 20, 16
_DAMPING, _PRIOR_INPUTS = 0.02, 100
_LEAST_LOG = -30  # tiny numbers are slow


class Examples(NamedTuple):
    predictions: Predictions
    names: list[str]  # the one that came at each place


def descend(copy: DynamicCopy, batch: Sequence[Examples]) -> DynamicCopy:
    answers = [name for it in batch for name in it.names]
    copy = _with_names(copy, answers)
    states = np.concatenate([it.predictions.states for it in batch])
    inputs = np.pad(states, ((0, 0), (0, 1)), constant_values=1)
    moments = copy.moments + inputs.T @ inputs
    seen = int(moments[-1, -1])

    sampled = np.random.default_rng(seen).integers(len(copy.names), size=_SAMPLED_NAMES).tolist()
    in_memory = (name for it in batch for name in it.predictions.names)
    names = list(dict.fromkeys([*answers, *in_memory, *(copy.names[row] for row in sampled)]))
    columns = {name: column for column, name in enumerate(names)}
    known = np.flatnonzero((rows := copy.rows_of(names)) >= 0)
    rows = rows[known]

    own = copy.vectors[rows].astype(np.float32)
    logits = _static_logits(batch, columns)
    logits[:, known] += inputs @ own.T
    errors = np.exp(np.maximum(log_softmax(logits), _LEAST_LOG))
    errors[np.arange(len(answers)), [columns[name] for name in answers]] -= 1
    gradients = errors[:, known].T @ inputs

    width = len(moments)
    covariance = moments / (seen + _PRIOR_INPUTS) + _DAMPING * np.eye(width, dtype=np.float32)
    directions = gradients @ np.linalg.inv(covariance) / width
    vectors, squares = copy.vectors.copy(), copy.squares.copy()
    squares[rows] += (gradients * directions).sum(1)
    vectors[rows] = own - _RATE * directions / np.sqrt(squares[rows] + _FIRST_SQUARES)[:, None]
    return _bounded(DynamicCopy(copy.names, vectors, squares, moments))


def _static_logits(batch: Sequence[Examples], columns: dict[str, int]) -> Floats:
    """[places, columns]: of generating each name or copying it from any slot."""
    vectors, parts = batch[0].predictions.weights.vectors(list(columns)), []
    for predictions, _ in batch:
        generated, copies = predictions.queries @ vectors.T, predictions.copies
        top = np.maximum(generated.max(1), copies.max(1, initial=-np.inf))[:, None]
        cells = len(columns) * np.arange(len(top))[:, None] + [columns[name] for name in predictions.names]
        copied = np.bincount(cells.ravel(), np.exp(copies - top).ravel(), generated.size).astype(np.float32)
        parts.append(np.log(np.exp(np.maximum(generated - top, _LEAST_LOG)) + copied.reshape(len(top), -1)))
    return np.concatenate(parts)


def _with_names(copy: DynamicCopy, names: list[str]) -> DynamicCopy:
    """A new name's vector is all zeros, so it starts with the static network's logit."""
    new = [name for name in dict.fromkeys(names) if name not in copy.index]
    vectors, squares = np.pad(copy.vectors, ((0, len(new)), (0, 0))), np.pad(copy.squares, (0, len(new)))
    return replace(copy, names=[*copy.names, *new], vectors=vectors, squares=squares)


def _bounded(copy: DynamicCopy) -> DynamicCopy:
    """Drops the names with the least gradient: those that the static network already gets right."""
    if (excess := len(copy.names) - MOST_NAMES) <= 0:
        return copy
    weakest = np.argsort(copy.squares[:-_NEWEST_KEPT], kind="stable")[:excess]
    return copy.keeping(np.delete(np.arange(len(copy.names)), weakest))
