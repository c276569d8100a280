"""Trains a network on a corpus. Killed and started again, a run ends with the very same weights."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_models.network.base_checkpoint import BaseCheckpoint
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_training.data.corpus import Corpus
from foretype_training.train.attentive.task import AttentiveTask
from foretype_training.train.config import AttentiveFitConfig, FitConfig, RunConfig, Start
from foretype_training.train.curves import CurveWriter
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.muon import Muon
from foretype_training.train.pointer import PointerTask
from foretype_training.train.run_folder import RunFolder
from foretype_training.train.task import TrainingTask, Validation

_WARM_UP, _COOL_DOWN = 0.02, 0.7  # shares of the run
ValidationCallback = Callable[[int, float], None]  # gets the step and held-out loss; may raise to stop


class DivergedError(ForetypeError):
    """The loss is no longer a number."""


class TrainingRun:
    """One run of `fit`: the network, its optimizers, the batches and the folder that they are saved in."""

    def __init__(
        self,
        corpus: Corpus,
        config: FitConfig | AttentiveFitConfig,
        folder: Path,
        start: Start = None,
        validated_as: RunConfig | None = None,
    ) -> None:
        """Prepares a run, or resumes the one in `folder`.

        Held-out files are batched as the config `validated_as` says, so that runs can be compared.
        """
        self.start, self.processes = start, ProcessGroup()
        new_task: Callable[[], TrainingTask]
        if isinstance(config, FitConfig):
            assert not isinstance(start, AttentiveCheckpoint)
            config = config.starting_from(start)
            new_task = partial(PointerTask, corpus, config, self.processes, start, validated_as or config)
        else:
            assert not isinstance(start, PointerCheckpoint)
            config = config.starting_from(start)
            new_task = partial(AttentiveTask, corpus, config, self.processes, start)
        self.config, self.folder = config, RunFolder(folder, config, corpus, start)
        self.task = new_task()  # it is slow, so the folder is checked first
        self.optimizers = _optimizers(self.task, config)
        self.progress = self.folder.restore(self.task, self.optimizers)

    def fit(self, on_validation: ValidationCallback | None = None) -> Path:
        """Trains until the steps run out or the held-out loss stops falling. Returns the best checkpoint."""
        config, progress, leads = self.config, self.progress, self.processes.leads
        with (
            self.processes.joined(self.task.objective),
            closing(CurveWriter(self.folder.curves if leads else None, progress.step)) as curves,
            tqdm(
                total=config.steps, initial=progress.step, unit=" steps", mininterval=1, disable=not leads
            ) as bar,
        ):
            if self.start and not progress.step:
                self._record(self._validate_start(), self.start, curves)
            while progress.step < config.steps and progress.stale_validations < config.patience:
                bar.set_postfix(loss=f"{self._step(curves):.3f}", refresh=False)
                bar.update()
                validating = progress.step % config.validate_every == 0 or progress.step == config.steps
                if validating:
                    loss = self._record(self.task.validate(), self.task.checkpoint(), curves)
                    if on_validation:
                        on_validation(progress.step, loss)
                if validating or progress.step % config.save_every == 0:
                    self._save()
        if leads and self.start and not self.start.load(self.folder.best).origin["step"]:
            print("no step did better on the held-out files, so the result has the starting weights")
        return self.folder.best

    def _validate_start(self) -> Validation:
        if isinstance(self.task, PointerTask) and isinstance(self.start, PointerCheckpoint):
            return self.task.validate_start(self.start)  # its vocabulary may not be the run's
        return self.task.validate()

    def _step(self, curves: CurveWriter) -> float:
        config, step = self.config, self.progress.step
        rate_multiplier = min(
            (step + 1) / (_WARM_UP * config.steps), 1, (1 - step / config.steps) / _COOL_DOWN
        )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * rate_multiplier
        loss, tokens = self.processes.add_up(*self.task.descend(step, self.optimizers))
        loss /= max(tokens, 1)
        if not math.isfinite(loss):
            raise DivergedError(f"the loss diverged at step {step}: lower the learning rates")
        self.progress.step += 1
        curves.add(
            step + 1, {"train/loss": loss, "train/learning_rate": config.learning_rate * rate_multiplier}
        )
        return loss

    def _record(self, result: Validation, checkpoint: BaseCheckpoint[Any], curves: CurveWriter) -> float:
        """Reports a measurement, and keeps the checkpoint if it is the best so far."""
        progress = self.progress
        progress.stale_validations += 1
        if result.loss < progress.best_loss:
            progress.best_loss, progress.stale_validations = result.loss, 0
            if self.processes.leads:
                self.folder.keep_best(checkpoint, progress.step, asdict(result))
        curves.add(progress.step, {"held_out/loss": result.loss, "held_out/names_mrr": result.names_mrr})
        if self.processes.leads:
            tqdm.write(
                f"step {progress.step}: held-out loss {result.loss:.4f}, names MRR {result.names_mrr:.4f}"
            )
        return result.loss

    def _save(self) -> None:
        """Saves the run with the state of all batch rows, so that any number of processes can resume."""
        carried = self.task.carried()
        if self.processes.leads:
            self.folder.save(self.task.network, self.optimizers, self.progress, carried)


def _optimizers(task: TrainingTask, config: RunConfig) -> list[torch.optim.Optimizer]:
    parameters = dict(task.network.named_parameters())
    table = {"params": [parameters.pop("table")], "peak": config.table_learning_rate}
    optimizers: list[torch.optim.Optimizer] = []
    if config.optimizer == "muon":
        group = {
            "params": [parameters.pop(name) for name in task.inner_matrices],
            "peak": config.learning_rate,
        }
        optimizers.append(Muon([group], config.weight_decay))
    rest = {"params": list(parameters.values()), "peak": config.learning_rate}
    adam = torch.optim.AdamW([table, rest], betas=(0.9, 0.99), weight_decay=config.weight_decay, fused=True)
    return [*optimizers, adam]
