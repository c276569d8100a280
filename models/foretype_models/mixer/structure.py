"""What the declarations say about each candidate."""

from itertools import islice
from typing import get_args

import numpy as np

from foretype_models.arrays import Floats
from foretype_models.java.declarations import TypeRef
from foretype_models.java.index import TypeIndex
from foretype_models.java.situation import Origin, Place, Situation
from foretype_models.lexer import is_name
from foretype_models.word_list import NO_MATCH, affinity

_ORIGINS = {origin: column for column, origin in enumerate(get_args(Origin))}
_KIND_GROUPS = ("local", "parameter", "field", "enum_constant", "method", "type_parameter", "package")
_KINDS = {kind: len(_ORIGINS) + column for column, kind in enumerate(_KIND_GROUPS)}
_TYPE = len(_ORIGINS) + len(_KINDS)
_KNOWN, _STATIC, _VOID, _FITS, _CALLED_FOR, _HINTED, _ENCLOSING, _COINED, _ORDER = range(
    _TYPE + 1, _TYPE + 10
)
_IMPORTABLE = _ORDER + 1
COLUMNS = _IMPORTABLE + 1
CONTEXT_COLUMNS = len(get_args(Place)) + 8 + 7
_NUMBERS = ("int", "long", "double", "float", "short", "byte", "char")


def propose_declared(situation: Situation, types: TypeIndex, typed: str) -> tuple[list[str], list[str]]:
    """Names that must be considered, and a wider pool for the network to choose from."""

    def fitting_typed(names: list[str]) -> list[str]:
        return [name for name in names if affinity(typed, name) > NO_MATCH] if typed else names

    pool = list(situation.names if situation.after_dot else situation.nearby)
    pool = fitting_typed(pool)
    fitting = islice((name for name in pool if name in situation.fitting), 8)
    called_for = fitting_typed(sorted(situation.called_for))
    may_be_a_type = len(typed) > 1 and typed[0].isupper() and not situation.after_dot
    elsewhere = types.starting_with(typed, 10) if may_be_a_type and not situation.declaring else []
    return [*pool[:10], *fitting, *called_for[:12], *elsewhere], (called_for[12:] + pool[10:])[:150]


def describe_declared(words: list[str], situation: Situation, types: TypeIndex, coined: list[str]) -> Floats:
    """[words, COLUMNS]"""
    cells = []
    for row, word in enumerate(words):
        if visible := situation.names.get(word):
            symbol = visible.symbols[0]
            marks = [_KNOWN, _ORIGINS[visible.origin], _KINDS.get(symbol.kind, _TYPE)]
            if symbol.static:
                marks.append(_STATIC)
            if symbol.type and symbol.type.name == "void":
                marks.append(_VOID)
            if word in situation.fitting:
                marks.append(_FITS)
            cells += [row * COLUMNS + mark for mark in marks]
        elif word[0].isupper() and types.named(word):
            cells.append(row * COLUMNS + _IMPORTABLE)
    columns = np.zeros((len(words), COLUMNS), np.float32)
    columns.flat[cells] = 1
    row_of = {word: row for row, word in enumerate(words)}
    expected = situation.expected.name.rpartition(".")[2] if situation.expected else ""
    for column, names in (
        (_CALLED_FOR, situation.called_for & row_of.keys()),
        (_HINTED, (*situation.hints, expected)),
        (_ENCLOSING, (situation.enclosing_type, situation.enclosing_method)),
        (_COINED, coined),
    ):
        columns[[row_of[name] for name in names if name in row_of], column] = 1
    for names in (situation.nearby[:20], coined):
        for order, name in enumerate(names):
            if name in row_of:
                columns[row_of[name], _ORDER] = 2 / (2 + order)
    return columns


def describe_situation(situation: Situation, above: list[str]) -> list[float]:
    return [
        *(situation.place == place for place in get_args(Place)),
        situation.after_dot,
        situation.after_dot and bool(situation.names),
        situation.exhaustive,
        situation.expected is not None,
        bool(situation.fitting),
        bool(situation.hints),
        bool(situation.called_for),
        situation.declaring is not None,
        *_describe_previous(situation, above),
    ]


def _describe_previous(situation: Situation, above: list[str]) -> list[bool]:
    """What the name just written was declared as, which says what can follow it."""
    is_plain_name = above and is_name(above[-1]) and above[-2:-1] not in (["."], ["::"])
    visible = situation.names.get(above[-1]) if is_plain_name else None
    if not visible:
        return [False] * 7
    symbol = visible.symbols[0]
    declared = symbol.type or TypeRef("")
    return [
        True,
        symbol.kind == "method",
        symbol.type is None,
        declared.name in _NUMBERS,
        declared.name == "boolean",
        declared.dimensions > 0,
        above[-1] in situation.fitting,
    ]
