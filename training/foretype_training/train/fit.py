"""Trains a network on a corpus. Killed and started again, a run ends with the very same weights."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import torch
from tqdm import tqdm

from foretype_models.adaptation.trainer import network_of
from foretype_models.errors import ForetypeError
from foretype_models.networks.batches import BatchStream
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.networks.pointer.module import Network, RecurrentState
from foretype_models.networks.pointer.objective import Objective
from foretype_models.networks.vocabulary import Vocabulary
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import FitConfig
from foretype_training.train.curves import CurveWriter
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.muon import Muon
from foretype_training.train.run_folder import RunFolder, RunProgress
from foretype_training.train.sampling import choose_vocabulary, training_spans, validation_spans
from foretype_training.train.validation import validate

_WARM_UP, _COOL_DOWN = 0.02, 0.7  # shares of the run
ValidationCallback = Callable[[int, float], None]  # gets the step and held-out loss; may raise to stop


class DivergedError(ForetypeError):
    """The loss is no longer a number."""


class TrainingRun:
    """One run of `fit`: the network, its optimizers, the batches and the folder that they are saved in."""

    def __init__(
        self,
        corpus: Corpus,
        config: FitConfig,
        folder: Path,
        start: Checkpoint | None = None,
        validated_as: FitConfig | None = None,
    ) -> None:
        """Prepares a run, or resumes the one in `folder`.

        Held-out files are batched as the config `validated_as` says, so that runs can be compared.
        """
        self.config = config = config.starting_from(start)
        self.corpus, self.start, self.processes = corpus, start, ProcessGroup()
        layout = validated_as or config
        self.own = self.processes.rows_of(config.lanes)
        self.folder = RunFolder(folder, config, corpus, start)
        self.batches = BatchStream(corpus.tokens, training_spans(corpus, config), config.lanes, config.length)
        self.dev_batches = BatchStream(
            corpus.tokens, validation_spans(corpus, layout), layout.lanes, layout.length
        )
        self.vocabulary = choose_vocabulary(corpus, config, start.vocabulary if start else None)
        torch.manual_seed(config.seed)
        network = Network(config.model.shape(), self.vocabulary.rows, config.dropout)
        self.network = network.to(self.processes.device)
        if start:
            self.network.load_weights(start.with_vocabulary(self.vocabulary).weights)
        self.objective = Objective(self.network, self.vocabulary, corpus.words, config.name_dropout)
        self.optimizers = _optimizers(self.network, config)
        self.progress, state = self.folder.restore(self.network, self.optimizers) or (
            RunProgress(),
            self.network.blank(config.lanes),
        )
        self.state = _rows_of(state, self.own)

    def fit(self, on_validation: ValidationCallback | None = None) -> Path:
        """Trains until the steps run out or the held-out loss stops falling. Returns the best checkpoint."""
        config, progress, leads = self.config, self.progress, self.processes.leads
        with (
            self.processes.joined(self.objective),
            closing(CurveWriter(self.folder.curves if leads else None, progress.step)) as curves,
            tqdm(
                total=config.steps, initial=progress.step, unit=" steps", mininterval=1, disable=not leads
            ) as bar,
        ):
            if self.start and not progress.step:
                self._validate_start(self.start, curves)
            while progress.step < config.steps and progress.stale_validations < config.patience:
                bar.set_postfix(loss=f"{self._step(curves):.3f}", refresh=False)
                bar.update()
                validating = progress.step % config.validate_every == 0 or progress.step == config.steps
                if validating:
                    loss = self._validate(self.objective, self.vocabulary, curves)
                    if on_validation:
                        on_validation(progress.step, loss)
                if validating or progress.step % config.save_every == 0:
                    self._save()
        if leads and self.start and not Checkpoint.load(self.folder.best).origin["step"]:
            print("no step did better on the held-out files, so the result has the starting weights")
        return self.folder.best

    def _step(self, curves: CurveWriter) -> float:
        config, step = self.config, self.progress.step
        torch.manual_seed(config.seed * 1_000_003 + step)
        rate_multiplier = min(
            (step + 1) / (_WARM_UP * config.steps), 1, (1 - step / config.steps) / _COOL_DOWN
        )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * rate_multiplier
        outcome = self.objective.descend(
            self.batches[step], self.state, self.optimizers, config.clip, self.own
        )
        loss, tokens = self.processes.add_up(outcome.loss.item(), outcome.tokens)
        loss /= max(tokens, 1)
        if not math.isfinite(loss):
            raise DivergedError(f"the loss diverged at step {step}: lower the learning rates")
        self.state = outcome.reading.state
        self.progress.step += 1
        curves.add(
            step + 1, {"train/loss": loss, "train/learning_rate": config.learning_rate * rate_multiplier}
        )
        return loss

    def _validate_start(self, start: Checkpoint, curves: CurveWriter) -> None:
        """Measures the starting checkpoint, with this run's negatives so that the losses compare."""
        network = network_of(start).to(self.processes.device)
        objective = Objective(network, start.vocabulary, self.corpus.words, negatives=self.vocabulary.names)
        self._validate(objective, start.vocabulary, curves)

    def _validate(self, objective: Objective, vocabulary: Vocabulary, curves: CurveWriter) -> float:
        result, progress = validate(objective, self.dev_batches, self.processes), self.progress
        progress.stale_validations += 1
        if result.loss < progress.best_loss:
            progress.best_loss, progress.stale_validations = result.loss, 0
            if self.processes.leads:
                self.folder.keep_best(objective.network, vocabulary, progress.step, asdict(result))
        curves.add(progress.step, {"held_out/loss": result.loss, "held_out/names_mrr": result.names_mrr})
        if self.processes.leads:
            tqdm.write(
                f"step {progress.step}: held-out loss {result.loss:.4f}, names MRR {result.names_mrr:.4f}"
            )
        return result.loss

    def _save(self) -> None:
        """Saves the run with the state of all batch rows, so that any number of processes can resume."""
        state = self.network.blank(self.config.lanes)
        for place, part in zip(_rows_of(state, self.own), self.state, strict=True):
            place.copy_(part)
        for whole in state:
            self.processes.add_in_place(whole)
        if self.processes.leads:
            self.folder.save(self.network, self.optimizers, self.progress, state)


def _rows_of(state: RecurrentState, own: slice) -> RecurrentState:
    """Views of the state of this process's batch rows."""
    return RecurrentState(
        state.hidden[:, own], state.cell[:, own], state.summary[own], state.grams[own], state.around[own]
    )


def _optimizers(network: Network, config: FitConfig) -> list[torch.optim.Optimizer]:
    parameters = dict(network.named_parameters())
    table = {"params": [parameters.pop("table")], "peak": config.table_learning_rate}
    optimizers: list[torch.optim.Optimizer] = []
    if config.optimizer == "muon":
        inner = (
            "lstm.weight_ih_l0",
            "lstm.weight_hh_l0",
            "summarise.weight",
            "generate.weight",
            "key.weight",
        )
        group = {"params": [parameters.pop(name) for name in inner], "peak": config.learning_rate}
        optimizers.append(Muon([group], config.weight_decay))
    rest = {"params": list(parameters.values()), "peak": config.learning_rate}
    adam = torch.optim.AdamW([table, rest], betas=(0.9, 0.99), weight_decay=config.weight_decay, fused=True)
    return [*optimizers, adam]
