"""Tells whether expressions can be repeated, dropped or reordered without changing what a program does."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.languages.java.types.operators import ASSIGNMENTS
from foretype_models.text.tokens import is_name

Span = tuple[int, int]
"""A range of positions."""

_ASSIGNMENTS = frozenset((*ASSIGNMENTS, "<<=", "++", "--"))  # `>>=` is lexed as `>` and `>=`


def keeps_effects(source: JavaSource, old: Sequence[Span], new: Sequence[Span]) -> bool:
    """Whether evaluating the expressions `new` in turn does what evaluating `old` did."""
    effects = {it for it in old if has_effect(source, it)}
    if Counter(it for it in old if it in effects) != Counter(it for it in new if it in effects):
        return False
    swapped = (pair for pair in combinations(new, 2) if old.index(pair[0]) > old.index(pair[1]))
    return not any(
        one in effects and (other in effects or _may_change(source, other, one))
        for pair in swapped
        for one, other in (pair, pair[::-1])
    )


def has_effect(source: JavaSource, span: Span) -> bool:
    """Any call may have one. A lambda has none, since its body runs later."""
    tokens = source.tokens
    if "->" in (tokens[span[0] + 1], tokens[source.code.closer.get(span[0], span[0]) + 1]):
        return False
    return _assigns(source, span) or any(
        tokens[at] == "(" and (is_name(tokens[at - 1]) or tokens[at - 1] == ">") for at in range(*span)
    )


def _assigns(source: JavaSource, span: Span) -> bool:
    tokens = source.tokens[span[0] : span[1]]
    return not _ASSIGNMENTS.isdisjoint(tokens) or (">", ">=") in pairwise(tokens)


def _may_change(source: JavaSource, read: Span, effect: Span) -> bool:
    """Whether one expression's effect may change another's value. No call assigns a local or a constant."""
    bindings = [source.binder.binding(at) for at in range(*read) if is_name(source.tokens[at])]
    if bindings and (_assigns(source, effect) or "[" in source.tokens[read[0] : read[1]]):
        return True
    return any(not it or (it.kind == "field" and not (it.symbol and it.symbol.final)) for it in bindings)
