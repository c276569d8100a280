"""Trains the pointer network by truncated backpropagation through time, and measures it on held-out files."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.optim import Optimizer

from foretype_models.baselines.pointer.batches import BatchStream
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.module import PointerModule, RecurrentState
from foretype_models.baselines.pointer.objective import Objective, Outcome
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import FitConfig, RunConfig
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.sampling import run_vocabulary, training_spans, validation_spans
from foretype_training.train.task import Validation


class PointerTask:
    inner_matrices = (
        "lstm.weight_ih_l0",
        "lstm.weight_hh_l0",
        "summarise.weight",
        "generate.weight",
        "key.weight",
    )

    def __init__(
        self,
        corpus: Corpus,
        config: FitConfig,
        processes: ProcessGroup,
        start: PointerCheckpoint | None,
        layout: RunConfig,
    ) -> None:
        """Held-out files are batched as the config `layout` says."""
        self._corpus, self._config, self._processes = corpus, config, processes
        self._own = processes.rows_of(config.lanes)
        self._batches = BatchStream(
            corpus.tokens, training_spans(corpus, config), config.lanes, config.length
        )
        self._dev_batches = BatchStream(
            corpus.tokens, validation_spans(corpus, layout), layout.lanes, layout.length
        )
        self.vocabulary = run_vocabulary(corpus, config, start)
        torch.manual_seed(config.seed)
        self.network = PointerModule(config.model.shape(), self.vocabulary.rows, config.dropout).to(
            processes.device
        )
        if start:
            self.network.load_weights(start.with_vocabulary(self.vocabulary).weights)
        self.objective = Objective(self.network, self.vocabulary, corpus.words, config.name_dropout)
        self.state = _rows_of(self.network.blank(config.lanes), self._own)

    def descend(self, step: int, optimizers: Sequence[Optimizer]) -> tuple[float, int]:
        torch.manual_seed(self._config.seed * 1_000_003 + step)
        outcome = self.objective.descend(
            self._batches[step], self.state, optimizers, self._config.clip, self._own
        )
        self.state = outcome.reading.state
        return outcome.loss.item(), outcome.tokens

    def validate(self) -> Validation:
        return _validate(self.objective, self._dev_batches, self._processes)

    def validate_start(self, start: PointerCheckpoint) -> Validation:
        """Measures the starting checkpoint, with this run's negatives so that the losses compare."""
        network = PointerModule(start.shape, start.vocabulary.rows).to(self._processes.device)
        network.load_weights(start.weights)
        objective = Objective(network, start.vocabulary, self._corpus.words, negatives=self.vocabulary.names)
        return _validate(objective, self._dev_batches, self._processes)

    def checkpoint(self) -> PointerCheckpoint:
        return PointerCheckpoint(self.network.shape, self.vocabulary, self.network.weights())

    def carried(self) -> dict[str, Tensor]:
        state = self.network.blank(self._config.lanes)
        for place, part in zip(_rows_of(state, self._own), self.state, strict=True):
            place.copy_(part)
        for whole in state:
            self._processes.add_in_place(whole)
        return state._asdict()

    def restore(self, carried: dict[str, Tensor]) -> None:
        self.state = _rows_of(RecurrentState(**carried), self._own)


def _rows_of(state: RecurrentState, own: slice) -> RecurrentState:
    """Views of the state of this process's batch rows."""
    return RecurrentState(
        state.hidden[:, own], state.cell[:, own], state.summary[own], state.grams[own], state.around[own]
    )


@torch.no_grad()
def _validate(objective: Objective, batches: BatchStream, processes: ProcessGroup) -> Validation:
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
