"""Sets the features of all experts side by side: one row for each candidate, and one for the place."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.ranking.candidates import gather_candidates
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import kind_of
from foretype_models.text.tokens import START

KINDS_BEFORE = 3
_TYPED_FEATURES = ("any letter", "several letters", "letters", "capital")


class FeatureLayout:
    """The name of each column, such as `structure/static`, and the columns that belong to each expert."""

    def __init__(self, experts: Sequence[type[Expert]]) -> None:
        self.experts = experts
        self.expert_names = tuple(expert.name for expert in experts)
        self.names, self.columns_of = _side_by_side({it.name: it.feature_names for it in experts})
        self.context_names, self.context_columns_of = _side_by_side(
            {**{it.name: it.context_feature_names for it in experts}, "typed": _TYPED_FEATURES}
        )


def _side_by_side(groups: Mapping[str, Sequence[str]]) -> tuple[list[str], dict[str, slice]]:
    ends = dict(zip(groups, accumulate(map(len, groups.values())), strict=True))
    slices = {group: slice(ends[group] - len(names), ends[group]) for group, names in groups.items()}
    return [f"{group}/{name}" for group, names in groups.items() for name in names], slices


@dataclass(frozen=True, eq=False)
class CandidateFeatures:
    """The mixer's input for one token."""

    words: list[str]
    columns: Floats  # [words, features]
    kinds: Integers  # [words]
    match_scores: Floats  # [words]: how well each fits what is typed
    proposers: Integers  # [words]: a bit for each expert that proposed it
    context: Floats  # [context features]
    kinds_before: Integers  # [KINDS_BEFORE]


class FeatureExtractor:
    """Extracts the features at one place. A word's row is computed once, and reused at each letter typed."""

    def __init__(self, layout: FeatureLayout, experts: Sequence[Expert], context: CompletionContext) -> None:
        self._layout, self._experts = layout, experts
        self._context = np.zeros(len(layout.context_names), np.float32)
        for expert in experts:
            self._context[layout.context_columns_of[expert.name]] = expert.context_features(context)
        before = ([START] * KINDS_BEFORE + context.above[-KINDS_BEFORE:])[-KINDS_BEFORE:]
        self._kinds_before = np.array([kind_of(token) for token in before])
        self._row_of: dict[str, int] = {}
        self._columns: Floats = np.zeros((0, len(layout.names)), np.float32)
        self._kinds: Integers = np.zeros(0, np.int64)

    def extract(self, context: CompletionContext) -> CandidateFeatures | None:
        """None if no candidate fits what is typed."""
        candidates, layout, typed = gather_candidates(self._experts, context), self._layout, context.typed
        if not candidates:
            return None
        words = list(candidates)
        if new := [word for word in words if word not in self._row_of]:
            self._add_rows(context, new)
        rows = np.array([self._row_of[word] for word in words])
        columns = self._columns[rows]
        for expert in self._experts:
            expert.compare(context, words, columns[:, layout.columns_of[expert.name]])
        of_context = self._context.copy()
        of_typed = len(typed) > 0, len(typed) > 1, math.log1p(len(typed)), typed[:1].isupper()
        of_context[layout.context_columns_of["typed"]] = of_typed
        match_scores, proposers = zip(*candidates.values(), strict=True)
        return CandidateFeatures(
            words,
            columns,
            self._kinds[rows],
            np.array(match_scores, np.float32),
            np.array(proposers),
            of_context,
            self._kinds_before,
        )

    def _add_rows(self, context: CompletionContext, words: list[str]) -> None:
        columns = np.empty((len(words), len(self._layout.names)), np.float32)
        for expert in self._experts:
            columns[:, self._layout.columns_of[expert.name]] = expert.features(context, words)
        self._row_of.update((word, row) for row, word in enumerate(words, len(self._row_of)))
        self._columns = np.concatenate([self._columns, columns])
        self._kinds = np.concatenate([self._kinds, [kind_of(word) for word in words]])
