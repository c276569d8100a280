"""The mixer: a small network that turns the experts' features into one probability for each candidate."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.experts.expert import Expert
from foretype_models.network.lstm import log_softmax
from foretype_models.ranking.features import KINDS_BEFORE, CandidateFeatures, FeatureLayout
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.spacing import KINDS

FORMAT = TensorFormat("mixer", 2)
SHIPPED_MIXER = Path(__file__).parents[1] / "weights" / "mixer.safetensors"
_VERSION_1_HEADER = Path(__file__).with_name("version_1_features.json")  # that version names no features
WIDE, NARROW = 128, 64  # the widths of the two hidden layers


def layer_shapes(features: int, context_features: int) -> dict[str, tuple[int, ...]]:
    return {
        "candidate": (features, WIDE),
        "kind": (KINDS, WIDE),
        "context": (context_features, WIDE),
        "kinds_before": (KINDS_BEFORE * KINDS, WIDE),
        "narrow": (WIDE, NARROW),
        "field": (WIDE, NARROW),  # reads the maximum over all candidates, so that they can be compared
        "narrow_bias": (NARROW,),
        "score": (NARROW,),
        "direct": (features,),
        "none_hidden": (2 * WIDE, NARROW),
        "none": (NARROW,),
    }


@dataclass(frozen=True)
class Mixer:
    layers: dict[str, Floats]
    usual_gaps: Floats  # how Java at large is spaced, for when a project has not shown its own way
    layout: FeatureLayout

    def probabilities(self, features: CandidateFeatures) -> Floats:
        """They sum to less than one: the rest is the probability that the next token is no candidate."""
        layers = self.layers
        context = features.context @ layers["context"]
        context += layers["kinds_before"][features.kinds_before + KINDS * np.arange(KINDS_BEFORE)].sum(0)
        wide = np.maximum(
            features.columns @ layers["candidate"] + layers["kind"][features.kinds] + context, 0
        )
        pooled = wide.max(0)
        narrow = np.maximum(wide @ layers["narrow"] + pooled @ layers["field"] + layers["narrow_bias"], 0)
        scores = narrow @ layers["score"] + features.columns @ layers["direct"] + features.match_scores
        none = np.maximum(np.concatenate([pooled, context]) @ layers["none_hidden"], 0) @ layers["none"]
        return np.exp(log_softmax(np.append(scores, none))[:-1])

    def save(self, path: Path) -> None:
        header = {"features": self.layout.names, "context_features": self.layout.context_names}
        FORMAT.write(path, header, {**self.layers, "usual_gaps": self.usual_gaps})

    @staticmethod
    def load(path: Path = SHIPPED_MIXER, *, experts: Sequence[type[Expert]]) -> "Mixer":
        """Finds the file's features among the experts' by name.

        A feature that the file lacks gets zero weights, and one that no expert has any more is dropped.
        An expert that the file does not name is left out.
        """
        contents = FORMAT.read(path)
        header = contents.header if contents.version > 1 else json.loads(_VERSION_1_HEADER.read_bytes())
        names, context_names = header.get("features"), header.get("context_features")
        if not (isinstance(names, list) and isinstance(context_names, list)):
            raise ForetypeError(f"{path} is damaged: it does not name its features")
        layers = dict(contents.tensors)
        shapes = {**layer_shapes(len(names), len(context_names)), "usual_gaps": (KINDS, KINDS, 3)}
        if {name: array.shape for name, array in layers.items()} != shapes:
            raise ForetypeError(f"{path} is damaged: its weights do not fit its features")
        names, context_names = ([_renamed(str(it)) for it in each] for each in (names, context_names))
        groups = {name.partition("/")[0] for name in (*names, *context_names)}
        layout = FeatureLayout([expert for expert in experts if expert.name in groups])
        for layer, fitted, wanted in (
            ("candidate", names, layout.names),
            ("direct", names, layout.names),
            ("context", context_names, layout.context_names),
        ):
            weights = np.zeros((len(wanted), *layers[layer].shape[1:]), np.float32)
            for name, row in zip(fitted, layers[layer], strict=True):
                if name in wanted:
                    weights[wanted.index(name)] += row
            layers[layer] = weights
        usual_gaps = layers.pop("usual_gaps")
        return Mixer(layers, usual_gaps, layout)


def _renamed(feature: str) -> str:
    """Older mixers weigh a second network, `static`. The attentive one now speaks for both."""
    expert, _, name = feature.partition("/")
    return f"attentive/{name}" if expert == "static" else feature
