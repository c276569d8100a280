"""The expert on analogy: it finds code of the same shape, and renames what came next there.

After `setTitle(from.getTitle());`, the tokens `setYear(from.` match with title renamed to year. So it
proposes `getYear`, and then the brackets. Token by token that carries whole lines and methods. It searches
the open file, and the project's files that are most like it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretype_models.experts.analogy.precedents import Precedent, precedents
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.experts.series import Series
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import is_name

# What the renaming did to the token that came next. A `varying` name was itself new in the precedent.
_STRENGTHS = (
    *(f"{it} in {source}" for source in ("file", "project") for it in ("unchanged", "replaced", "derived")),
    *("fixed in file", "fixed in project", "varying in file", "successor in file", "lacking in file"),
)
_COLUMN = {name: column for column, name in enumerate(_STRENGTHS)}
_VOTES = ("share of the vote", "log odds of the vote", "longest match")
_TEMPERATURE, _SCORE_OF_NONE = 3.0, 10.0  # of the softmax in which precedents vote


class _Match(NamedTuple):
    word: str
    outcome: str
    precedent: Precedent
    part: float  # of the precedent's vote


class Analogy(Expert):
    name = "analogy"
    description = "What comes next in code of the same shape, with its names carried over."
    feature_names = (*(f"{measure} {it}" for measure in ("best", "total") for it in _STRENGTHS), *_VOTES)
    context_feature_names = (*feature_names[: len(_STRENGTHS)], *_VOTES)

    def propose(self, context: CompletionContext) -> list[str]:
        """A name that exists nowhere is proposed only where one is being declared."""
        semantics = context.semantics
        is_new = semantics.declaring or semantics.naming
        return [
            word
            for word in context.cached(_rows)
            if is_new or not is_name(word) or context.is_in_use(word) or word in semantics.names
        ]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features, rows = (
            np.zeros((len(candidates), len(self.feature_names)), np.float32),
            context.cached(_rows),
        )
        for at, word in enumerate(candidates):
            if word in rows:
                features[at] = rows[word]
        return features

    def context_features(self, context: CompletionContext) -> Floats:
        best = np.array([[0.0] * len(self.feature_names), *context.cached(_rows).values()]).max(0)
        return np.concatenate([best[: len(_STRENGTHS)], best[-len(_VOTES) :]])


def share_of_the_vote(context: CompletionContext, token: str) -> float:
    """How far the precedents agree on a token, from 0 to 1, among those that fit what is typed."""
    votes = {word: vote for word, vote in context.cached(_votes).items() if word.startswith(context.typed)}
    return votes.get(token, 0.0) / (1 + sum(votes.values()))


def _rows(context: CompletionContext) -> dict[str, list[float]]:
    votes = context.cached(_votes)
    rows, total = {word: [0.0] * len(Analogy.feature_names) for word in votes}, 1 + sum(votes.values())
    for word, outcome, precedent, _ in context.cached(_matches):
        row, column = rows[word], _COLUMN[f"{outcome} in {precedent.source}"]
        row[column] = max(row[column], precedent.alignment.score / 10)
        row[len(_STRENGTHS) + column] += precedent.alignment.score / 20
        row[-1] = max(row[-1], math.log1p(precedent.alignment.length) / 3)
    for word, vote in votes.items():
        rows[word][-3:-1] = vote / total, math.log1p(vote / (total - vote)) / 3
    return rows


def _votes(context: CompletionContext) -> dict[str, float]:
    votes: dict[str, float] = {}
    for word, _, precedent, part in context.cached(_matches):
        weight = math.exp((precedent.alignment.score - _SCORE_OF_NONE) / _TEMPERATURE)
        votes[word] = votes.get(word, 0.0) + part * weight
    return votes


def _matches(context: CompletionContext) -> list[_Match]:
    return [match for precedent in precedents(context) for match in _carried_over(precedent, context)]


def _carried_over(precedent: Precedent, context: CompletionContext) -> Iterator[_Match]:
    """What the token after a precedent becomes here."""
    word, alignment = precedent.token, precedent.alignment
    if precedent.source == "file" and (declared := _declared_type(precedent, context)):
        yield _Match(declared, "replaced", precedent, 1)
    elif (carried := alignment.carried_over(word)) != word:
        yield _Match(
            carried, "replaced" if alignment.partners.get(word) == carried else "derived", precedent, 1
        )
    elif not is_name(word):
        yield _Match(word, "fixed", precedent, 1)
    elif precedent.source == "file":
        yield from _next_in_series(precedent, context)
    else:
        yield _Match(word, "unchanged", precedent, 1)


def _declared_type(precedent: Precedent, context: CompletionContext) -> str:
    """If the precedent went on with the type of its variable, the type of the one that replaces it."""
    if context.semantics.place != "parameters" or context.semantics.declaring:
        return ""
    series, pairs = context.cached(Series), precedent.alignment.partners.items()
    return next(
        (series.type_of(new) for old, new in pairs if old != new and series.type_of(old) == precedent.token),
        "",
    )


def _next_in_series(precedent: Precedent, context: CompletionContext) -> Iterator[_Match]:
    """No renaming has reached the name. It stays, or it is the one in which parallel code differs."""
    word, series, semantics = precedent.token, context.cached(Series), context.semantics
    partners, successor = precedent.alignment.partners, series.successor(word)
    varies = word not in partners and word in partners.values()
    lacking = series.lacking(word) if semantics.declaring and semantics.place == "members" else []
    if semantics.declaring and precedent.previous == series.type_of(word):
        lacking = [it for it in lacking if series.type_of(it) == semantics.declaring.name]
    yield from (_Match(it, "lacking", precedent, 1 / len(lacking)) for it in lacking)
    yield _Match(word, "varying" if varies else "unchanged", precedent, not (varies or lacking))
    if successor:
        yield _Match(successor, "successor", precedent, varies and not lacking)
