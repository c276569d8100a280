"""The expert on analogy in a plain file: it finds text of the same shape, and renames what came next there.

After `<result column="title" property="title"/>`, the text `<result column="first_name" property="` matches
with title renamed. So it proposes `first_name`, and also `firstName`.
"""

import math
from collections.abc import Iterator

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.pieces import camel_case, pieces_of
from foretype_models.text.renaming import renamed, renamings
from foretype_models.text.spacing import kind_of
from foretype_models.text.tokens import BLANK, KEYWORDS, NAME_CLASS, NUMBER

_OUTCOMES = ("unchanged", "repeated", "replaced", "derived", "respelt", "successor", "outdated")
_FEATURES = (
    *(f"{it} {outcome}" for it in ("best", "vote") for outcome in _OUTCOMES),
    *("share of the vote", "share of the nearby vote", "longest match", "nearness", "leads on to the rest"),
)
_VOTE = len(_OUTCOMES)  # the first column of votes
_SHARE, _NEARBY_SHARE, _LONGEST, _NEARNESS, _LEADS_ON = range(2 * len(_OUTCOMES), len(_FEATURES))
_FIRST_LOOK, _DEPTH = 8, 56  # tokens that are compared at every place, and at the best ones
_SHORTLIST, _PRECEDENTS = 96, 12
_ANY_WORD = -2
_OTHER_WORD, _OTHER_SHAPE = 0.85, 0.3  # what is left of a match's weight further back
_TEMPERATURE, _SCORE_OF_NONE = 1.5, 2.0  # of the softmax in which precedents vote
_IS_WORD = np.array([kind >= NAME_CLASS for kind in range(NAME_CLASS + 2)])
_IS_WORD[[kind_of(it) for it in (*KEYWORDS, NUMBER, "0", "1")]] = True


class PlainAnalogy(Expert):
    name = "analogy"
    description = "What comes next in text of the same shape, with its names carried over."
    feature_names = context_feature_names = _FEATURES

    def propose(self, context: CompletionContext) -> list[str]:
        return list(context.cached(_rows))

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        rows, nothing = context.cached(_rows), [0.0] * len(_FEATURES)
        return np.array([rows.get(word, nothing) for word in candidates], np.float32)

    def context_features(self, context: CompletionContext) -> Floats:
        best: Floats = np.array([[0.0] * len(_FEATURES), *context.cached(_rows).values()]).max(0)
        return best


def _rows(context: CompletionContext) -> dict[str, list[float]]:
    counts, words = context.file_counts, context.numbering.words
    stream, at = counts.stream, counts.at
    places, scores, weights = _precedents(stream, counts.kinds, at)
    if not len(places):
        return {}
    votes = np.exp((scores - scores[0]) / _TEMPERATURE)
    nearness = 30 / (30 + np.abs(places - at))
    none = math.exp((_SCORE_OF_NONE - scores[0]) / _TEMPERATURE)
    votes, nearby = votes / (votes.sum() + none), votes * nearness / (votes @ nearness + 0.1 * none)
    here, following = stream[at - 1 :: -1][:_DEPTH].tolist(), stream[at + 1 : at + 3].tolist()
    rows: dict[str, list[float]] = {}
    for number, place in enumerate(places.tolist()):
        there = stream[place - 1 :: -1][: int((weights[number] > 0.05).sum())].tolist()
        pairs = [(words[old], words[new]) for old, new in zip(there, here, strict=False) if min(old, new) > 0]
        matched = next((back for back, (old, new) in enumerate(pairs) if old != new), len(pairs))
        leads_on = stream[place + 1 : place + 3].tolist() == following
        for word, outcome in _carried_over(words[stream[place]], pairs):
            row, column = rows.setdefault(word, [0.0] * len(_FEATURES)), _OUTCOMES.index(outcome)
            row[column] = max(row[column], math.log1p(scores[number]) / 3)
            row[_VOTE + column] += votes[number]
            if outcome not in ("outdated", "respelt", "successor"):
                row[_SHARE] += votes[number]
                row[_NEARBY_SHARE] += nearby[number]
            row[_LONGEST] = max(row[_LONGEST], math.log1p(matched) / 3)
            row[_NEARNESS] = max(row[_NEARNESS], nearness[number])
            row[_LEADS_ON] += votes[number] * leads_on
    return rows


def _precedents(stream: Integers, kinds: Integers, at: int) -> tuple[Integers, Floats, Floats]:
    """The places most like the cursor's, best first; their scores; and [places, tokens back] weights."""
    shapes = np.where(_IS_WORD[kinds], _ANY_WORD, stream)
    places = np.flatnonzero(shapes[:-1] == shapes[at - 1]) + 1
    places = places[places != at]
    for depth, count in ((_FIRST_LOOK, _SHORTLIST), (_DEPTH, _PRECEDENTS)):
        back = np.arange(1, min(depth, at) + 1)
        there, is_word = np.maximum(places[:, None] - back, 0), shapes[at - back] == _ANY_WORD
        is_same, is_alike = stream[there] == stream[at - back], shapes[there] == shapes[at - back]
        weights = np.where(is_same, 0.98, np.where(is_alike, _OTHER_WORD, _OTHER_SHAPE)).cumprod(1)
        worth = np.where(is_word, 2.0, np.where(kinds[at - back] == kind_of(BLANK), 0.3, 0.8))
        scores = (weights * np.where(is_same, worth, 0.4 * is_alike)).sum(1)
        best = np.argsort(1e-5 * np.abs(places - at) - scores)[:count]
        places, scores, weights = places[best], scores[best], weights[best]
    return places, scores, weights


def _carried_over(word: str, pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """What the token after a precedent may become, given the tokens before the two, the nearest first."""
    pairs = [it for it in pairs if it[0][0].isalnum() and it[1][0].isalnum()] if word[0].isalnum() else []
    partner = next((new for old, new in pairs if old == word), None)
    changes = (it for old, new in pairs if old != new for it in renamings(old, new))
    if partner == word:
        yield word, "repeated"
    elif (carried := partner or renamed(word, changes)) != word:
        yield carried, "replaced" if partner else "derived"
        yield word, "outdated"
        pieces = pieces_of(carried)
        yield from ((it, "respelt") for it in (camel_case(pieces), "_".join(pieces)) if it != carried)
    else:
        yield word, "unchanged"
    if word.isdecimal() and len(word) < 10:
        yield str(int(word) + 1).zfill(len(word)), "successor"
