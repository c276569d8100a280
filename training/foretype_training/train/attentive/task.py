"""Trains the attentive network: chooses the files that each step reads, and measures held-out ones."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from foretype_models.java.syntax.source_text import stem_of
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.module import AttentiveModule
from foretype_models.network.torch_layers import has_fast_bf16
from foretype_training.data.corpus import Corpus
from foretype_training.data.split import CorpusFile
from foretype_training.train.attentive.batches import GroupBatch, batch_of
from foretype_training.train.attentive.groups import training_groups, validation_groups
from foretype_training.train.attentive.objective import AttentiveObjective, reciprocal_ranks
from foretype_training.train.config import AttentiveFitConfig
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.sampling import choose_vocabulary
from foretype_training.train.task import Validation

_OUTPUT_LAYERS = ("table", "classify", "predict", "attention_biases")


class AttentiveTask:
    """A batch row is a group of related files. What is random in it depends on the seed and its number."""

    def __init__(
        self,
        corpus: Corpus,
        config: AttentiveFitConfig,
        processes: ProcessGroup,
        start: AttentiveCheckpoint | None,
    ) -> None:
        self._corpus, self._config, self._processes = corpus, config, processes
        self._own = processes.rows_of(config.lanes)
        self._groups, self._dev_groups = training_groups(corpus, config), validation_groups(corpus, config)
        self.vocabulary = (
            start.vocabulary if start else choose_vocabulary(corpus, config.model.names, config.model.pieces)
        )
        torch.manual_seed(config.seed)
        torch.set_flush_denormal(True)  # attention makes many, and they are slow
        self.network = AttentiveModule(config.model.shape(), self.vocabulary.rows).to(processes.device)
        if start:
            self.network.load_weights(start.weights)
        self.objective = AttentiveObjective(self.network, self.vocabulary, config.name_dropout)
        self.inner_matrices = [
            name
            for name, parameter in self.network.named_parameters()
            if parameter.ndim == 2 and name.partition(".")[0] not in _OUTPUT_LAYERS
        ]

    def descend(self, step: int, optimizers: Sequence[Optimizer]) -> tuple[float, int]:
        config = self._config
        batches = [
            self._batch([self._corpus.train[it] for it in self._groups[number]], [config.seed, number])
            for number in range(step * config.lanes, (step + 1) * config.lanes)[self._own]
        ]
        self.network.train()
        loss = self.objective.reader(batches)
        self.network.descend(loss / (config.lanes * config.length), optimizers, config.clip)
        return loss.item(), sum(int(batch.loss_mask.sum()) for batch in batches)

    @torch.no_grad()
    def validate(self) -> Validation:
        self.network.eval()
        sums = np.zeros(4)
        for number in self._processes.share_of(len(self._dev_groups)):
            batch = self._batch([self._corpus.dev[it] for it in self._dev_groups[number]], [number])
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

    def _batch(self, documents: list[CorpusFile], seed: list[int]) -> GroupBatch:
        corpus, device, files = self._corpus, self._processes.device, []
        for document in documents:
            ids = corpus.tokens[document.start : min(document.end, document.start + self._config.length)]
            distinct, numbers = np.unique(ids, return_inverse=True)
            words = [corpus.words[it] for it in distinct.tolist()]
            files.append((stem_of(document.path), [words[it] for it in numbers.tolist()]))
        precision = torch.bfloat16 if has_fast_bf16(device) else torch.float32
        return batch_of(files, np.random.default_rng(seed), device, precision)
