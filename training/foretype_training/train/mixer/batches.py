"""Packs examples into padded arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype_models.languages.java.experts.registry import LAYOUT
from foretype_models.tensors.arrays import Flags, Floats, Integers
from foretype_models.text.tokens import FIXED_INDEX, is_name, is_word
from foretype_training.train.mixer.examples import Example

NEVER = -1e4
_SIZE = 24


@dataclass(frozen=True)
class ExampleBatch:
    columns: Floats  # [examples, candidates, features]
    kinds: Integers  # [examples, candidates]
    match_scores: Floats  # [examples, candidates]: NEVER where there is no candidate
    proposers: Integers  # [examples, candidates]
    listed: Flags  # [examples, candidates]: whether it is a word, which a list can show
    context: Floats  # [examples, context features]
    kinds_before: Integers  # [examples, KINDS_BEFORE]
    answers: Integers  # [examples]: `candidates` where the token was none of them
    weights: Floats  # [examples]
    measures: list[tuple[str, ...]]  # for each example, the figures that it counts towards

    def without(self, experts: Sequence[str]) -> "ExampleBatch":
        """As if these experts had proposed nothing and said nothing."""
        if not experts:
            return self
        columns, context = self.columns.copy(), self.context.copy()
        for expert in experts:
            columns[..., LAYOUT.columns_of[expert]] = 0
            context[:, LAYOUT.context_columns_of[expert]] = 0
        gone = self.proposers & ~sum(1 << LAYOUT.expert_names.index(expert) for expert in experts) == 0
        none = gone.shape[1]
        lost = gone[np.arange(len(gone)), np.minimum(self.answers, none - 1)]
        match_scores, answers = np.where(gone, NEVER, self.match_scores), np.where(lost, none, self.answers)
        return replace(self, columns=columns, context=context, match_scores=match_scores, answers=answers)


def batched(examples: Sequence[Example]) -> list[ExampleBatch]:
    """Examples with about as many candidates go together, so that little is padding."""
    ordered = [examples[row] for row in np.random.default_rng(0).permutation(len(examples))]
    ordered.sort(key=lambda example: len(example.features.words))
    return [batch_of(ordered[start : start + _SIZE]) for start in range(0, len(ordered), _SIZE)]


def batch_of(examples: Sequence[Example]) -> ExampleBatch:
    features = [example.features for example in examples]
    none = max(len(it.words) for it in features)
    return ExampleBatch(
        _padded([it.columns for it in features]),
        _padded([it.kinds for it in features]),
        _padded([it.match_scores for it in features], NEVER),
        _padded([it.proposers for it in features]),
        _padded([np.array([is_word(word) for word in it.words]) for it in features]),
        np.array([it.context for it in features]),
        np.array([it.kinds_before for it in features]),
        np.array([none if example.answer < 0 else example.answer for example in examples]),
        np.array([example.weight for example in examples], np.float32),
        list(map(_measures, examples)),
    )


def _padded(rows: list[NDArray[Any]], padding: float = 0) -> NDArray[Any]:
    padded = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), padding, rows[0].dtype)
    for place, row in zip(padded, rows, strict=True):
        place[: len(row)] = row
    return padded


def _measures(example: Example) -> tuple[str, ...]:
    if example.in_import or not is_word(example.token):
        return ()
    if example.typed:
        return ("names_typed",) if example.typed == 1 and is_name(example.token) else ()
    if not is_name(example.token):
        return ("keywords",)
    below = "nothing below" if example.hole == "file" else "code below"
    after_dot = ("names after a dot",) if example.features.kinds_before[-1] == FIXED_INDEX["."] else ()
    return "names", f"{example.stage} names", f"names with {below}", *after_dot
