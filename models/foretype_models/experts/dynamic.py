"""The dynamic copy as an expert: how it would change the network's probability of each candidate."""

import math

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.experts.network import among_candidates, scaled
from foretype_models.tensors.arrays import Floats


class DynamicExpert(Expert):
    name = "dynamic"
    description = "The network's dynamic copy, which has learned this project."
    feature_names = (
        "shift",
        "has a vector",
        "shifted log probability",
        "shifted log probability among candidates",
        "shifted probability among candidates",
    )
    context_feature_names = ("has learned", "names known")

    def propose(self, context: CompletionContext) -> list[str]:
        return []  # it knows only the project's names, which the counts propose

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), len(self.feature_names)), np.float32)
        if copy := context.query.snapshot.dynamic:
            static = self.network.predict(context)
            shifts = copy.shifts(static, candidates)
            features[:, 0], features[:, 1] = np.arcsinh(shifts), copy.rows_of(candidates) >= 0
            features[:, 2] = scaled(static.score(candidates) + shifts)
        return features

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:
        if context.query.snapshot.dynamic:
            features[:, 3], features[:, 4] = among_candidates(features[:, 2])

    def context_features(self, context: CompletionContext) -> list[float]:
        copy = context.query.snapshot.dynamic
        return [1, math.log1p(len(copy.names)) / 8] if copy else [0, 0]
