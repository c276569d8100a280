"""The network as an expert: its likeliest tokens, and its probability of each candidate."""

import math
from collections.abc import Iterator

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.network.lstm import log_softmax
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import is_name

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
    context_feature_names = (
        "name comes",
        "literal comes",
        "name is copied",
        "present",
        "retrieved names",
    )

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        return self.network.prepare(context)

    def propose(self, context: CompletionContext) -> list[str]:
        return self.network.predict(context).top(context.typed, _PROPOSALS)

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(self.feature_names)), np.float32)
        distribution = self.network.predict(context)
        total, generated, copied = distribution.score_in_parts(candidates)
        lexicon = distribution.weights.lexicon.index
        features[:, 0], features[:, 4] = scaled(total), np.exp(total)
        features[:, 2:4] = (scaled(np.array([generated, copied])) * [*map(is_name, candidates)]).T
        features[:, 6] = [word in lexicon for word in candidates]
        return features

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:
        features[:, 1], features[:, 5] = among_candidates(features[:, 0])

    def context_features(self, context: CompletionContext) -> list[float]:
        distribution = self.network.predict(context)
        return [*distribution.summary(), 1, math.log1p(distribution.retrieved) / 6]


def scaled(log_probabilities: Floats) -> Floats:
    """Log-probabilities as features, from -1 to 1."""
    return np.maximum(1 + log_probabilities / _NATS_A_UNIT, -1)


def among_candidates(scaled_scores: Floats) -> tuple[Floats, Floats]:
    """Scaled log-probabilities and probabilities, given that one of the candidates comes."""
    relative = log_softmax(_NATS_A_UNIT * scaled_scores)
    return scaled(relative), np.exp(relative)
