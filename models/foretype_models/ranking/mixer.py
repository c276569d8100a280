"""The mixer: a small network that turns the evidence into one probability for each candidate."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.networks.pointer.inference import log_softmax
from foretype_models.ranking.features import COLUMNS, CONTEXT_COLUMNS, KINDS_BEFORE, CandidateFeatures
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.spacing import KINDS

FORMAT = TensorFormat("mixer", 1)
SHIPPED_MIXER = Path(__file__).parents[1] / "weights" / "mixer.safetensors"
WIDE, NARROW = 128, 64
LAYERS = {
    "candidate": (COLUMNS, WIDE),
    "kind": (KINDS, WIDE),
    "context": (CONTEXT_COLUMNS, WIDE),
    "kinds_before": (KINDS_BEFORE * KINDS, WIDE),
    "narrow": (WIDE, NARROW),
    "field": (WIDE, NARROW),  # from the strongest of all candidates in each unit, so they can be compared
    "narrow_bias": (NARROW,),
    "score": (NARROW,),
    "direct": (COLUMNS,),
    "none_hidden": (2 * WIDE, NARROW),
    "none": (NARROW,),
}


@dataclass(frozen=True)
class Mixer:
    layers: dict[str, Floats]
    usual_gaps: Floats  # how Java at large is spaced, for when a project has not shown its own way

    def chances(self, evidence: CandidateFeatures) -> Floats:
        """They sum to less than one: the rest is the chance that the next token is no candidate."""
        layers = self.layers
        context = evidence.context @ layers["context"]
        context += layers["kinds_before"][evidence.kinds_before + KINDS * np.arange(KINDS_BEFORE)].sum(0)
        wide = np.maximum(
            evidence.columns @ layers["candidate"] + layers["kind"][evidence.kinds] + context, 0
        )
        field = wide.max(0)
        narrow = np.maximum(wide @ layers["narrow"] + field @ layers["field"] + layers["narrow_bias"], 0)
        scores = narrow @ layers["score"] + evidence.columns @ layers["direct"] + evidence.match_scores
        none = np.maximum(np.concatenate([field, context]) @ layers["none_hidden"], 0) @ layers["none"]
        return np.exp(log_softmax(np.append(scores, none))[:-1])

    def save(self, path: Path) -> None:
        FORMAT.write(path, {}, {**self.layers, "usual_gaps": self.usual_gaps})

    @staticmethod
    def load(path: Path = SHIPPED_MIXER) -> "Mixer":
        tensors = FORMAT.read(path).tensors
        if {name: array.shape for name, array in tensors.items()} != {
            **LAYERS,
            "usual_gaps": (KINDS, KINDS, 3),
        }:
            raise ForetypeError(
                f"{path} was fitted on other evidence than this release gathers: fit it again"
            )
        return Mixer({name: tensors[name] for name in LAYERS}, tensors["usual_gaps"])


def interpolated(evidence: CandidateFeatures, dynamic_weight: float) -> Floats:
    """White et al.'s model: the two networks alone, at a fixed weight."""
    chances = dynamic_weight * np.exp(evidence.dynamic) + (1 - dynamic_weight) * np.exp(evidence.static)
    return chances * np.exp(evidence.match_scores) / max(float(chances.sum()), 1.0)
