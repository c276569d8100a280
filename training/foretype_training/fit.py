"""Trains a network on a corpus. Killed and started again, a run ends with the very same weights."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.network.lanes import Lanes
from foretype_models.network.module import Carry, Network
from foretype_models.network.objective import Objective
from foretype_models.tensor_file import TensorFormat
from foretype_training.config import FitConfig
from foretype_training.corpus import Corpus
from foretype_training.curriculum import choose_vocabulary, training_spans, validation_spans
from foretype_training.muon import Muon
from foretype_training.validation import validate

RUN_FORMAT = TensorFormat("training run", 1)
BEST, RESUME = "network.safetensors", "resume.safetensors"
_WARM_UP, _COOL_DOWN = 0.02, 0.7  # shares of the run


@dataclass
class Progress:
    step: int = 0
    best_loss: float = math.inf
    stale_validations: int = 0


class Run:
    def __init__(
        self, corpus: Corpus, config: FitConfig, folder: Path, start: Checkpoint | None = None
    ) -> None:
        self.config, self.folder = config, folder
        self.origin = {"config": config.model_dump(), "corpus": corpus.digest}
        if start:
            self.origin["start"] = start.digest
        keeps_vocabulary = start and not config.new_vocabulary
        self.vocabulary = (
            start.vocabulary if start and keeps_vocabulary else choose_vocabulary(corpus, config)
        )
        self.lanes = Lanes(corpus.tokens, training_spans(corpus, config), config.lanes, config.length)
        self.dev_lanes = Lanes(corpus.tokens, validation_spans(corpus, config), config.lanes, config.length)
        torch.manual_seed(config.seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = Network(config.model.shape(), self.vocabulary.rows, config.dropout).to(self.device)
        if start:
            self.network.load_weights(start.with_vocabulary(self.vocabulary).weights)
        self.objective = Objective(self.network, self.vocabulary, corpus.words, config.name_dropout)
        self.optimizers = _optimizers(self.network, config)
        self.carry = self.network.blank(config.lanes)
        self.progress = Progress()
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / RESUME).exists():
            self._restore()
        if (folder / BEST).exists():
            kept = Checkpoint.load(folder / BEST).origin
            if any(kept.get(part) != value for part, value in self.origin.items()):
                raise ForetypeError(f"{folder} holds the checkpoint of another run: choose a new folder")
        elif self.progress.best_loss < math.inf:
            raise ForetypeError(f"{folder / BEST} has gone, so this run cannot resume: choose a new folder")

    def fit(self) -> Path:
        """Trains until the steps run out or the held-out loss stops falling. Returns the best checkpoint."""
        config, progress = self.config, self.progress
        with tqdm(total=config.steps, initial=progress.step, unit=" steps", mininterval=1) as bar:
            while progress.step < config.steps and progress.stale_validations < config.patience:
                bar.set_postfix(loss=f"{self._step():.3f}", refresh=False)
                bar.update()
                validating = progress.step % config.validate_every == 0 or progress.step == config.steps
                if validating:
                    bar.write(self._validate())
                if validating or progress.step % config.save_every == 0:
                    self._save()
        return self.folder / BEST

    def _step(self) -> float:
        config, step = self.config, self.progress.step
        torch.manual_seed(config.seed * 1_000_003 + step)
        pace = min((step + 1) / (_WARM_UP * config.steps), 1, (1 - step / config.steps) / _COOL_DOWN)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * pace
        outcome = self.objective.descend(self.lanes[step], self.carry, self.optimizers, config.clip)
        loss = outcome.loss.item() / max(outcome.tokens, 1)
        if not math.isfinite(loss):
            raise ForetypeError(f"the loss diverged at step {step}: lower the learning rates")
        self.carry = outcome.reading.carry
        self.progress.step += 1
        return loss

    def _validate(self) -> str:
        result, progress = validate(self.objective, self.dev_lanes), self.progress
        progress.stale_validations += 1
        if result.loss < progress.best_loss:
            progress.best_loss, progress.stale_validations = result.loss, 0
            origin = {**self.origin, "step": progress.step, "validation": asdict(result)}
            best = Checkpoint(self.network.shape, self.vocabulary, self.network.weights(), origin)
            best.save(self.folder / BEST)
        return f"step {progress.step}: held-out loss {result.loss:.4f}, names MRR {result.names_mrr:.4f}"

    def _save(self) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        tensors |= {f"carry/{name}": value for name, value in self.carry._asdict().items()}
        for number, optimizer in enumerate(self.optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{name}": value for name, value in state.items()}
        arrays = {k: (t.float() if t.is_floating_point() else t).cpu().numpy() for k, t in tensors.items()}
        RUN_FORMAT.write(self.folder / RESUME, {**self.origin, "progress": asdict(self.progress)}, arrays)

    def _restore(self) -> None:
        saved = RUN_FORMAT.read(self.folder / RESUME)
        for part, value in self.origin.items():
            if saved.header[part] != value:
                raise ForetypeError(f"{self.folder} holds a run with another {part}: choose a new folder")

        def under(prefix: str) -> dict[str, torch.Tensor]:
            found = {k: array for k, array in saved.tensors.items() if k.startswith(prefix)}
            return {
                k.removeprefix(prefix): torch.tensor(array, device=self.device) for k, array in found.items()
            }

        self.network.load_state_dict(under("network/"))
        self.carry = Carry(**under("carry/"))
        for number, optimizer in enumerate(self.optimizers):
            whole = optimizer.state_dict()
            for path, tensor in under(f"optimizer{number}/").items():
                index, name = path.split("/")
                whole["state"].setdefault(int(index), {})[name] = tensor
            optimizer.load_state_dict(whole)
        self.progress = Progress(**saved.header["progress"])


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
