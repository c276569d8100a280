"""Trains the attentive network: chooses the files that each step reads, and measures held-out ones."""

import os
from collections.abc import Iterator, Sequence
from multiprocessing import get_all_start_methods

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.optim import Optimizer
from torch.utils.data import DataLoader

from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.module import AttentiveModule
from foretype_models.network.torch_layers import has_fast_bf16
from foretype_training.data.corpus import Corpus
from foretype_training.train.attentive.batches import GroupBatch, batch_of
from foretype_training.train.attentive.dataset import GroupDataset
from foretype_training.train.attentive.encoding import EncodedGroup, GroupEncoder
from foretype_training.train.attentive.groups import training_groups, validation_groups
from foretype_training.train.attentive.objective import AttentiveObjective, reciprocal_ranks
from foretype_training.train.config import AttentiveFitConfig
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.sampling import run_vocabulary
from foretype_training.train.task import Validation

_OUTPUT_LAYERS = ("table", "classify", "predict", "attention_biases")


class AttentiveTask:
    """A batch row is a group of related files."""

    def __init__(
        self,
        corpus: Corpus,
        config: AttentiveFitConfig,
        processes: ProcessGroup,
        start: AttentiveCheckpoint | None,
    ) -> None:
        self._config, self._processes = config, processes
        self._own = processes.rows_of(config.lanes)
        self.vocabulary = run_vocabulary(corpus, config, start)
        encoder = GroupEncoder(self.vocabulary, config.name_dropout)
        self._train = GroupDataset(corpus, config, encoder, training_groups(corpus, config), training=True)
        self._dev = GroupDataset(corpus, config, encoder, validation_groups(corpus, config), training=False)
        self._steps: Iterator[list[EncodedGroup]] | None = None
        torch.manual_seed(config.seed)
        torch.set_flush_denormal(True)  # attention makes many, and they are slow
        self.network = AttentiveModule(config.model.shape(), self.vocabulary.rows).to(processes.device)
        if start:
            self.network.load_weights(start.with_vocabulary(self.vocabulary).weights)
        self.objective = AttentiveObjective(self.network)
        self.inner_matrices = [
            name
            for name, parameter in self.network.named_parameters()
            if parameter.ndim == 2 and name.partition(".")[0] not in _OUTPUT_LAYERS
        ]

    def descend(self, step: int, optimizers: Sequence[Optimizer]) -> tuple[float, int]:
        config = self._config
        self._steps = self._steps or self._steps_from(step)
        groups = next(self._steps)
        # Only a GPU gains by reading them at once. Apart, a step does not depend on the number of processes.
        at_once = [groups] if self._processes.device.type == "cuda" else [[it] for it in groups]
        batches = list(map(self._batch, at_once))
        self.network.train()
        loss = self.objective.reader(batches)
        self.network.descend(loss / (config.lanes * config.length), optimizers, config.clip)
        return loss.item(), sum(int(group.loss_mask.sum()) for group in groups)

    @torch.no_grad()
    def validate(self) -> Validation:
        self.network.eval()
        sums = np.zeros(4)
        for number in self._processes.share_of(len(self._dev)):
            batch = self._batch([self._dev[number]])
            outcome = self.objective.loss.evaluate(batch)
            counts = int(batch.loss_mask.sum()), int(batch.name_mask.sum())
            sums += [outcome.loss.item(), reciprocal_ranks(batch, outcome), *counts]
        loss, ranks, tokens, names = self._processes.add_up(*sums)
        return Validation(loss / max(tokens, 1), ranks / max(names, 1))

    def checkpoint(self) -> AttentiveCheckpoint:
        return AttentiveCheckpoint(self.network.config, self.vocabulary, self.network.weights())

    def carried(self) -> dict[str, Tensor]:
        return {}

    def restore(self, carried: dict[str, Tensor]) -> None:
        """Nothing is carried from one step to the next."""

    def _batch(self, groups: Sequence[EncodedGroup]) -> GroupBatch:
        device = self._processes.device
        return batch_of(groups, device, torch.bfloat16 if has_fast_bf16(device) else torch.float32)

    def _steps_from(self, first: int) -> Iterator[list[EncodedGroup]]:
        """This process's groups for each step. Other cores encode them ahead, so that a GPU never waits."""
        lanes, processes = self._config.lanes, self._processes
        numbers = [
            list(range(step * lanes, (step + 1) * lanes)[self._own])
            for step in range(first, self._config.steps)
        ]
        forks = processes.device.type == "cuda" and "fork" in get_all_start_methods()
        workers = forks * max((os.cpu_count() or 1) // processes.count - 2, 0)
        loader = DataLoader(
            self._train,
            batch_sampler=numbers,
            collate_fn=list,
            num_workers=workers,
            multiprocessing_context="fork" if workers else None,
            worker_init_fn=lambda _: threadpool_limits(1),
        )
        return iter(loader)
