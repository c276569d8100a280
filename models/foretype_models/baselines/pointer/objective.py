"""The loss of a batch, and one gradient step on it. Offline training and fine-tuning share both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from foretype_models.baselines.pointer.batches import HISTORY, Batch
from foretype_models.baselines.pointer.module import ALL_ROWS, NetworkOutput, PointerModule, RecurrentState
from foretype_models.baselines.pointer.spellings import Spellings
from foretype_models.network.torch_layers import NEVER, has_fast_bf16
from foretype_models.network.vocabulary import WHOLE, Vocabulary
from foretype_models.tensors.arrays import Flags
from foretype_models.text.tokens import NAME_CLASS

_ALWAYS_NEGATIVES = 512  # the commonest names compete at every step
_NEGATIVE_SAMPLE = 8  # of the rest one in this many does, and counts for as many


@dataclass(frozen=True)
class Outcome:
    loss: Tensor  # nats, summed over the batch's tokens
    tokens: int
    reading: NetworkOutput
    candidates: Tensor  # [candidates]: the names that could be generated
    logits: Tensor  # [named targets, candidates + slots]
    named: Tensor  # [named targets]


class Objective:
    """Token ids index `words`, which starts with the fixed tokens in their order."""

    def __init__(
        self,
        network: PointerModule,
        vocabulary: Vocabulary,
        words: Sequence[str],
        name_dropout: float = 0.0,
        negatives: Sequence[str] | None = None,
    ) -> None:
        """Names compete with the `negatives`, by default the vocabulary's."""
        self.network, self._name_dropout = network, name_dropout
        self.reader: torch.nn.Module = network  # or a wrapper of it that shares gradients between processes
        self._device = network.table.device
        self._spellings = Spellings(vocabulary, words, vocabulary.names if negatives is None else negatives)
        self.lexicon = torch.tensor(self._spellings.name_ids, dtype=torch.long, device=self._device)
        self._bf16 = has_fast_bf16(self._device)

    def evaluate(self, batch: Batch, state: RecurrentState, own: slice = ALL_ROWS) -> Outcome:
        """Names also compete with all others in the batch, as a project's own would.

        The state and the outcome are those of the rows `own`. Negatives and dropout are the whole batch's.
        """
        tokens = torch.from_numpy(batch.tokens).to(self._device)
        targets = tokens[own, HISTORY:]
        negatives = self._negatives()
        present, local = torch.cat([tokens.flatten(), negatives]).unique(return_inverse=True)
        local = local[: tokens.numel()].view_as(tokens)
        is_name = present >= NAME_CLASS
        spelt = self._spellings.of(present.cpu().numpy())
        rows, weights = (torch.from_numpy(array).to(self._device) for array in spelt)
        stands_for = torch.zeros(len(present), device=self._device)
        if self.network.training:
            # Hiding a name's own row teaches the network to manage with pieces, as on unseen projects.
            weights[:, WHOLE] *= ~is_name | (torch.rand_like(stands_for) >= self._name_dropout)
            stands_for[torch.searchsorted(present, negatives[_ALWAYS_NEGATIVES:])] = math.log(
                _NEGATIVE_SAMPLE
            )
            stands_for[local.flatten()] = 0
        vectors = self.network.compose(rows, weights)
        first_name = int((~is_name).sum())
        with torch.autocast(self._device.type, torch.bfloat16, self._bf16):
            inputs = functional.embedding(local[:, HISTORY - 1 : -1], vectors)
            reading: NetworkOutput = self.reader(inputs, tokens, _restarted(state, batch.fresh[own]), own)
            generated = functional.linear(reading.queries, vectors[first_name:], stands_for[first_name:])

        is_named = targets >= NAME_CLASS
        named = targets[is_named]
        logits = torch.cat([generated.float(), reading.copies], 1)
        direct = (generated.gather(1, local[own, HISTORY:][is_named, None] - first_name)).float()
        right = torch.cat([direct, reading.copies.masked_fill(reading.copied != named[:, None], NEVER)], 1)
        # Log-sum-exp by way of the fused log-softmax, which is several times faster on a CPU.
        total = logits[:, :1] - logits.log_softmax(1)[:, :1]
        loss_mask = torch.from_numpy(batch.loss_mask[own]).to(self._device)
        loss = (total[:, 0] - right.logsumexp(1))[loss_mask[is_named]].sum() + functional.cross_entropy(
            reading.classes[loss_mask], targets[loss_mask].clamp(max=NAME_CLASS), reduction="sum"
        )
        return Outcome(loss, int(loss_mask.sum()), reading, present[first_name:], logits, named)

    def descend(
        self,
        batch: Batch,
        state: RecurrentState,
        optimizers: Sequence[torch.optim.Optimizer],
        clip: float,
        own: slice = ALL_ROWS,
    ) -> Outcome:
        self.network.train()
        outcome = self.evaluate(batch, state, own)
        self.network.descend(outcome.loss / batch.loss_mask.size, optimizers, clip)
        return outcome

    def _negatives(self) -> Tensor:
        if not self.network.training:
            return self.lexicon
        rare = self.lexicon[_ALWAYS_NEGATIVES:]
        drawn = torch.rand(len(rare), device=self._device) < 1 / _NEGATIVE_SAMPLE
        return torch.cat([self.lexicon[:_ALWAYS_NEGATIVES], rare[drawn]])


def _restarted(state: RecurrentState, fresh: Flags) -> RecurrentState:
    going = torch.from_numpy(~fresh).to(state.hidden.device)[:, None]
    return state._replace(
        hidden=state.hidden * going, cell=state.cell * going, grams=state.grams * going[..., None]
    )
