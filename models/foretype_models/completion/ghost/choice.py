"""Chooses how much ghost text to show, by the keys that it can be expected to save.

A longer text spares a Tab, but one wrong token loses all of it and has to be read.
"""

from collections.abc import Sequence
from typing import NamedTuple

from foretype_models.completion.ghost.decoding import LITERALS, DecodedToken
from foretype_models.text.language import Language
from foretype_models.text.tokens import is_word

LEAST_KEYS = 2  # or Tab would save none


class Costs(NamedTuple):
    """A risk multiplies the odds against a word of which no letter is typed: one key would tell more."""

    reject: float  # keys that a wrong text costs, times the user's threshold
    first_word_risk: float
    later_word_risk: float


# Chosen on commits of gson and NewPipe, and the last on those of click and coil.
_ALONE, _DRAFTED, _DRAFTED_PLAIN = Costs(20, 4, 4), Costs(50, 8, 4), Costs(40, 8, 4)


def costs_of(language: Language, is_drafted: bool) -> Costs:
    return (_DRAFTED_PLAIN if language.is_plain else _DRAFTED) if is_drafted else _ALONE


def keys_in(text: str) -> int:
    return len("".join(text.split()))


def best_length(tokens: Sequence[DecodedToken], given: int, threshold: float, costs: Costs) -> int:
    """How many of the tokens to show, if the user has typed or selected so many of their characters."""
    values, keys, chance = [0.0], -given, 1.0
    for at, token in enumerate(tokens):
        risk = costs.later_word_risk if at else 1 if given else costs.first_word_risk
        chance *= token.doubted(risk if _can_wait_for_a_key(token) else 1).probability
        keys += keys_in(token.text)
        values.append(chance * (keys - 1) - (1 - chance) * threshold * costs.reject)
    return values.index(max(values))


def _can_wait_for_a_key(token: DecodedToken) -> bool:
    """Whether it could be offered once its first character is typed. A template is written whole."""
    return (
        (is_word(token.kind) or token.kind in LITERALS) and len(token.text) > 1 and not token.is_conventional
    )
