"""Chooses how much ghost text to show, by the keys that it can be expected to save.

A longer text spares a Tab, but one wrong token loses all of it and has to be read.
"""

from collections.abc import Sequence

from foretype_models.completion.ghost.decoding import LITERALS, DecodedToken
from foretype_models.text.tokens import is_word

# These were chosen on commits of gson and NewPipe.
REJECT_COST = 20.0  # keys that a wrong text costs, times the user's threshold: 8 by default
DRAFTED_REJECT_COST = 50.0  # with the pretrained model, whose ranker is too sure in projects unlike its own
UNBEGUN_RISK = 4.0  # multiplies the odds against a word of which no letter is typed: one key would tell more
LEAST_KEYS = 2  # or Tab would save none


def keys_in(text: str) -> int:
    return len("".join(text.split()))


def best_length(
    tokens: Sequence[DecodedToken], given: int, threshold: float, is_drafted: bool = False
) -> int:
    """How many of the tokens to show, if the user has typed or selected so many of their characters."""
    cost = threshold * (DRAFTED_REJECT_COST if is_drafted else REJECT_COST)
    values, keys, chance = [0.0], -given, 1.0
    for at, token in enumerate(tokens):
        risk = UNBEGUN_RISK if (at or not given) and _can_wait_for_a_key(token) else 1
        chance *= token.doubted(risk).probability
        keys += keys_in(token.text)
        values.append(chance * (keys - 1) - (1 - chance) * cost)
    return values.index(max(values))


def _can_wait_for_a_key(token: DecodedToken) -> bool:
    """Whether it could be offered once its first character is typed. A template is written whole."""
    return (
        (is_word(token.kind) or token.kind in LITERALS) and len(token.text) > 1 and not token.is_conventional
    )
