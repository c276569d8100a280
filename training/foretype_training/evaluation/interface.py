"""What evaluation asks of a model. It is never told a token before it has made its guess."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from foretype_models.baselines.language_model import END, UNKNOWN
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import PLACEHOLDERS, START, STRING
from foretype_training.evaluation.files import File, Prefix
from foretype_training.evaluation.plan import ProjectSetup

OPEN_VOCABULARY = "open"  # every Java token has a probability
_TIE = 1e-9  # chances this close differ by rounding alone


class Prediction(Protocol):
    def rank(self, token: str) -> int:
        """From 1, or 0 if it is not on offer."""

    def log_probability(self, token: str) -> float | None:
        """None for a token outside the vocabulary."""


class EvaluatedModel(Protocol):
    name: str
    vocabulary: str  # equal for models whose perplexities can be compared

    def begin(self, setup: ProjectSetup) -> None:
        """Forgets the last project, and learns the known files of this one."""

    def predict(self, prefix: Prefix) -> Prediction:
        """Within a file, prefixes come shortest first."""

    def learn(self, file: File) -> None:
        """A file that has been typed to its end."""


def never_offered(unk_as_word: bool) -> tuple[str, ...]:
    """What can neither be a hit nor push the right token down."""
    return (END, STRING, START) if unk_as_word else (END, UNKNOWN, *PLACEHOLDERS)


def rank_among(chances: Floats, row: int, barred: Sequence[int] = ()) -> int:
    """A tie is lost to every other token in it."""
    if row in barred or not chances[row] > 0:
        return 0
    return int(np.sum(np.delete(chances, list(barred)) >= float(chances[row]) * (1 - _TIE)))
