"""A training run's folder: its best checkpoint, what it needs to resume, and its curves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch.optim import Optimizer

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_models.network.base_checkpoint import BaseCheckpoint
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import AttentiveFitConfig, FitConfig, RunConfig
from foretype_training.train.task import TrainingTask

RUN_FORMAT = TensorFormat("training run", 1)
BEST, RESUME = "network.safetensors", "resume.safetensors"


@dataclass
class RunProgress:
    step: int = 0
    best_loss: float = math.inf
    stale_validations: int = 0


class RunFolder:
    def __init__(
        self, path: Path, config: RunConfig, corpus: Corpus, start: BaseCheckpoint[Any] | None
    ) -> None:
        """Writes nothing, and raises if the folder holds another run."""
        self.best, self.curves, self._resume = path / BEST, path / "curves", path / RESUME
        self._origin = origin_of(config, corpus, start)
        self._saved = RUN_FORMAT.read(self._resume) if self._resume.exists() else None
        if self._saved and (part := differing_part(self._saved.header, self._origin)):
            raise ForetypeError(f"{path} holds a run with another {part}: choose a new folder")
        if self.best.exists():
            kind = AttentiveCheckpoint if AttentiveCheckpoint.format.holds(self.best) else PointerCheckpoint
            if differing_part(kind.load(self.best).origin, self._origin):
                raise ForetypeError(f"{path} holds the checkpoint of another run: choose a new folder")
        elif self._saved and self._saved.header["progress"]["best_loss"] < math.inf:
            raise ForetypeError(f"{self.best} has gone, so this run cannot resume: choose a new folder")

    def keep_best(self, checkpoint: BaseCheckpoint[Any], step: int, scores: Mapping[str, float]) -> None:
        replace(checkpoint, origin={**self._origin, "step": step, "validation": scores}).save(self.best)

    def save(
        self,
        network: torch.nn.Module,
        optimizers: Sequence[Optimizer],
        progress: RunProgress,
        carried: Mapping[str, torch.Tensor],
    ) -> None:
        tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
        tensors |= {f"carry/{name}": value for name, value in carried.items()}
        for number, optimizer in enumerate(optimizers):
            for index, moments in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{name}": value for name, value in moments.items()}
        arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        RUN_FORMAT.write(self._resume, {**self._origin, "progress": asdict(progress)}, arrays)

    def restore(self, task: TrainingTask, optimizers: Sequence[Optimizer]) -> RunProgress:
        """Loads the last save, if there is one, into the task and the optimizers."""
        saved, self._saved, network = self._saved, None, task.network
        if saved is None:
            return RunProgress()

        def under(prefix: str) -> dict[str, torch.Tensor]:
            return {
                name.removeprefix(prefix): torch.tensor(array, device=network.table.device)
                for name, array in saved.tensors.items()
                if name.startswith(prefix)
            }

        network.load_state_dict(under("network/"))
        for number, optimizer in enumerate(optimizers):
            whole = optimizer.state_dict()
            for path, tensor in under(f"optimizer{number}/").items():
                index, name = path.split("/")
                whole["state"].setdefault(int(index), {})[name] = tensor
            optimizer.load_state_dict(whole)
        task.restore(under("carry/"))
        return RunProgress(**saved.header["progress"])


def origin_of(config: RunConfig, corpus: Corpus, start: BaseCheckpoint[Any] | None) -> dict[str, Any]:
    """What identifies a run: its config, its corpus and its starting checkpoint."""
    return {"config": config.model_dump(), "corpus": corpus.digest} | (
        {"start": start.digest} if start else {}
    )


def differing_part(stored: Mapping[str, Any], origin: Mapping[str, Any]) -> str | None:
    """Names the first part in which two runs' origins differ.

    A key that the stored config lacks was added since, and its default is what that run did.
    """
    config = stored.get("config", {})
    defaults = AttentiveFitConfig() if "kind" in config else FitConfig()
    stored = {**stored, "config": defaults.model_dump() | config}
    parts = dict.fromkeys(["start", "corpus", *origin])
    return next((part for part in parts if stored.get(part) != origin.get(part)), None)
