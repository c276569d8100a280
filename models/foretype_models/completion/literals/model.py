"""Chooses among the candidate literals, by a softmax over their weighted features."""

from typing import NamedTuple

import numpy as np

from foretype_models.completion.literals.candidates import FEATURE_NAMES, LiteralPlace, literal_candidates
from foretype_models.network.lstm import log_softmax

# Fitted by `foretype-train literals`.
WEIGHTS = {
    "in file": 0.2,
    "uses": 0.33,
    "uses after the same word": 0.28,
    "equal tokens before": 0.95,
    "matching shape before": -0.24,
    "distance": -0.04,
    "same in an analogy": 1.33,
    "renamed by analogy": 2.12,
    "renamed strength": 0.62,
    "renamed to a word just above": 0.62,
    "renamed and begun": -0.02,
    "letters left": -0.53,
    "share typed": 3.03,
    "new": 1.99,
    "new number": -0.59,
    "new character": -0.73,
    "new with a letter typed": -0.18,
    "new letters typed": -0.43,
    "new: used once after the same word": 0.77,
    "new: used again after the same word": -0.46,
    "new: literals in file": 0.19,
}
_WEIGHTS = np.array([WEIGHTS[name] for name in FEATURE_NAMES])


class Literal(NamedTuple):
    text: str
    probability: float  # given that one of its kind comes, and starts with what is typed
    is_renamed: bool  # by analogy, rather than copied as it is


def likeliest_literal(place: LiteralPlace, kind: str, typed: str) -> Literal | None:
    texts, features = literal_candidates(place, kind, typed)
    if not texts:
        return None
    probabilities = np.exp(log_softmax(features @ _WEIGHTS))[:-1]
    best = int(probabilities.argmax())
    is_renamed = bool(features[best, FEATURE_NAMES.index("renamed by analogy")])
    return Literal(texts[best], float(probabilities[best]), is_renamed)
