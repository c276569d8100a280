"""The attentive network's loss on a batch, and how it ranks the names there."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from foretype_models.network.module import AttentiveModule
from foretype_models.network.torch_layers import NEVER
from foretype_models.text.tokens import NAME_CLASS
from foretype_training.train.attentive.batches import GroupBatch


@dataclass(frozen=True)
class GroupOutcome:
    loss: Tensor  # nats, summed over the tokens
    generated: list[Tensor]  # for each group, [names, candidates] logits
    copies: Tensor  # [names, slots] logits


class AttentiveLoss(torch.nn.Module):
    """A module, so that one call of it under DistributedDataParallel can span several batches."""

    def __init__(self, network: AttentiveModule) -> None:
        super().__init__()
        self.network = network

    def forward(self, batches: list[GroupBatch]) -> Tensor:
        return torch.stack([self.evaluate(batch).loss for batch in batches]).sum()

    def evaluate(self, batch: GroupBatch) -> GroupOutcome:
        inputs, vectors = batch.inputs, self.network.compose(batch.rows, batch.weights)
        names = [it.names.size for it in batch.groups]
        candidates = [len(it.rows) - NAME_CLASS for it in batch.groups]
        with torch.autocast(vectors.device.type, torch.bfloat16, inputs.relations.dtype == torch.bfloat16):
            outputs = self.network(vectors, inputs)
            by_group = (it[NAME_CLASS:].split(candidates) for it in (vectors, batch.offsets))
            generated = [it.float() for it in map(functional.linear, outputs.queries.split(names), *by_group)]

        # One softmax spans generating and copying, and a name's probability is the sum of its ways.
        copies, targets = outputs.copies.float(), batch.targets.view(-1, 1).split(names)
        is_target = (batch.slots[:, None] == batch.targets[..., None]).flatten(0, 1)
        right = torch.cat([it.gather(1, target)[:, 0] for it, target in zip(generated, targets, strict=True)])
        right = right.logaddexp(copies.where(is_target, NEVER).logsumexp(1))
        every = torch.cat([it.logsumexp(1) for it in generated]).logaddexp(copies.logsumexp(1))
        classes = inputs.tokens[0].flatten().clamp(max=NAME_CLASS)
        loss = functional.cross_entropy(outputs.classes, classes, reduction="none") @ batch.loss_mask.float()
        return GroupOutcome(loss + (every - right) @ batch.name_mask.float(), generated, copies)


class AttentiveObjective:
    def __init__(self, network: AttentiveModule) -> None:
        self.loss = AttentiveLoss(network)
        self.reader: torch.nn.Module = self.loss  # or a wrapper of it that shares gradients between processes


def reciprocal_ranks(batch: GroupBatch, outcome: GroupOutcome) -> float:
    """Summed over one group's names, down to rank 10. One that is in neither lexicon nor memory is a miss."""
    [group], [logits] = batch.groups, outcome.generated
    generated, copies = torch.cat([logits, outcome.copies], 1).softmax(1).tensor_split([logits.shape[1]], 1)
    in_lexicon = torch.from_numpy(group.in_lexicon[NAME_CLASS:]).to(logits.device)
    slots = batch.slots.repeat_interleave(batch.targets.shape[1], 0)
    probabilities = (generated * in_lexicon).scatter_add_(1, slots, copies)
    own = probabilities.gather(1, batch.targets.view(-1, 1))
    ranks = (probabilities >= own).sum(1)
    return float(((ranks <= 10) * (own[:, 0] > 0) / ranks)[batch.name_mask].sum())
