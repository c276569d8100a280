"""Trains one of the papers' networks. Killed and started again, it goes on from its last whole epoch."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from foretype_models.baselines.descent import Descent, Parameters
from foretype_models.baselines.recurrent import Recurrent
from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Integers
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_training.train.baselines.config import ElmanConfig, RecurrentConfig
from foretype_training.train.baselines.epochs import mean_loss, train_epoch

FORMAT = TensorFormat("network run", 1)


@dataclass
class EpochProgress:
    rate: float
    best_loss: float
    epoch: int = 0
    annealing: bool = False
    stale_epochs: int = 0
    is_over: bool = False


class NetworkRun:
    def __init__(self, network: Recurrent, config: RecurrentConfig, train: Integers, dev: Integers) -> None:
        self.network, self.config, self.train, self.dev = network, config, train, dev
        if isinstance(config, ElmanConfig):
            self.descent = Descent(config.optimizer, {}, config.l2)
        else:
            self.descent = Descent("rmsprop", {}, rho=config.rho, epsilon=config.epsilon)
        self.best = _copied(network.weights)
        self.progress = EpochProgress(config.learning_rate, math.inf)

    def fit(self, resume: Path | None, log: Callable[[str], None]) -> Recurrent:
        """Trains to the end, and returns the network with the weights of its best epoch."""
        if resume and resume.exists():
            self._restore(resume)
        progress = self.progress
        while not progress.is_over:
            with np.errstate(over="ignore", invalid="ignore"):  # divergence is reported below
                train_epoch(
                    self.network, self.config, self.train, self.descent, progress.rate, progress.epoch
                )
                loss = mean_loss(self.network, self.dev)
            if not math.isfinite(loss):
                raise ForetypeError(
                    f"the loss diverged in epoch {progress.epoch + 1}: lower the learning rate"
                )
            progress.epoch += 1
            line = f"epoch {progress.epoch}: rate {progress.rate:g}, held-out perplexity {math.exp(loss):.3f}"
            self._judge(loss)
            if resume and not progress.is_over:
                self._save(resume)
            log(line)
        self.network.weights.update(self.best)
        return self.network

    def _judge(self, loss: float) -> None:
        config, progress = self.config, self.progress
        gain = 1 - loss / progress.best_loss if progress.best_loss else 0
        progress.stale_epochs += 1
        if loss < progress.best_loss:
            self.best, progress.best_loss, progress.stale_epochs = _copied(self.network.weights), loss, 0
        if isinstance(config, ElmanConfig):
            # A bad epoch is undone. From the first small gain on the rate halves, and a second ends the run.
            if progress.stale_epochs:
                self.network.weights.update(_copied(self.best))
            progress.is_over = progress.annealing and gain < config.min_gain
            progress.annealing |= gain < config.min_gain
            progress.rate /= 2 if progress.annealing else 1
        else:
            progress.is_over = progress.stale_epochs >= config.patience
        progress.is_over |= progress.epoch >= config.epochs

    def _parts(self) -> dict[str, Parameters]:
        return {"weights": self.network.weights, "best": self.best, "squares": self.descent.squares}

    def _save(self, path: Path) -> None:
        tensors = {
            f"{part}/{name}": a for part, arrays in self._parts().items() for name, a in arrays.items()
        }
        FORMAT.write(path, asdict(self.progress), tensors)

    def _restore(self, path: Path) -> None:
        saved = FORMAT.read(path)
        for key, array in saved.tensors.items():
            part, name = key.split("/")
            self._parts()[part][name] = array.copy()
        self.progress = EpochProgress(**saved.header)


def _copied(weights: Parameters) -> Parameters:
    return {name: array.copy() for name, array in weights.items()}
