"""The mixer in torch, and its fitting. `Mixer.probabilities` is the same computation in NumPy."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from foretype_models.languages.java.experts.registry import LAYOUT
from foretype_models.network.torch_layers import has_fast_bf16
from foretype_models.ranking.features import KINDS_BEFORE, FeatureLayout
from foretype_models.ranking.mixer import Mixer, layer_shapes
from foretype_models.tensors.arrays import Floats
from foretype_models.text.spacing import KINDS
from foretype_training.train.mixer.batches import NEVER, ExampleBatch
from foretype_training.train.muon import Muon

_BATCHES_PER_STEP = 8  # one batch holds examples that are too much alike
_LEARNING_RATE, _WEIGHT_DECAY = 0.004, 0.2
_DROPPED_SHARE = 0.1  # of the batches
_MATRICES = ("candidate", "context", "narrow", "field", "none_hidden")


class TorchMixer(nn.Module):
    def __init__(self, seed: int = 0, layout: FeatureLayout = LAYOUT) -> None:
        super().__init__()
        torch.manual_seed(seed)
        shapes = layer_shapes(len(layout.names), len(layout.context_names))
        self.layers = nn.ParameterDict(
            {name: nn.Parameter(0.5 * torch.randn(size) / size[0] ** 0.5) for name, size in shapes.items()}
        )

    @staticmethod
    def of(served: Mixer) -> "TorchMixer":
        mixer = TorchMixer()
        mixer.layers.load_state_dict({name: torch.tensor(it) for name, it in served.layers.items()})
        return mixer

    def weights(self) -> dict[str, Floats]:
        return {name: layer.detach().numpy().copy() for name, layer in self.layers.items()}

    def forward(self, batch: ExampleBatch) -> Tensor:
        """[examples, candidates + 1] logits. The last is for a token that is no candidate."""
        layers, match_scores = self.layers, torch.from_numpy(batch.match_scores)
        precision = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        columns = torch.from_numpy(batch.columns).to(precision)
        before = torch.from_numpy(batch.kinds_before) + KINDS * torch.arange(KINDS_BEFORE)
        context = torch.from_numpy(batch.context) @ layers["context"]
        context = context + functional.embedding(before, layers["kinds_before"]).sum(1)
        wide = columns @ layers["candidate"]
        wide = wide + functional.embedding(torch.from_numpy(batch.kinds), layers["kind"].to(precision))
        wide = (wide + context[:, None].to(precision)).relu() * (match_scores > NEVER)[..., None]
        pooled = wide.max(1).values
        shared = pooled @ layers["field"] + layers["narrow_bias"]
        narrow = (wide @ layers["narrow"] + shared[:, None].to(precision)).relu()
        scores = (narrow @ layers["score"][:, None]).float() + (columns @ layers["direct"][:, None]).float()
        none = (torch.cat([pooled, context], 1) @ layers["none_hidden"]).relu() @ layers["none"][:, None]
        return torch.cat([scores[..., 0] + match_scores, none.float()], 1)


def fit_mixer(
    mixer: TorchMixer,
    batches: Sequence[ExampleBatch],
    passes: int,
    seed: int,
    without: Sequence[str] = (),
    rate_multiplier: float = 1,
) -> TorchMixer:
    """Trains `mixer` on from its present weights, as if the experts `without` did not exist."""
    random, layers = Random(seed), dict(mixer.layers.items())
    order = [batch for _ in range(passes) for batch in random.sample(batches, len(batches))]
    optimizers = (
        Muon([{"params": [layers.pop(name) for name in _MATRICES]}], _WEIGHT_DECAY),
        torch.optim.AdamW(layers.values(), betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True),
    )
    bf16 = has_fast_bf16(torch.device("cpu"))
    for start in tqdm(range(0, len(order), _BATCHES_PER_STEP), unit=" steps", disable=None):
        mixer.zero_grad()
        for whole in order[start : start + _BATCHES_PER_STEP]:
            batch = whole.without(without)
            with torch.autocast("cpu", torch.bfloat16, bf16):
                logits = mixer(batch)
            losses = functional.cross_entropy(logits, torch.from_numpy(batch.answers), reduction="none")
            (losses * torch.from_numpy(batch.weights)).mean().backward()
        nn.utils.clip_grad_norm_(mixer.parameters(), 2.0 * _BATCHES_PER_STEP)
        done = (start + 1) / len(order)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate_multiplier * _LEARNING_RATE * min(done / 0.03, 1.01 - done)
            optimizer.step()
    return mixer


def fit_with_expert_dropout(
    mixer: TorchMixer, batches: Sequence[ExampleBatch], passes: int, seed: int
) -> TorchMixer:
    """Teaches a fitted mixer to answer with experts missing, and otherwise to keep the answers that it has.

    An expert's share in an answer is found by asking without it, so the mixer must have met that.
    """
    random, experts = Random(seed), LAYOUT.expert_names
    with torch.no_grad():
        distilled = [replace(it, answers=mixer(it).softmax(1).numpy()) for it in batches]
    mixed = [
        batch.without(random.sample(experts, random.randrange(1, len(experts))))
        if random.random() < _DROPPED_SHARE
        else kept
        for _ in range(passes)
        for batch, kept in zip(batches, distilled, strict=True)
    ]
    return fit_mixer(mixer, mixed, 1, seed, rate_multiplier=0.2)
