"""The network as an expert: its likeliest tokens, and its probability of each candidate."""

import math
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.lstm import log_softmax
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import is_name

_PROPOSALS = 36
_NATS_A_UNIT = 10


class NetworkExpert(Expert):
    name = "attentive"
    description = "The neural network, which knows Java at large and reads the code around the cursor."
    feature_names = (
        "log probability",
        "log probability among candidates",
        "log probability of generating",
        "log probability of copying",
        "probability",
        "probability among candidates",
        "in lexicon",
    )
    context_feature_names: ClassVar[tuple[str, ...]] = (
        "name comes",
        "literal comes",
        "name is copied",
        "present",
        "retrieved names",
    )

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        return self.networks.prepare(context)

    def propose(self, context: CompletionContext) -> list[str]:
        distribution = self._distribution(context)
        return distribution.top(context.typed, _PROPOSALS) if distribution else []

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(self.feature_names)), np.float32)
        if distribution := self._distribution(context):
            total, generated, copied = distribution.score_in_parts(candidates)
            lexicon = distribution.weights.lexicon.index
            features[:, 0], features[:, 4] = scaled(total), np.exp(total)
            features[:, 2:4] = (scaled(np.array([generated, copied])) * [*map(is_name, candidates)]).T
            features[:, 6] = [word in lexicon for word in candidates]
        return features

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:
        if self._distribution(context):
            relative = log_softmax(_NATS_A_UNIT * features[:, 0])
            features[:, 1], features[:, 5] = scaled(relative), np.exp(relative)

    def context_features(self, context: CompletionContext) -> list[float]:
        distribution = self.networks.static(context)
        return [*distribution.summary(), 1, math.log1p(distribution.retrieved) / 6]

    def _distribution(self, context: CompletionContext) -> TokenDistribution | None:
        """None if a subclass has no prediction to give."""
        return self.networks.static(context)


def scaled(log_probabilities: Floats) -> Floats:
    """Log-probabilities as features, from -1 to 1."""
    return np.maximum(1 + log_probabilities / _NATS_A_UNIT, -1)
