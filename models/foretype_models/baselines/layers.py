"""A network's design, and its stacked layers unfolded over a window of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from foretype_models.baselines.cells import CELLS, Unfolded
from foretype_models.baselines.descent import Gradient, Gradients, Parameters, by_row
from foretype_models.tensors.arrays import Floats, Integers


@dataclass(frozen=True)
class Design:
    """A network's architecture and sizes."""

    cell: Literal["sigmoid", "tanh", "lstm"]
    hidden: int
    layers: int
    dynamic_rate: float
    class_bounds: Sequence[int] = ()  # none for a plain softmax
    direct: int = 0  # weights of direct connections
    reach: int = 0  # how many tokens those see

    def shapes(self, words: int) -> dict[str, tuple[int, ...]]:
        width, drive = self.hidden, self.hidden * (4 if self.cell == "lstm" else 1)
        shapes: dict[str, tuple[int, ...]]
        shapes = {"table": (words, width), "words": (words, width), "word_bias": (words,)}
        for layer in range(self.layers):
            shapes |= {f"recurrent{layer}": (width, drive), f"bias{layer}": (drive,)}
            if layer or self.cell != "sigmoid":  # White's table feeds the first layer itself
                shapes[f"input{layer}"] = (width, drive)
        if classes := len(self.class_bounds[1:]):
            shapes |= {"classes": (classes, width), "class_bias": (classes,)}
        if self.reach:
            for name, row in (("classes", classes), ("words", int(np.diff(self.class_bounds).max()))):
                shapes[f"direct_{name}"] = (max(self.direct // (2 * row), 1), row)
        return shapes


class StackState(NamedTuple):
    """What the stacked layers carry from one window to the next."""

    carry: Floats  # [layers, hidden and memory, lanes, width], before the last of the recent tokens
    recent: Integers  # [at least 1, lanes]


class Window(NamedTuple):
    """A few steps of several lanes."""

    state: StackState
    targets: Integers  # [time, lanes]


class Pass:
    """The forward and backward pass over a window. Rows are ordered by time, then by lane (batch row)."""

    def __init__(
        self, design: Design, weights: Parameters, window: Window, masks: Floats | None = None
    ) -> None:
        carry, recent = window.state
        text = np.concatenate([recent, window.targets])
        ends = np.arange(len(recent), len(text))  # where each target lies
        self._weights, self._masks, self._inputs = weights, masks, text[ends - 1].ravel()
        before = text[ends[:, None] + np.arange(-design.reach, 0)].transpose(0, 2, 1)
        self.before = before.reshape(len(self._inputs), design.reach)
        self._layers: list[tuple[Floats, Unfolded]] = []
        below = self._masked(weights["table"][self._inputs], 0)
        for layer in range(design.layers):
            drive = below @ weights[f"input{layer}"] if f"input{layer}" in weights else below
            drive = (drive + weights[f"bias{layer}"]).reshape(*window.targets.shape, -1)
            unfolded = CELLS[design.cell](drive, weights[f"recurrent{layer}"], carry[layer])
            self._layers.append((below, unfolded))
            below = unfolded.hidden[1:].reshape(below.shape)
        self.top = self._masked(below, 1)
        carried = np.array([(each.hidden[-1], each.memory) for _, each in self._layers])
        self.after = StackState(carried, text[-len(recent) :])

    def backward(self, errors: Floats) -> Gradients:
        gradients: Gradients = {}
        errors = self._masked(errors, 1)
        for layer, (below, unfolded) in reversed(list(enumerate(self._layers))):
            earlier = unfolded.hidden[:-1]
            errors = unfolded.backward(errors.reshape(earlier.shape)).reshape(len(below), -1)
            gradients[f"recurrent{layer}"] = Gradient(np.dot(earlier.reshape(below.shape).T, errors))
            gradients[f"bias{layer}"] = Gradient(errors.sum(0))
            if f"input{layer}" in self._weights:
                gradients[f"input{layer}"] = Gradient(below.T @ errors)
                errors = errors @ self._weights[f"input{layer}"].T
        return gradients | {"table": by_row(self._inputs, self._masked(errors, 0))}

    def _masked(self, values: Floats, which: int) -> Floats:
        return values if self._masks is None else values * self._masks[which]
