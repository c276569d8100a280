"""The pointer network as two experts: as it was shipped, and as it has been fine-tuned on the project."""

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


class NetworkExpert(Expert):
    name = "static"
    feature_names = (
        "log probability",
        "log probability among candidates",
        "log probability of generating",
        "log probability of copying",
        "probability",
        "probability among candidates",
        "in lexicon",
    )
    context_feature_names: ClassVar[tuple[str, ...]] = ("name comes", "literal comes", "name is copied")

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        return self.networks.prepare(context)

    def propose(self, context: CompletionContext) -> list[str]:
        distribution = self._distribution(context)
        return distribution.top(context.typed, _PROPOSALS) if distribution else []

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(self.feature_names)), np.float32)
        if distribution := self._distribution(context):
            total, generated, copied = distribution.score_in_parts(candidates)
            context.cached(self._scores).update(zip(candidates, total.tolist(), strict=True))
            lexicon = distribution.weights.lexicon.index
            features[:, 0], features[:, 4] = scaled(total), np.exp(total)
            features[:, 2:4] = (scaled(np.array([generated, copied])) * [*map(is_name, candidates)]).T
            features[:, 6] = [word in lexicon for word in candidates]
        return features

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:
        if scores := context.cached(self._scores):
            relative = log_softmax(np.array([scores[word] for word in candidates], np.float32))
            features[:, 1], features[:, 5] = scaled(relative), np.exp(relative)

    def context_features(self, context: CompletionContext) -> list[float]:
        return self.networks.static(context).summary()

    def _distribution(self, context: CompletionContext) -> TokenDistribution | None:
        return self.networks.static(context)

    def _scores(self, context: CompletionContext) -> dict[str, float]:
        """The log-probabilities of the candidates so far, which `features` leaves for `compare`."""
        return {}


class DynamicNetwork(NetworkExpert):
    name = "dynamic"
    context_feature_names = (*NetworkExpert.context_feature_names, "present", "gain")

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        return iter(())  # the static expert prepares both

    def propose(self, context: CompletionContext) -> list[str]:
        # The copy remembers names that have since been renamed or deleted.
        return [word for word in super().propose(context) if not is_name(word) or context.is_in_use(word)]

    def context_features(self, context: CompletionContext) -> list[float]:
        if distribution := self._distribution(context):
            return [*distribution.summary(), 1, math.tanh(5 * self.networks.dynamic_gain(context))]
        return [0] * len(self.context_feature_names)

    def _distribution(self, context: CompletionContext) -> TokenDistribution | None:
        return self.networks.dynamic(context)


def scaled(log_probabilities: Floats) -> Floats:
    """Log-probabilities as features, from -1 to 1."""
    return 1 + np.maximum(log_probabilities, -20) / 10
