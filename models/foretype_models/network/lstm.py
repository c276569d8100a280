"""An LSTM and the functions around it, in NumPy, so that serving never pays for importing torch."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from foretype_models.tensors.arrays import Floats

_BLOCK_COLUMNS = 64
_HALF = np.float32(0.5)


class Linear:
    """A matrix for multiplying a few rows at a time.

    BLAS multiplies small matrices where they lie, but first copies a large one, at every call. So this one
    is kept in blocks of columns.
    """

    def __init__(self, weight: Floats) -> None:
        """`weight` is [outputs, inputs]."""
        self._columns = math.gcd(len(weight), _BLOCK_COLUMNS)
        self.blocks = weight.reshape(-1, self._columns, weight.shape[1]).transpose(0, 2, 1).copy()

    def __call__(self, inputs: Floats) -> Floats:
        outputs, in_blocks = self.buffer(len(inputs))
        np.matmul(inputs, self.blocks, out=in_blocks)
        return outputs

    def buffer(self, rows: int) -> tuple[Floats, Floats]:
        """Room for [rows, outputs], and a view of it that takes a product with the `blocks`."""
        outputs = np.empty((rows, len(self.blocks), self._columns), np.float32)
        return outputs.reshape(rows, len(self.blocks) * self._columns), outputs.swapaxes(0, 1)


class LSTM:
    """One layer with the weights of a `torch.nn.LSTM`. It runs many sequences side by side."""

    def __init__(self, arrays: Mapping[str, Floats], name: str = "lstm") -> None:
        def gates(part: str) -> Floats:
            """[4 * hidden, inputs]: input, forget, output, cell.

            A sigmoid is a shifted tanh of half its input, so with three gates halved one tanh serves all.
            """
            by_gate = arrays[f"{name}.{part}_l0"].reshape(4, self.size, -1)[[0, 1, 3, 2]]
            by_gate[:3] /= 2
            return by_gate.reshape(4 * self.size, -1)

        self.size = arrays[f"{name}.weight_hh_l0"].shape[1]
        self._input, self._recurrent = Linear(gates("weight_ih")), Linear(gates("weight_hh"))
        self._bias = (gates("bias_ih") + gates("bias_hh")).ravel()

    def project(self, inputs: Floats) -> Floats:
        """[inputs, 4 * hidden]: the inputs' part of the gates, which is computed for all steps at once."""
        projected = self._input(inputs)
        projected += self._bias
        return projected

    def run(self, projected: Floats, sequences: Sequence[Sequence[int]], start: Floats) -> list[Floats]:
        """For each sequence its states, [steps, 2, hidden], where a state is the hidden one and the cell.

        A sequence lists rows of `projected`, and goes on from its row of `start`, [sequences, 2, hidden].
        """
        order = sorted(range(len(sequences)), key=lambda it: -len(sequences[it]))
        lengths = [len(sequences[it]) for it in order]
        ids = np.zeros((lengths[0], len(order)), np.intp)
        for row, number in enumerate(order):
            ids[: lengths[row], row] = sequences[number]
        states = np.empty((len(ids) + 1, 2, len(order), self.size), np.float32)
        states[0] = start[order].swapaxes(0, 1)
        first = 0
        for rows in range(len(order), 0, -1):  # the shortest sequence drops out each time
            if first == lengths[rows - 1]:
                continue
            hidden, cell = states[:, 0, :rows], states[:, 1, :rows]
            gates, in_blocks = self._recurrent.buffer(rows)
            sigmoids = gates[:, : 3 * self.size]
            admit, keep, emit, new = gates.reshape(rows, 4, -1).swapaxes(0, 1)
            for step in range(first, lengths[rows - 1]):
                np.matmul(hidden[step], self._recurrent.blocks, out=in_blocks)
                gates += projected.take(ids[step, :rows], 0)
                np.tanh(gates, out=gates)
                sigmoids *= _HALF
                sigmoids += _HALF
                new *= admit
                keep *= cell[step]
                np.tanh(np.add(keep, new, out=cell[step + 1]), out=new)
                np.multiply(emit, new, out=hidden[step + 1])
            first = lengths[rows - 1]
        return [states[1 : len(it) + 1, :, row] for it, row in zip(sequences, np.argsort(order), strict=True)]

    def blank(self, sequences: int) -> Floats:
        """[sequences, 2, hidden]: the state before any input."""
        return np.zeros((sequences, 2, self.size), np.float32)


def silu(values: Floats) -> Floats:
    sigmoid: Floats = 0.5 * np.tanh(0.5 * values) + 0.5
    return values * sigmoid


def rms_norm(vectors: Floats) -> Floats:
    scale: Floats = np.sqrt((vectors * vectors).sum(-1, keepdims=True) / vectors.shape[-1] + 1e-6)
    return vectors / scale


def log_softmax(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(-1, keepdims=True))
    return shifted
