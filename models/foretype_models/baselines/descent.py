"""Gradient descent that updates only the rows of a table that a batch used."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers

Parameters = dict[str, Floats]


class Gradient(NamedTuple):
    values: Floats
    rows: Integers | slice = slice(None)  # each at most once


Gradients = dict[str, Gradient]


def by_row(rows: Integers, values: Floats) -> Gradient:
    """Adds up the values of each row. The shape of `values` begins with that of `rows`."""
    distinct, inverse = np.unique(rows.ravel(), return_inverse=True)
    sums = np.zeros((len(distinct), *values.shape[rows.ndim :]), values.dtype)
    width = sums[0].size
    np.add.at(sums.ravel(), (inverse[:, None] * width + np.arange(width)).ravel(), values.ravel())
    return Gradient(sums, distinct)


@dataclass
class Descent:
    """`adagrad` starts out as `sgd`, and then slows only the weights that many tokens push on."""

    rule: Literal["sgd", "adagrad", "rmsprop"]
    squares: Parameters  # past gradients, squared
    l2: float = 0.0
    rho: float = 0.9
    epsilon: float = 1e-8

    def step(self, weights: Parameters, gradients: Gradients, rate: float, tokens: int) -> None:
        """Gradients are sums over `tokens` tokens. They are used up."""
        for name, (values, rows) in gradients.items():
            own = weights[name][rows]
            if self.l2:
                values += (self.l2 * tokens) * own
            if self.rule != "sgd":
                values /= self._scale(name, weights[name], values * values, rows, tokens)
            values *= rate
            own -= values
            weights[name][rows] = own

    def _scale(self, name: str, like: Floats, squares: Floats, rows: Integers | slice, tokens: int) -> Floats:
        if name not in self.squares:
            self.squares[name] = np.full_like(like, self.rule == "adagrad")
        if self.rule == "adagrad":
            squares += self.squares[name][rows]
            self.squares[name][rows] = squares
            return np.sqrt(squares, out=squares)
        squares *= (1 - self.rho) / tokens**2
        squares += self.rho * self.squares[name][rows]
        self.squares[name][rows] = np.maximum(squares, 1e-30, out=squares)  # denormal numbers are slow
        scale: Floats = (np.sqrt(squares) + self.epsilon) * tokens
        return scale
