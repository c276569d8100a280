"""Chooses among the candidate literals, by a softmax over their weighted features."""

from typing import NamedTuple

import numpy as np

from foretype_models.completion.literals.candidates import FEATURE_NAMES, LiteralPlace, literal_candidates
from foretype_models.network.lstm import log_softmax

# Fitted by `foretype-train literals`.
WEIGHTS = {
    "in file": -0.76,
    "uses": 0.13,
    "uses after the same word": 0.54,
    "equal tokens before": 1.03,
    "matching shape before": -0.19,
    "distance": -0.08,
    "same in an analogy": 1.08,
    "renamed by analogy": 2.26,
    "renamed strength": 0.39,
    "renamed to a word just above": 0.58,
    "renamed and begun": -0.51,
    "letters left": -0.65,
    "share typed": 2.99,
    "words left": -0.09,
    "in its last word": 0.47,
    "begun in its only word": 0.44,
    "new": 0.32,
    "new number": -0.11,
    "new character": 0.16,
    "new with a letter typed": -0.75,
    "new letters typed": -0.0,
    "new: used once after the same word": 1.02,
    "new: used again after the same word": -0.62,
    "new: literals in file": 0.25,
}
_WEIGHTS = np.array([WEIGHTS[name] for name in FEATURE_NAMES])


class Literal(NamedTuple):
    text: str
    probability: float  # given that one of its kind comes, and starts with what is typed


def likeliest_literal(place: LiteralPlace, kind: str, typed: str) -> Literal | None:
    texts, features = literal_candidates(place, kind, typed)
    if not texts:
        return None
    probabilities = np.exp(log_softmax(features @ _WEIGHTS))[:-1]
    best = int(probabilities.argmax())
    return Literal(texts[best], float(probabilities[best]))
