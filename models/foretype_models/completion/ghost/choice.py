"""Chooses how much ghost text to show, by the keys that it can be expected to save.

A longer text spares a Tab, but one wrong token loses all of it and has to be read.
"""

from collections.abc import Sequence

from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.text.tokens import OPERATORS

# Both were chosen on commits of gson and NewPipe.
REJECT_COST = 13.0  # keys that a wrong text costs, times the user's threshold: 7 by default
UNBEGUN_RISK = 4.0  # multiplies the odds against a word of which no letter is typed: one key would tell more


def best_length(tokens: Sequence[DecodedToken], given: int, threshold: float) -> int:
    """How many of the tokens to show, if the user has typed or selected so many of their characters."""
    values, keys, chance = [0.0], -given, 1.0
    for at, (kind, text, probability) in enumerate(tokens):
        risk = 1 if kind in OPERATORS or (given and not at) else UNBEGUN_RISK
        chance *= probability / (probability + risk * (1 - probability))
        keys += len(text)
        values.append(chance * (keys - 1) - (1 - chance) * REJECT_COST * threshold)
    return values.index(max(values))
