"""The attentive network's loss on a batch, and how it ranks the names there."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foretype_models.network.module import AttentiveModule
from foretype_models.network.vocabulary import WHOLE, Vocabulary
from foretype_models.text.lexer import NAME_CLASS
from foretype_training.train.attentive.batches import GroupBatch

_ALWAYS_NEGATIVES = 384  # the commonest names compete at every step
_NEGATIVE_SAMPLE = 8  # of the rest one in this many does, and counts for as many


@dataclass(frozen=True)
class GroupOutcome:
    loss: Tensor  # nats, summed over the tokens
    log_probabilities: Tensor  # [names, candidates + slots]
    in_lexicon: Tensor  # [candidates]: the batch's names come first, then the rest of the vocabulary's


class AttentiveLoss(torch.nn.Module):
    """A module, so that one call of it under DistributedDataParallel can span several batches."""

    def __init__(self, network: AttentiveModule, vocabulary: Vocabulary, name_dropout: float) -> None:
        super().__init__()
        self.network, self._vocabulary, self._name_dropout = network, vocabulary, name_dropout
        self._lexicon = vocabulary.spell(vocabulary.names)

    def forward(self, batches: list[GroupBatch]) -> Tensor:
        return torch.stack([self.evaluate(batch).loss for batch in batches]).sum()

    def evaluate(self, batch: GroupBatch) -> GroupOutcome:
        """A name competes with the vocabulary's and with all in the batch, as with a project's own."""
        device, inputs, index = self.network.table.device, batch.inputs, self._vocabulary.name_index
        places = np.array([index.get(word, -1) for word in batch.words[NAME_CLASS:]], np.int64)
        negatives = np.setdiff1d(np.arange(len(index)), places)
        offsets = np.zeros(len(negatives), np.float32)
        if self.network.training:
            drawn = batch.random.random(len(negatives)) < 1 / _NEGATIVE_SAMPLE
            negatives = negatives[drawn | (negatives < _ALWAYS_NEGATIVES)]
            offsets = np.float32(math.log(_NEGATIVE_SAMPLE)) * (negatives >= _ALWAYS_NEGATIVES)
        spelt = zip(self._vocabulary.spell(batch.words), self._lexicon, strict=True)
        rows, weights = (np.concatenate([own, lexicon[negatives]]) for own, lexicon in spelt)
        if self.network.training:  # hiding a name's own row teaches the network to manage with pieces
            weights[NAME_CLASS:, WHOLE] *= batch.random.random(len(rows) - NAME_CLASS) >= self._name_dropout
        vectors = self.network.compose(*(torch.from_numpy(it).to(device) for it in (rows, weights)))

        with torch.autocast(device.type, torch.bfloat16, inputs.relations.dtype == torch.bfloat16):
            outputs = self.network(vectors[: len(batch.words)], inputs)
            bias = torch.from_numpy(np.pad(offsets, (len(places), 0))).to(device)
            generated = functional.linear(outputs.queries, vectors[NAME_CLASS:], bias)
        log_probabilities = torch.cat([generated, outputs.copies], 1).float().log_softmax(1)

        words = inputs.tokens[0].flatten()
        targets = words[inputs.names]
        name, slot = (batch.slots[:, None] == targets[..., None]).flatten(0, 1).nonzero(as_tuple=True)
        name = torch.cat([torch.arange(targets.numel(), device=device), name])
        column = torch.cat([targets.flatten() - NAME_CLASS, generated.shape[1] + slot])
        ways = log_probabilities.flatten().index_select(0, name * log_probabilities.shape[1] + column).exp()
        right = ways.new_full([targets.numel()], 1e-30).index_add(0, name, ways).log()
        loss = functional.cross_entropy(outputs.classes, words.clamp(max=NAME_CLASS), reduction="none")
        loss = loss[batch.loss_mask].sum() - right[batch.name_mask].sum()
        in_lexicon = np.pad(places >= 0, (0, len(negatives)), constant_values=True)
        return GroupOutcome(loss, log_probabilities, torch.from_numpy(in_lexicon).to(device))


class AttentiveObjective:
    def __init__(self, network: AttentiveModule, vocabulary: Vocabulary, name_dropout: float) -> None:
        self.loss = AttentiveLoss(network, vocabulary, name_dropout)
        self.reader: torch.nn.Module = self.loss  # or a wrapper of it that shares gradients between processes


def reciprocal_ranks(batch: GroupBatch, outcome: GroupOutcome) -> float:
    """Summed over the names, down to rank 10. One that is in neither vocabulary nor memory is a miss."""
    candidates = len(outcome.in_lexicon)
    generated, copies = outcome.log_probabilities.exp().tensor_split([candidates], 1)
    slots = batch.slots.repeat_interleave(batch.inputs.names.shape[1], 0) - NAME_CLASS
    probabilities = (generated * outcome.in_lexicon).scatter_add_(1, slots, copies)
    targets = batch.inputs.tokens[0].flatten()[batch.inputs.names].view(-1, 1) - NAME_CLASS
    own = probabilities.gather(1, targets)
    ranks = (probabilities >= own).sum(1)
    return float(((ranks <= 10) * (own[:, 0] > 0) / ranks)[batch.name_mask].sum())
