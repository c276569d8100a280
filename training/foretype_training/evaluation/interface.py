"""The interface of an evaluated model. It is never told a token before it has predicted it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from foretype_models.baselines.language_model import END, UNKNOWN
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import PLACEHOLDERS, START, STRING
from foretype_training.evaluation.files import File, Prefix
from foretype_training.evaluation.plan import ProjectSetup

OPEN_VOCABULARY = "open"  # every Java token has a probability
_TIE = 1e-9  # probabilities this close differ by rounding alone


class Prediction(Protocol):
    def rank(self, token: str) -> int:
        """The token's rank from 1, or 0 if it is not offered."""

    def log_probability(self, token: str) -> float | None:
        """The token's natural log-probability, or None outside the vocabulary."""


class EvaluatedModel(Protocol):
    name: str
    vocabulary: str  # equal for models whose perplexities can be compared

    def begin(self, setup: ProjectSetup) -> None:
        """Forgets the last project, and learns the known files of this one."""

    def predict(self, prefix: Prefix) -> Prediction:
        """Predicts the token after a prefix. Within a file, prefixes come shortest first."""

    def learn(self, file: File) -> None:
        """Learns a file that has been typed to its end."""


def never_offered(unk_as_word: bool) -> tuple[str, ...]:
    """The tokens that are left out of rankings: they are never a hit, and push no other down."""
    return (END, STRING, START) if unk_as_word else (END, UNKNOWN, *PLACEHOLDERS)


def rank_among(probabilities: Floats, row: int, barred: Sequence[int] = ()) -> int:
    """The rank of `row` from 1, or 0 if it is barred or impossible. It comes last among ties."""
    if row in barred or not probabilities[row] > 0:
        return 0
    return int(np.sum(np.delete(probabilities, list(barred)) >= float(probabilities[row]) * (1 - _TIE)))
