"""Examples as padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from foretype_models.ranking.features import LAYOUT
from foretype_models.text.lexer import is_word
from foretype_training.train.mixer.examples import Example

NEVER = -1e4
_SIZE = 48


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    columns: Tensor  # [examples, candidates, COLUMNS]
    kinds: Tensor  # [examples, candidates]
    match_scores: Tensor  # [examples, candidates]: NEVER where there is no candidate
    proposers: Tensor  # [examples, candidates]
    listed: Tensor  # [examples, candidates]: whether it is a word, which a list can show
    context: Tensor  # [examples, CONTEXT_COLUMNS]
    kinds_before: Tensor  # [examples, KINDS_BEFORE]
    answers: Tensor  # [examples]: `candidates` where the token was none of them
    weights: Tensor  # [examples]

    def without(self, experts: Sequence[str]) -> "Batch":
        """As if these experts had proposed nothing and said nothing."""
        if not experts:
            return self
        columns, context = self.columns.clone(), self.context.clone()
        for expert in experts:
            columns[..., LAYOUT.columns_of[expert]] = 0
            context[:, LAYOUT.context_columns_of[expert]] = 0
        gone = self.proposers & ~sum(1 << LAYOUT.expert_names.index(expert) for expert in experts) == 0
        none = gone.shape[1]
        lost = gone.gather(1, self.answers.clamp(max=none - 1)[:, None])[:, 0]
        return replace(
            self,
            columns=columns,
            context=context,
            match_scores=self.match_scores.masked_fill(gone, NEVER),
            answers=self.answers.masked_fill(lost, none),
        )


def batched(examples: Sequence[Example]) -> list[Batch]:
    """Examples with about as many candidates go together, so that little is padding."""
    ordered = [examples[row] for row in np.random.default_rng(0).permutation(len(examples))]
    ordered.sort(key=lambda example: len(example.evidence.words))
    return [_batch(ordered[start : start + _SIZE]) for start in range(0, len(ordered), _SIZE)]


def _batch(examples: list[Example]) -> Batch:
    def padded(field: str, padding: float = 0) -> Tensor:
        rows = [torch.from_numpy(getattr(example.evidence, field)) for example in examples]
        return pad_sequence(rows, batch_first=True, padding_value=padding)

    listed = [torch.tensor([is_word(word) for word in example.evidence.words]) for example in examples]
    none = max(map(len, listed))
    return Batch(
        examples,
        padded("columns"),
        padded("kinds"),
        padded("match_scores", NEVER),
        padded("proposers"),
        pad_sequence(listed, batch_first=True),
        padded("context"),
        padded("kinds_before"),
        torch.tensor([none if example.answer < 0 else example.answer for example in examples]),
        torch.tensor([example.weight for example in examples]),
    )
