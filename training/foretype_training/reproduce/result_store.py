"""Keeps each finished experiment, so that a killed run goes on where it stopped."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype_models.baselines.language_model import LanguageModel
from foretype_models.baselines.storage import load_language_model, save_language_model
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_training.reproduce.splits import Split
from foretype_training.train.baselines.config import RecurrentConfig
from foretype_training.train.baselines.fitting import Log, perplexity, token_probabilities, train

FORMAT = TensorFormat("experiment", 1)
Result = dict[str, NDArray[Any]]


class ResultStore:
    def __init__(self, folder: Path, log: Log) -> None:
        self.log, self.seconds = log, 0.0
        self._results, self._models = folder / "experiments", folder / "models"
        self._results.mkdir(exist_ok=True)
        self._models.mkdir(exist_ok=True)
        self._seen: dict[str, Result] = {}

    def result(self, name: str, measure: Callable[[], Result]) -> Result:
        path = self._results / f"{name}.safetensors"
        if not path.exists():
            began = time.process_time()
            result = measure()
            seconds = time.process_time() - began
            FORMAT.write(path, {"seconds": seconds}, result)
            self.log(f"{name}: done in {seconds:.1f} s of CPU")
        if name not in self._seen:
            stored = FORMAT.read(path)
            self._seen[name] = stored.tensors
            self.seconds += stored.header["seconds"]
        return self._seen[name]

    def network(self, name: str, split: Split, config: RecurrentConfig) -> LanguageModel:
        """Loads a stored network, or trains and stores it."""
        path, resume = self._models / f"{name}.safetensors", self._models / f"{name}.epoch.safetensors"
        if not path.exists():
            model = train(
                split.corpus, split.vocabulary, config, resume, lambda line: self.log(f"{name}: {line}")
            )
            save_language_model(model, path, {"config": config.model_dump()})
        resume.unlink(missing_ok=True)
        return load_language_model(path)


def scored(model: LanguageModel, split: Split) -> Result:
    """The development perplexity, by which models are chosen, and the probability of each test token."""
    dev = perplexity(token_probabilities(model, split.corpus, split.corpus.dev))
    return {
        "dev": np.array(dev),
        "test": token_probabilities(model, split.corpus, split.test).astype(np.float32),
    }
