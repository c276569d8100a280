"""The expert on analogy: it finds code of the same shape, and renames what came next there.

After `setTitle(from.getTitle());`, the tokens `setYear(from.` match with title renamed to year. So it
proposes `getYear`, and then the brackets. Token by token that carries whole lines and methods. It searches
the open file, and the project's files that are most like it.
"""

import math
from collections.abc import Iterator

import numpy as np

from foretype_models.experts.analogy.parallel_code import Match, ParallelCode
from foretype_models.experts.analogy.precedents import Precedent, precedents
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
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


class Analogy(Expert):
    name = "analogy"
    description = "What comes next in code of the same shape, with its names carried over."
    feature_names = (*(f"{measure} {it}" for measure in ("best", "total") for it in _STRENGTHS), *_VOTES)
    context_feature_names = (*feature_names[: len(_STRENGTHS)], *_VOTES)

    def propose(self, context: CompletionContext) -> list[str]:
        """A name that exists nowhere is proposed only where one is being declared."""
        semantics = context.semantics
        return [
            word
            for word in context.cached(_rows)
            if semantics.is_new_name
            or not is_name(word)
            or context.is_in_use(word)
            or semantics.is_in_scope(word)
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


def _matches(context: CompletionContext) -> list[Match]:
    parallels = context.query.language.service(ParallelCode)
    return [match for it in precedents(context) for match in _carried_over(it, context, parallels)]


def _carried_over(
    precedent: Precedent, context: CompletionContext, parallels: ParallelCode
) -> Iterator[Match]:
    """What the token after a precedent becomes here."""
    word, alignment = precedent.token, precedent.alignment
    if precedent.source == "file" and (declared := parallels.declared_type(precedent, context)):
        yield Match(declared, "replaced", precedent, 1)
    elif (carried := alignment.carried_over(word)) != word:
        yield Match(
            carried, "replaced" if alignment.partners.get(word) == carried else "derived", precedent, 1
        )
    elif not is_name(word):
        yield Match(word, "fixed", precedent, 1)
    elif precedent.source == "file":
        yield from parallels.next_in_series(precedent, context)
    else:
        yield Match(word, "unchanged", precedent, 1)
