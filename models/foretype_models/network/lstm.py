"""An LSTM and the functions around it, in NumPy, so that serving never pays for importing torch."""

from collections.abc import Mapping

import numpy as np

from foretype_models.tensors.arrays import Floats

ANCHOR_STRIDE = 512
State = tuple[Floats, Floats]  # hidden and cell, each [..., hidden]


def anchor_of(tokens_above: int) -> int:
    """The token at which a recurrent network starts to read.

    It lies 512 to 1,024 tokens back and moves in strides, so cached states hold for many keystrokes.
    """
    return max(tokens_above // ANCHOR_STRIDE - 1, 0) * ANCHOR_STRIDE


class LSTM:
    """One layer with the weights of a `torch.nn.LSTM`. It runs one sequence, or a batch of them."""

    def __init__(self, arrays: Mapping[str, Floats], name: str = "lstm") -> None:
        self._input, self._recurrent = arrays[f"{name}.weight_ih_l0"].T, arrays[f"{name}.weight_hh_l0"].T
        self._bias = arrays[f"{name}.bias_ih_l0"] + arrays[f"{name}.bias_hh_l0"]
        self._size = len(self._recurrent)
        # A sigmoid is a shifted tanh of half its input, so one tanh serves all four gates.
        self._halved = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self._size)

    def project(self, inputs: Floats) -> Floats:
        """[..., 4 * hidden]: the inputs' part of the gates, which can be computed for all steps at once."""
        return inputs @ self._input + self._bias

    def step(self, projected: Floats, hidden: Floats, cell: Floats) -> State:
        size = self._size
        gates = hidden @ self._recurrent  # input, forget, cell, output
        gates += projected
        gates *= self._halved
        np.tanh(gates, out=gates)
        opening = 0.5 * gates + 0.5
        cell = opening[..., size : 2 * size] * cell + opening[..., :size] * gates[..., 2 * size : 3 * size]
        return opening[..., 3 * size :] * np.tanh(cell), cell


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
