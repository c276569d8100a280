"""The draft ranker: a small network that gives each rival for a token the chance that it is right."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.completion.ghost.rivals import FEATURE_NAMES
from foretype_models.errors import ForetypeError
from foretype_models.network.lstm import log_softmax
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat

FORMAT = TensorFormat("draft ranker", 1)
SHIPPED_DRAFT_RANKER = Path(__file__).parents[2] / "weights" / "draft_ranker.safetensors"


@dataclass(frozen=True)
class DraftRanker:
    hidden: Floats  # [features, units]
    bias: Floats  # [units]
    score: Floats  # [units]
    direct: Floats  # [features]

    def probabilities(self, features: Floats) -> Floats:
        """They sum to less than one: the rest is the probability that no rival is right."""
        scores = np.tanh(features @ self.hidden + self.bias) @ self.score + features @ self.direct
        return np.exp(log_softmax(np.append(scores, 0))[:-1])

    def save(self, path: Path) -> None:
        FORMAT.write(path, {"features": FEATURE_NAMES}, vars(self))

    @staticmethod
    def load(path: Path = SHIPPED_DRAFT_RANKER) -> "DraftRanker":
        contents = FORMAT.read(path)
        if contents.header.get("features") != list(FEATURE_NAMES):
            raise ForetypeError(f"{path} was fitted on other features: fit it again")
        return DraftRanker(**contents.tensors)
