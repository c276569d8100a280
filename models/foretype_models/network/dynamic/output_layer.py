"""The dynamic copy's own weights: a vector for each name that it knows, which shifts that name's logit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foretype_models.network.distribution import TokenDistribution
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.tokens import NAME_CLASS, is_name

# It learns from states that have retrieved nothing. At the cursor, retrieval has made part of the shift.
_SERVED_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class DynamicCopy:
    """It never changes: a gradient step makes another. Its inputs are the network's last state and a 1."""

    names: list[str]  # in the order in which they were met
    vectors: NDArray[np.float16]  # [names, inputs]
    # What the next step needs of the earlier ones:
    squares: Floats  # [names]: the sum of each vector's squared gradients
    moments: Floats  # [inputs, inputs]: the sum of the inputs' outer products

    @staticmethod
    def blank(width: int) -> "DynamicCopy":
        vectors, moments = np.zeros((0, width + 1), np.float16), np.zeros((width + 1, width + 1), np.float32)
        return DynamicCopy([], vectors, np.zeros(0, np.float32), moments)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def rows_of(self, words: Sequence[str]) -> Integers:
        """-1 for a word that has no vector."""
        return np.array([self.index.get(word, -1) for word in words], np.int64)

    def keeping(self, rows: Integers) -> "DynamicCopy":
        names = [self.names[row] for row in rows.tolist()]
        return replace(self, names=names, vectors=self.vectors[rows], squares=self.squares[rows])

    def shifts(self, static: TokenDistribution, words: Sequence[str]) -> Floats:
        """What it adds to the static network's logit of each word."""
        rows, shifts = self.rows_of(words), np.zeros(len(words), np.float32)
        if static.state is not None:
            vectors = self.vectors[rows[rows >= 0]].astype(np.float32)
            shifts[rows >= 0] = _SERVED_SHARE * (vectors[:, :-1] @ static.state + vectors[:, -1])
        return shifts

    def score(self, static: TokenDistribution, words: list[str]) -> Floats:
        """Log-probabilities. Names that are not among `words` keep their logits, and so do all classes."""
        scores, shifts = static.score(words), self.shifts(static, words)
        names = np.array([*map(is_name, words)], bool)
        given_a_name = scores[names] - static.classes[NAME_CLASS]
        others = np.log(max(1 - np.exp(given_a_name).sum(), 1e-6))
        before, after = (np.logaddexp.reduce(given_a_name + it, initial=others) for it in (0, shifts[names]))
        scores[names] += shifts[names] + before - after
        return scores
