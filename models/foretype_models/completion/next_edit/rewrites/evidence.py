"""Weighs, in points, how likely a match of a rewrite is to be a place that the user means to change.

The points were chosen by replaying real commits, as `benchmarks.commits` does.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from foretype_models.completion.next_edit.rewrites.pattern import Pattern
from foretype_models.completion.next_edit.rule import Example
from foretype_models.text.tokens import is_name

ENOUGH = 7.5
REACH = 6  # tokens on either side of a change that are compared
MOST_MATCHES = 200  # in one file

_NAME, _KEYWORD, _MARK = 2.0, 1.0, 0.5  # what one token weighs
_MOST_LIKENESS, _MOST_FOR_PATTERN = 8.0, 4.0
_REPEATS = (0.0, 3.0, 4.0)  # for one example, for two, and for more
_SHORT_ADDITION = 5.0  # more new code than this is seldom wanted twice
_SKIPPED = 5.0  # the user has left a match above the last example as it is
_EACH_LATER_EDIT, _ABOVE_CURSOR, _FAR_AWAY = 2.0, 2.0, 3.0
_NEAR_LINES = 80


def weighed(
    old: Pattern, new: Pattern, matches: Sequence[Example], examples: Sequence[Example]
) -> list[float]:
    """The evidence for each of a file's matches, which come from the top down."""
    if not matches:
        return []
    olds, news = (Counter(it for it in side if isinstance(it, str)) for side in (old, new))
    matched, removed, added = (_weight(it.elements()) for it in (olds, olds - news, news - olds))
    points = (
        _REPEATS[min(len(examples), len(_REPEATS)) - 1]
        + min(removed, 3) / 4  # what was wrong here is likely wrong elsewhere too
        - min(max(added - _SHORT_ADDITION, 0), _MOST_LIKENESS)
    )
    likenesses = [_likeness(it, min(matched, _MOST_FOR_PATTERN), examples) for it in matches]
    # Only matches that are as like the examples speak against one: most `int`s are no `final int x = (`.
    against = {
        least: _against(
            [it for it, own in zip(matches, likenesses, strict=True) if own >= least], examples[-1]
        )
        for least in set(likenesses)
    }
    return [points + it - against[it] for it in likenesses]


def doubt(age: int, is_above_cursor: bool, lines_away: int) -> float:
    """What is taken off a match's evidence, by where the user has gone since."""
    return _EACH_LATER_EDIT * age + _ABOVE_CURSOR * is_above_cursor + _FAR_AWAY * (lines_away > _NEAR_LINES)


def confidence_of(evidence: float) -> float:
    return 1 / (1 + math.exp((ENOUGH - 2 - evidence) / 2))


def _against(matches: Sequence[Example], last: Example) -> float:
    """A pattern that is everywhere is common, not wrong. So is one that the user has passed over."""
    is_skipped = matches[0].key == last.key and matches[0].offset < last.offset
    return math.log2(len(matches)) / 2 + _SKIPPED * is_skipped


def _likeness(match: Example, matched: float, examples: Sequence[Example]) -> float:
    """How much a match and its neighbours have of one example, less what it lacks of what all have."""
    own = [(_agreement(match.left, it.left), _agreement(match.right, it.right)) for it in examples]
    first = examples[0]
    shared = [(_agreement(first.left, it.left), _agreement(first.right, it.right)) for it in examples]
    lacking = sum(
        max(min(_KEYWORD, *(it[side] for it in shared)) - max(it[side] for it in own), 0) for side in (0, 1)
    )
    if len(examples) > 1:
        lacking += _NAME * _lacks_name(match.left, [it.left for it in examples])
        lacking += _NAME * _lacks_name(match.right, [it.right for it in examples])
    return min(matched + max(map(sum, own)), _MOST_LIKENESS) - lacking * min(len(examples), 2)


def _lacks_name(side: tuple[str, ...], of_examples: Sequence[tuple[str, ...]]) -> bool:
    """Whether the same name stands beside every example, perhaps after a dot, and not on this side."""
    reach = 1 + (of_examples[0][0] == ".")
    shared, *others = {it[:reach] for it in of_examples}
    return not others and _weight_of(shared[-1]) == _NAME and side[:reach] != shared


def _agreement(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """The weight of the tokens that two sequences start with. They may differ in one name or literal."""
    points, may_skip = 0.0, True
    for token, others in zip(one, other, strict=True):
        if token and token == others:
            points += _weight_of(token)
        elif may_skip and _weight_of(token) == _weight_of(others) == _NAME:
            may_skip = False
        else:
            break
    return points


def _weight(tokens: Iterable[str]) -> float:
    return sum(map(_weight_of, tokens))


def _weight_of(spelling: str) -> float:
    if not (spelling[:1].isalnum() or spelling.startswith(('"', "_", "$"))):
        return _MARK
    return _NAME if is_name(spelling) else _KEYWORD
