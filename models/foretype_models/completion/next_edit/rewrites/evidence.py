"""Weighs, in points, how likely a match of a rewrite is to be a place that the user means to change."""

import math
from collections.abc import Sequence

from foretype_models.completion.next_edit.rewrites.pattern import Pattern
from foretype_models.completion.next_edit.rule import Example
from foretype_models.completion.next_edit.source import Source
from foretype_models.text.lexer import is_name, is_word, lex

REACH = 6
_NAME, _KEYWORD, _MARK = 2.0, 1.0, 0.5  # for each token that a site has in common with an example
_MOST_NAMES, _MOST_AGREEMENT = 2, 6.0
_REPEAT, _MOST_REPEATS = 2.0, 2  # for each example after the first
_BOTH_SIDES = 2.0  # the site agrees on each side where all the examples do


ENOUGH = 8.0
MOST_MATCHES = 200


def confidence_of(evidence: float) -> float:
    return 1 / (1 + math.exp((ENOUGH - 5 - evidence) / 3))


def doubt(age: int, is_passed: bool) -> float:
    return 6 * is_passed + 100 * age


def example_at(source: Source, start: int, end: int) -> Example:
    return Example(
        source.key, source.spellings(start - REACH, start)[::-1], source.spellings(end, end + REACH)
    )


def evidence_for(
    pattern: Pattern, new: Pattern, site: Example, examples: Sequence[Example], matches: int
) -> float:
    names = sum(isinstance(it, str) and is_name(lex(it)[0]) for it in pattern)
    agreements = [tuple(map(_agreement, site[1:3], example[1:3])) for example in examples]  # [example, side]
    shared = [min(_agreement(examples[0][side], it[side]) for it in examples) for side in (1, 2)]
    fits = all(max(it[side] for it in agreements) >= min(shared[side], _KEYWORD) for side in (0, 1))
    return (
        _NAME * min(names, _MOST_NAMES)
        + min(max(map(sum, agreements)), _MOST_AGREEMENT)
        + _REPEAT * min(len(examples) - 1, _MOST_REPEATS)
        + _BOTH_SIDES * fits
        - 2 * all(it.key != site.key for it in examples)
        - math.log2(matches)
    )


def _agreement(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """The points for the tokens that two sequences start with. They may differ in one name."""
    points, may_skip = 0.0, True
    for spelling, others in zip(one, other, strict=True):
        token, others_token = (lex(it)[0] if it else "" for it in (spelling, others))
        if token and spelling == others:
            points += _NAME if is_name(token) else _KEYWORD if is_word(token) else _MARK
        elif token and others_token and is_name(token) and is_name(others_token) and may_skip:
            may_skip = False
        else:
            break
    return points
