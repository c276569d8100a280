"""Counts how each word is used: called, declared, after a dot, and so on."""

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import KINDS, TYPE_NAME
from foretype_models.text.tokens import FIXED_INDEX, NAME_CLASS


def _classes(*groups: str) -> Integers:
    """Kind of a neighbouring token → its group's number; the last number is for all other kinds."""
    kinds = {**FIXED_INDEX, "name": NAME_CLASS, "Type": TYPE_NAME}
    classes = np.full(KINDS, len(groups))
    for number, group in enumerate(groups):
        classes[[kinds[token] for token in group.split()]] = number
    return classes


PRECEDED = _classes(
    ". ::", "new", "@", "Type > ] int long boolean void char byte double float", "; { }", "( ,"
)
TYPE, BEFORE_A_USE = 3, (4, 5, 6)  # groups of PRECEDED
_FOLLOWED = _classes("(", ".", "name", ";", "=")
_BEFORE, _AFTER = int(PRECEDED.max()) + 1, int(_FOLLOWED.max()) + 1
ROLES = _BEFORE + _AFTER
CALLED = _BEFORE  # the column that counts uses followed by `(`
FEATURE_NAMES = (
    *(f"share after {it}" for it in ("dot", "new", "@", "type", "statement", "bracket or comma", "other")),
    *(f"share before {it}" for it in ("(", ".", "name", ";", "=", "other")),
    "uses",
    "uses after a token like the last",
    "share after a token like the last",
)


def count_roles(rows: Integers, before: Integers, after: Integers, words: int) -> Floats:
    """[words, ROLES], from each use's word and the kinds of the tokens on either side of it."""
    cells = np.concatenate([rows * ROLES + PRECEDED[before], rows * ROLES + _BEFORE + _FOLLOWED[after]])
    return np.bincount(cells, minlength=words * ROLES).reshape(words, ROLES).astype(np.float32)


def uses_of(roles: Floats) -> Floats:
    uses: Floats = roles[:, :_BEFORE].sum(1)
    return uses


def describe_roles(roles: Floats, previous_kind: int) -> Floats:
    """[words, features]: each role's share, the uses in all, and the uses after a token like the last."""
    uses, alike = uses_of(roles)[:, None], roles[:, PRECEDED[previous_kind], None]
    columns = [roles / (uses + 0.5), np.log1p(uses) / 4, np.log1p(alike) / 3, alike / (uses + 0.5)]
    return np.concatenate(columns, 1)
