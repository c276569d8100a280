"""Aligns two runs of tokens that have the same shape, and finds which names stand for which.

`int getAge() throws Failure { return` aligns with `String getName() { return`: the `throws` clause is a gap,
`String` has become `int`, and `getName` has become `getAge`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.text.renaming import Renaming, renamed, renamings
from foretype_models.text.spacing import KINDS
from foretype_models.text.tokens import CHARACTER, FIXED_INDEX, NAME_CLASS, NUMBER, STRING, is_name
from foretype_models.text.written_types import PRIMITIVES

LENGTH = 48  # tokens that are compared
DECAY = 0.92 ** np.arange(LENGTH)
SAME_NAME = 2.0  # what a name adds to the score if it is the same, or renamed like the others
_DECAY = DECAY.tolist()
_MOST_GAPS, _LONGEST_GAP = 2, 7
_PAST_A_GAP = 0.4  # the weight of what lies further back
_GAPS = [(there, size - there) for size in range(1, _LONGEST_GAP + 1) for there in range(size + 1)]

# Names, literals and primitive types have one shape, and so do the tokens that end a statement.
SHAPE_OF_KIND = np.minimum(np.arange(KINDS), NAME_CLASS).astype(np.int8)
_OPERANDS = (*PRIMITIVES, STRING, CHARACTER, NUMBER, "0", "1", "true", "false", "null")
SHAPE_OF_KIND[[FIXED_INDEX[token] for token in _OPERANDS]] = NAME_CLASS
SHAPE_OF_KIND[[FIXED_INDEX["{"], FIXED_INDEX["}"]]] = _END = FIXED_INDEX[";"]


class Run(NamedTuple):
    """The tokens before a place, the nearest first."""

    tokens: Sequence[str]
    shapes: bytes


class Alignment(NamedTuple):
    score: float
    length: int  # tokens, up to the first gap, or name that is renamed in two ways
    partners: dict[str, str]  # what stands here for each operand there, the nearest first

    def carried_over(self, token: str) -> str:
        """What a token from there is here, by the nearest partner that has it, whole or in part."""
        for old, new in self.partners.items():
            if old == token:
                return new
            if old != new and is_name(old) and is_name(new) and is_name(token):
                derived = renamed(token, renamings(old, new))
                if derived != token:
                    return derived
        return token


def align(there: Run, here: Run, distance: int | None = None) -> Alignment:
    """Goes back from the end of both runs, over a few gaps within statements, until their shapes part.

    In one file `there` ends `distance` tokens before `here`, and must not be aligned with itself.
    """
    partners: dict[str, str] = {}
    changes: list[Renaming] = []
    score, length, is_consistent = 0.0, 0, True
    for at_there, at_here, gaps in _paired(there.shapes, here.shapes):
        if at_here - at_there == distance:
            break
        old, new, weight = there.tokens[at_there], here.tokens[at_here], _DECAY[at_here] * _PAST_A_GAP**gaps
        score += weight * (old == new or here.shapes[at_here] == NAME_CLASS)
        if here.shapes[at_here] == NAME_CLASS:
            if partners.get(old, new) != new:
                is_consistent = False
            elif old == new or old in partners or (changes and renamed(old, changes) == new):
                score += weight * SAME_NAME
            elif is_name(old) and is_name(new):
                changes += renamings(old, new)
            partners.setdefault(old, new)
        length += is_consistent and not gaps
    return Alignment(score, length, partners)


def _paired(there: bytes, here: bytes) -> list[tuple[int, int, int]]:
    """The positions of the same shape, each with the number of gaps passed."""
    pairs, gaps, one, other = [], 0, 0, 0
    while one < len(there) and other < len(here):
        if there[one] == here[other]:
            pairs.append((one, other, gaps))
            one, other = one + 1, other + 1
            continue
        resumed = (
            (one + left, other + right)
            for left, right in _GAPS
            if there[one + left : one + left + 2] == here[other + right : other + right + 2]
            and _END not in there[one : one + left] + here[other : other + right]
        )
        if gaps == _MOST_GAPS or not (found := next(resumed, None)):
            break
        (one, other), gaps = found, gaps + 1
    return pairs
