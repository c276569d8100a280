"""The expert on declarations: what is in scope, the receiver's members, and the expected type."""

from itertools import islice
from typing import get_args

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.context import rules_at, semantics_at, types_at
from foretype_models.languages.java.experts.name_generation import generate_names
from foretype_models.languages.java.rules.preferences import PREFERENCES
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef
from foretype_models.languages.java.types.members import Origin
from foretype_models.languages.java.types.semantic_context import Place, SemanticContext
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import is_name
from foretype_models.text.word_list import NO_MATCH, highest, match_score

_KINDS = ("local", "parameter", "field", "enum_constant", "method", "type_parameter", "package", "type")
_ORIGIN_COLUMN = {origin: column for column, origin in enumerate(get_args(Origin))}
_KIND_COLUMN = {kind: column for column, kind in enumerate(_KINDS, len(_ORIGIN_COLUMN))}
_FLAGS = (
    "known",
    "static",
    "void",
    "fits",
    "called for",
    "hinted",
    "enclosing",
    "generated",
    "order",
    "importable",
    *PREFERENCES,
)
_COLUMN = {flag: column for column, flag in enumerate(_FLAGS, len(_ORIGIN_COLUMN) + len(_KINDS))}
_NUMBERS = ("int", "long", "double", "float", "short", "byte", "char")


class Structure(Expert):
    name = "structure"
    description = "What is in scope, the receiver's members, and the type that is expected."
    feature_names = (*(f"origin {it}" for it in _ORIGIN_COLUMN), *(f"kind {it}" for it in _KINDS), *_FLAGS)
    context_feature_names = (
        *(f"place {place}" for place in get_args(Place)),
        "after dot",
        "receiver known",
        "members exhaustive",
        "type expected",
        *(f"any {it}" for it in ("fits", "hinted", "called for")),
        "declaring",
        *(f"previous {it}" for it in ("known", "method", "type", "number", "boolean", "array", "fits")),
    )

    def propose(self, context: CompletionContext) -> list[str]:
        """The nearest names and those that the place expects. Of the rest, the network picks a few."""
        semantics, typed = semantics_at(context), context.typed

        def fitting_typed(names: list[str]) -> list[str]:
            return [name for name in names if match_score(typed, name) > NO_MATCH] if typed else names

        pool = fitting_typed(list(semantics.names if semantics.after_dot else semantics.nearby))
        fitting = islice((name for name in pool if name in semantics.fitting), 8)
        called_for = fitting_typed(sorted(semantics.called_for))
        proposed = [*pool[:10], *fitting, *called_for[:12], *rules_at(context).expected_words(typed)]
        if len(typed) > 1 and typed[0].isupper() and not semantics.after_dot and not semantics.declaring:
            proposed += types_at(context.query).starting_with(typed, 10)
        if (
            semantics.declaring and semantics.place == "members"
        ):  # a member is often used before it is written
            used = context.file_counts.unqualified(typed)
            proposed += islice((name for name in used if name not in semantics.names), 8)
        if rest := (called_for[12:] + pool[10:])[:150]:
            scores = self.network.predict(context).score_generated(rest)
            proposed += [rest[number] for number in highest(scores, 16).tolist()]
        return proposed

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        semantics, rules, generated = semantics_at(context), rules_at(context), context.cached(generate_names)
        width, cells = len(self.feature_names), dict[int, float]()
        for row, word in enumerate(candidates):
            if not is_name(word):
                continue
            if visible := semantics.names.get(word):
                flags = [
                    _COLUMN["known"],
                    *_flags_of(visible.symbols[0], visible.origin, word in semantics.fitting),
                ]
            elif member := rules.once_imported(word):
                flags = [_COLUMN["importable"], *_flags_of(member[0], "import", member[1])]
            else:
                flags = (
                    [_COLUMN["importable"]]
                    if word[0].isupper() and types_at(context.query).named(word)
                    else []
                )
            for column in flags:
                cells[row * width + column] = 1
            for name, value in rules.preferences(word):
                cells[row * width + _COLUMN[name]] = value
        features = np.zeros((len(candidates), width), np.float32)
        features.flat[list(cells)] = list(cells.values())
        row_of = {word: row for row, word in enumerate(candidates)}
        expected = semantics.expected.name.rpartition(".")[2] if semantics.expected else ""
        for flag, names in (
            ("called for", semantics.called_for & row_of.keys()),
            ("hinted", (*semantics.hints, expected)),
            ("enclosing", (semantics.enclosing_type, semantics.enclosing_method)),
            ("generated", generated),
        ):
            features[[row_of[name] for name in names if name in row_of], _COLUMN[flag]] = 1
        for names in (semantics.nearby[:20], generated):
            for order, name in enumerate(names):
                if name in row_of:
                    features[row_of[name], _COLUMN["order"]] = 2 / (2 + order)
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        semantics = semantics_at(context)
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
            *_describe_previous(semantics, context.above),
        ]


def _flags_of(symbol: Symbol, origin: Origin, fits: bool) -> list[int]:
    """The columns that describe a declaration."""
    columns = [_ORIGIN_COLUMN[origin], _KIND_COLUMN.get(symbol.kind, _KIND_COLUMN["type"])]
    if symbol.static:
        columns.append(_COLUMN["static"])
    if symbol.type and symbol.type.name == "void":
        columns.append(_COLUMN["void"])
    return [*columns, _COLUMN["fits"]] if fits else columns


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
