"""Measures a network's loss and MRR on held-out files during training."""

from dataclasses import dataclass

import torch

from foretype_models.networks.batches import BatchStream
from foretype_models.networks.pointer.objective import Objective, Outcome
from foretype_training.train.distributed import ProcessGroup


@dataclass(frozen=True)
class Validation:
    loss: float  # nats per token
    names_mrr: float  # MRR@10 among names; one outside the vocabulary and the pointer's window is a miss


@torch.no_grad()
def validate(objective: Objective, batches: BatchStream, processes: ProcessGroup) -> Validation:
    objective.network.eval()
    own = processes.rows_of(len(batches[0].fresh))
    state = objective.network.blank(own.stop - own.start)
    loss = reciprocal_ranks = 0.0
    tokens = names = 0.0
    for step in range(len(batches)):
        outcome = objective.evaluate(batches[step], state, own)
        state = outcome.reading.state
        loss, tokens = loss + float(outcome.loss), tokens + outcome.tokens
        reciprocal_ranks += _reciprocal_ranks(outcome, objective.lexicon)
        names += len(outcome.named)
    loss, tokens, reciprocal_ranks, names = processes.add_up(loss, tokens, reciprocal_ranks, names)
    return Validation(loss / tokens, reciprocal_ranks / max(names, 1))


def _reciprocal_ranks(outcome: Outcome, lexicon: torch.Tensor) -> float:
    copied, candidates = outcome.reading.copied, outcome.candidates
    generated, copies = outcome.logits.softmax(1).split([len(candidates), copied.shape[1]], 1)
    names, column = torch.cat([candidates, copied.flatten()]).unique(return_inverse=True)
    probabilities = generated.new_zeros(len(generated), len(names))
    # The chunk's other names come from the future, so they are no candidates here.
    probabilities[:, column[: len(candidates)]] = generated * torch.isin(candidates, lexicon)
    probabilities.scatter_add_(1, column[len(candidates) :].view_as(copied), copies)
    own = probabilities.gather(1, torch.searchsorted(names, outcome.named)[:, None])
    ranks = (probabilities >= own).sum(1)
    return float(((ranks <= 10) * (own[:, 0] > 0) / ranks).sum())
