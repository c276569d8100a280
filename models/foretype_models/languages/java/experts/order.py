"""The expert on what comes next in a method: the next member in order, and the variable not yet used.

It also describes a candidate's signature and the role of the expression, so that the mixer can pair them.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.context import semantics_at
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.tensors.arrays import Floats
from foretype_models.text.name_forms import ACCESSOR_PREFIXES, split_accessor
from foretype_models.text.pieces import camel_case, capitalised, pieces_of
from foretype_models.text.word_list import highest
from foretype_models.text.written_types import PRIMITIVES

_FEATURES = (
    "next member",
    "next member with the same verb",
    "soon after the last member",
    "soon before the last member",
    "same verb as the last member",
    "variable",
    "unused",
    "used once",
    "recently declared",
    "first unused",
    "unused import",
    "named as the next variable",
    "named as the last variable",
    "named as an unused variable",
    "shares a piece with an unused variable",
    "takes no argument",
    "takes several arguments",
    "takes the type of an unused variable",
    "gives a boolean",
    "gives a number",
    "gives a string",
    "gives its receiver",
    "deprecated",
    *(f"verb {verb}" for verb in ACCESSOR_PREFIXES),
)
_COLUMN = {name: column for column, name in enumerate(_FEATURES)}
_LEADS = ("; { }", "(", ",", "=", "return", "! && ||", "+", "== !=", "new", "->", ": ?")
_NEIGHBOURS, _RECENT_VARIABLES, _IMPORTS = 8, 8, 6


class _Progress(NamedTuple):
    """Where the code above the cursor has got to."""

    last_member: str
    following: list[str]  # the receiver's members that are declared after it, the nearest first
    preceding: list[str]
    same_verb: list[str]  # the first such member that starts with the same piece, if any
    next_variable: str
    unused: list[str]


class Order(Expert):
    name = "order"
    description = "The member declared after the last one used, and variables and imports not yet used."
    feature_names = _FEATURES
    context_feature_names = (*(f"after {it}" for it in _LEADS), "in a condition", "any unused", "any last")

    def propose(self, context: CompletionContext) -> list[str]:
        if context.follows_value:
            return []
        progress, semantics = context.cached(_progress), semantics_at(context)
        subjects = [progress.next_variable, *progress.unused]
        if not semantics.after_dot:
            return [*filter(semantics.names.__contains__, subjects), *self._likely_imports(context)]
        subjects += [context.file_uses.scanner.last_variable, *semantics.hints]
        accessors = (name for subject in filter(None, subjects) for name in _accessors(subject))
        return [
            *progress.following[:3],
            *progress.same_verb,
            *filter(semantics.names.__contains__, accessors),
        ]

    def _likely_imports(self, context: CompletionContext) -> list[str]:
        initial = context.typed[:1].lower()
        names = sorted(
            it for it in context.file_uses.scanner.unused_imports if initial in ("", it[0].lower())
        )
        if len(names) <= _IMPORTS:
            return names
        return [names[at] for at in highest(self.network.predict(context).score(names), _IMPORTS).tolist()]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        if context.follows_value:
            return np.zeros((len(candidates), len(_FEATURES)))
        progress, semantics, uses = context.cached(_progress), semantics_at(context), context.file_uses
        scanner = uses.scanner
        last_verb = pieces_of(progress.last_member)[0]
        unused_types = {uses.variables[name].type[0] for name in progress.unused}
        unused_pieces = {piece for name in progress.unused for piece in pieces_of(name)}
        receiver = semantics.receiver_type
        subjects: dict[str, list[int]] = {}
        for feature, names in (
            ("named as the next variable", [progress.next_variable]),
            ("named as the last variable", [scanner.last_variable]),
            ("named as an unused variable", progress.unused),
        ):
            for name in names:
                subjects.setdefault(_subject(name), []).append(_COLUMN[feature])

        features, width, cells = np.zeros((len(candidates), len(_FEATURES)), np.float32), len(_FEATURES), []
        for row, word in enumerate(candidates):
            pieces = pieces_of(word)
            marks = [*subjects.get(_subject(word), ()), *_VERB_COLUMN.get(pieces[0], ())]
            if pieces[0] == last_verb:
                marks.append(_COLUMN["same verb as the last member"])
            if not unused_pieces.isdisjoint(pieces):
                marks.append(_COLUMN["shares a piece with an unused variable"])
            if word in scanner.unused_imports:
                marks.append(_COLUMN["unused import"])
            if word in uses.variables:
                marks += _USE_COLUMNS[min(uses.times_used(word), 2)]
                age = scanner.position - uses.variables[word].at
                features[row, _COLUMN["recently declared"]] = 1 - math.log1p(age) / 8
            if visible := semantics.names.get(word):
                marks += _signature_columns(visible.symbols[0], receiver, unused_types)
            cells += [row * width + mark for mark in marks]
        features.flat[cells] = 1

        row_of = {word: row for row, word in enumerate(candidates)}
        for feature, names in (
            ("next member", progress.following[:1]),
            ("next member with the same verb", progress.same_verb),
            ("soon after the last member", progress.following),
            ("soon before the last member", progress.preceding),
            ("first unused", progress.unused),
        ):
            for order, name in enumerate(names):
                if name in row_of:
                    features[row_of[name], _COLUMN[feature]] = 2 / (2 + order)
        return features

    def context_features(self, context: CompletionContext) -> list[float]:
        use, progress = context.file_uses.scanner.use_of("_"), context.cached(_progress)
        leads = (use.lead in group.split() for group in _LEADS)
        return [*leads, use.callee in ("if", "while"), bool(progress.unused), bool(progress.last_member)]


_VERB_COLUMN = {verb: [_COLUMN[f"verb {verb}"]] for verb in ACCESSOR_PREFIXES}
_USE_COLUMNS = [
    [_COLUMN["variable"], *map(_COLUMN.__getitem__, it)] for it in (["unused"], ["used once"], [])
]
_RESULT_COLUMN = dict.fromkeys(PRIMITIVES - {"void"}, _COLUMN["gives a number"]) | {
    "boolean": _COLUMN["gives a boolean"],
    "String": _COLUMN["gives a string"],
}


def _progress(context: CompletionContext) -> _Progress:
    scanner, semantics = context.file_uses.scanner, semantics_at(context)
    use, following, preceding = scanner.use_of("_"), [], []
    last = use.last_on_receiver or use.last_member
    if semantics.after_dot and last in semantics.names:
        members = list(semantics.names)
        at = members.index(last)
        following, preceding = members[at + 1 : at + 1 + _NEIGHBOURS], members[:at][: -_NEIGHBOURS - 1 : -1]
    same_verb = [name for name in following if pieces_of(name)[0] == pieces_of(last)[0]][:1]
    variables = list(context.file_uses.variables)
    next_variable = dict(pairwise(variables)).get(scanner.last_variable, "")
    unused = [name for name in variables[-_RECENT_VARIABLES:] if not context.file_uses.times_used(name)]
    return _Progress(last, following, preceding, same_verb, next_variable, unused)


def _signature_columns(symbol: Symbol, receiver: str, unused_types: set[str]) -> list[int]:
    columns = [_COLUMN["deprecated"]] if symbol.deprecated else []
    if symbol.type:
        result = simple_name(symbol.type.name)
        if result == receiver:
            columns.append(_COLUMN["gives its receiver"])
        if result in _RESULT_COLUMN:
            columns.append(_RESULT_COLUMN[result])
    if symbol.parameters:
        if len(symbol.parameters) > 1:
            columns.append(_COLUMN["takes several arguments"])
        if simple_name(symbol.parameters[0].type.name) in unused_types:
            columns.append(_COLUMN["takes the type of an unused variable"])
    elif symbol.kind == "method":
        columns.append(_COLUMN["takes no argument"])
    return columns


@lru_cache(maxsize=1 << 13)
def _subject(name: str) -> str:
    """What a name is about: `getYear`, `mYear` and `YEAR` all give `year`."""
    return "".join(_subject_pieces(name))


def _subject_pieces(name: str) -> tuple[str, ...]:
    pieces = split_accessor(name)[1]
    return pieces[1:] if len(pieces) > 1 and pieces[0] == "m" else pieces


@lru_cache(maxsize=1 << 10)
def _accessors(name: str) -> tuple[str, ...]:
    stem = camel_case(_subject_pieces(name))
    return stem, *(verb + capitalised(stem) for verb in ACCESSOR_PREFIXES)
