"""One recurrent layer through time, forwards and backwards. Arrays are [time, lanes, width]."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foretype_models.tensors.arrays import Floats


class Unfolded(NamedTuple):
    hidden: Floats  # [time + 1, ...]: the state that was carried in, then the one after each input
    memory: Floats  # [lanes, width]: an LSTM's last cell
    backward: Callable[[Floats], Floats]  # from the errors of hidden[1:] to those of the drive


def sigmoid(drive: Floats, recurrent: Floats, state: Floats) -> Unfolded:
    """Units hold their sigmoid less one half. Biases absorb the shift, and centred units learn far faster."""
    return _simple(drive, recurrent, state, 0.5)


def tanh(drive: Floats, recurrent: Floats, state: Floats) -> Unfolded:
    return _simple(drive, recurrent, state, 1.0)


def _simple(drive: Floats, recurrent: Floats, state: Floats, scale: float) -> Unfolded:
    hidden = np.concatenate([state[:1], drive])
    for before, unit in pairwise(hidden):
        unit += before @ recurrent
        unit *= scale
        np.tanh(unit, out=unit)
        unit *= scale

    def backward(errors: Floats) -> Floats:
        slopes: Floats = scale**2 - hidden[1:] ** 2
        later, transposed = np.zeros_like(errors[0]), recurrent.T
        for error, slope in zip(errors[::-1], slopes[::-1], strict=True):
            slope *= _bounded(error + later)
            later = slope @ transposed
        return slopes

    return Unfolded(hidden, state[1], backward)


def lstm(drive: Floats, recurrent: Floats, state: Floats) -> Unfolded:
    """The drive holds the forget, input and output gates, then what is written."""
    steps, lanes, width = len(drive), *state.shape[1:]
    gates = drive.reshape(steps, lanes, 4, width).transpose(0, 2, 1, 3).copy()  # [time, 4, lanes, width]
    by_gate = recurrent.reshape(width, 4, width).transpose(1, 0, 2)
    hidden, memory, shown = np.empty((3, steps + 1, lanes, width), drive.dtype)
    hidden[0], memory[0] = state
    for time, gate in enumerate(gates):
        gate += hidden[time] @ by_gate
        opening = gate[:3]
        opening *= 0.5  # the sigmoid, in a form that cannot overflow
        np.tanh(gate, out=gate)
        opening *= 0.5
        opening += 0.5
        memory[time + 1] = gate[0] * memory[time] + gate[1] * gate[3]
        np.multiply(gate[2], np.tanh(memory[time + 1], out=shown[time]), out=hidden[time + 1])

    def backward(errors: Floats) -> Floats:
        forget, admit, show, written = gates.transpose(1, 0, 2, 3)
        slopes = np.empty((steps, lanes, 4, width), drive.dtype)
        slopes[:, :, 0] = forget * (1 - forget) * memory[:-1]
        slopes[:, :, 1] = admit * (1 - admit) * written
        slopes[:, :, 2] = show * (1 - show) * shown[:-1]
        slopes[:, :, 3] = admit * (1 - written**2)
        through = show * (1 - shown[:-1] ** 2)
        later, kept = np.zeros((2, lanes, width), drive.dtype)
        factors = np.empty_like(slopes[0])
        for time in reversed(range(steps)):
            error = _bounded(errors[time] + later)
            kept += error * through[time]
            factors[:] = kept[:, None]
            factors[:, 2] = error
            slopes[time] *= factors
            kept *= forget[time]
            later = slopes[time].reshape(lanes, -1) @ recurrent.T
        return slopes.reshape(steps, lanes, -1)

    return Unfolded(hidden, memory[-1], backward)


def _bounded(errors: Floats) -> Floats:
    """White's guard against exploding gradients: a limit on the error that a unit can gather."""
    return np.maximum(np.minimum(errors, 15, out=errors), -15, out=errors)


CELLS = {"sigmoid": sigmoid, "tanh": tanh, "lstm": lstm}
