"""The attentive network as an expert, with the chunks of the project that are retrieved for it."""

import math
from collections.abc import Iterator

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.networks import DocumentNetworks
from foretype_models.experts.neural import NetworkExpert
from foretype_models.experts.retriever import Retriever
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.session import AttentiveSession


class AttentiveNetwork(NetworkExpert):
    name = "attentive"
    context_feature_names = (*NetworkExpert.context_feature_names, "present", "retrieved names")

    def __init__(self, networks: DocumentNetworks) -> None:
        super().__init__(networks)
        self._session = AttentiveSession(networks.weights.attentive)
        self._retriever = Retriever(self._session.weights)

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        if _is_in_imports(context):
            return
        yield from self._session.prepare(context.prompt)
        yield from self._retriever.catch_up(context)

    def context_features(self, context: CompletionContext) -> list[float]:
        if distribution := self._distribution(context):
            return [*distribution.summary(), 1, math.log1p(len(self._retriever.memory(context).names)) / 6]
        return [0] * len(self.context_feature_names)

    def _distribution(self, context: CompletionContext) -> TokenDistribution | None:
        return context.cached(self._read)

    def _read(self, context: CompletionContext) -> TokenDistribution | None:
        if _is_in_imports(context):
            return None
        return self._session.read(context.prompt, self._retriever.memory(context))


def _is_in_imports(context: CompletionContext) -> bool:
    """The network has never read an import or package line."""
    return context.semantics.place == "import"
