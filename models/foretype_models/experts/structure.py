"""What the declarations say about each candidate."""

from itertools import islice
from typing import get_args

import numpy as np

from foretype_models.java.syntax.declarations import TypeRef
from foretype_models.java.types.index import TypeIndex
from foretype_models.java.types.semantic_context import Origin, Place, SemanticContext
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import is_name
from foretype_models.text.word_list import NO_MATCH, match_score

_ORIGINS = {origin: column for column, origin in enumerate(get_args(Origin))}
_KIND_GROUPS = ("local", "parameter", "field", "enum_constant", "method", "type_parameter", "package")
_KINDS = {kind: len(_ORIGINS) + column for column, kind in enumerate(_KIND_GROUPS)}
_TYPE = len(_ORIGINS) + len(_KINDS)
_KNOWN, _STATIC, _VOID, _FITS, _CALLED_FOR, _HINTED, _ENCLOSING, _GENERATED, _ORDER = range(
    _TYPE + 1, _TYPE + 10
)
_IMPORTABLE = _ORDER + 1
COLUMNS = _IMPORTABLE + 1
CONTEXT_COLUMNS = len(get_args(Place)) + 8 + 7
_NUMBERS = ("int", "long", "double", "float", "short", "byte", "char")


def propose_declared(semantics: SemanticContext, types: TypeIndex, typed: str) -> tuple[list[str], list[str]]:
    """Names that must be considered, and a wider pool for the network to choose from."""

    def fitting_typed(names: list[str]) -> list[str]:
        return [name for name in names if match_score(typed, name) > NO_MATCH] if typed else names

    pool = list(semantics.names if semantics.after_dot else semantics.nearby)
    pool = fitting_typed(pool)
    fitting = islice((name for name in pool if name in semantics.fitting), 8)
    called_for = fitting_typed(sorted(semantics.called_for))
    may_be_a_type = len(typed) > 1 and typed[0].isupper() and not semantics.after_dot
    elsewhere = types.starting_with(typed, 10) if may_be_a_type and not semantics.declaring else []
    return [*pool[:10], *fitting, *called_for[:12], *elsewhere], (called_for[12:] + pool[10:])[:150]


def describe_declared(
    words: list[str], semantics: SemanticContext, types: TypeIndex, generated_names: list[str]
) -> Floats:
    """[words, COLUMNS]"""
    cells = []
    for row, word in enumerate(words):
        if visible := semantics.names.get(word):
            symbol = visible.symbols[0]
            marks = [_KNOWN, _ORIGINS[visible.origin], _KINDS.get(symbol.kind, _TYPE)]
            if symbol.static:
                marks.append(_STATIC)
            if symbol.type and symbol.type.name == "void":
                marks.append(_VOID)
            if word in semantics.fitting:
                marks.append(_FITS)
            cells += [row * COLUMNS + mark for mark in marks]
        elif word[0].isupper() and types.named(word):
            cells.append(row * COLUMNS + _IMPORTABLE)
    columns = np.zeros((len(words), COLUMNS), np.float32)
    columns.flat[cells] = 1
    row_of = {word: row for row, word in enumerate(words)}
    expected = semantics.expected.name.rpartition(".")[2] if semantics.expected else ""
    for column, names in (
        (_CALLED_FOR, semantics.called_for & row_of.keys()),
        (_HINTED, (*semantics.hints, expected)),
        (_ENCLOSING, (semantics.enclosing_type, semantics.enclosing_method)),
        (_GENERATED, generated_names),
    ):
        columns[[row_of[name] for name in names if name in row_of], column] = 1
    for names in (semantics.nearby[:20], generated_names):
        for order, name in enumerate(names):
            if name in row_of:
                columns[row_of[name], _ORDER] = 2 / (2 + order)
    return columns


def describe_semantics(semantics: SemanticContext, above: list[str]) -> list[float]:
    return [
        *(semantics.place == place for place in get_args(Place)),
        semantics.after_dot,
        semantics.after_dot and bool(semantics.names),
        semantics.exhaustive,
        semantics.expected is not None,
        bool(semantics.fitting),
        bool(semantics.hints),
        bool(semantics.called_for),
        semantics.declaring is not None,
        *_describe_previous(semantics, above),
    ]


def _describe_previous(semantics: SemanticContext, above: list[str]) -> list[bool]:
    """What the name just written was declared as, which says what can follow it."""
    is_plain_name = above and is_name(above[-1]) and above[-2:-1] not in (["."], ["::"])
    visible = semantics.names.get(above[-1]) if is_plain_name else None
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
        above[-1] in semantics.fitting,
    ]
