"""The networks that several experts consult: their weights, and one document's sessions of them."""

from collections.abc import Iterator
from functools import cached_property

from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.session import PointerSession
from foretype_models.experts.context import CompletionContext
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inference import AttentiveWeights

_SUSPECT_LOSS = 0.15  # nats a token by which the copy may trail the static network and still be used


class NetworkWeights:
    """The static networks, which all documents share."""

    def __init__(self, pointer: PointerWeights, attentive: AttentiveCheckpoint | None = None) -> None:
        self.pointer, self._attentive = pointer, attentive

    @cached_property
    def attentive(self) -> AttentiveWeights:
        """By default the shipped ones, which are loaded only if the mixer was fitted on them."""
        return AttentiveWeights(self._attentive or AttentiveCheckpoint.load())


class DocumentNetworks:
    """One document's sessions of the pointer network and of its dynamic copy."""

    def __init__(self, weights: NetworkWeights) -> None:
        self.weights = weights
        self._static = weights.pointer.open()
        self._dynamic: PointerSession | None = None

    def static(self, context: CompletionContext) -> TokenDistribution:
        return context.cached(self._read)[0]

    def dynamic(self, context: CompletionContext) -> TokenDistribution | None:
        """None if there is no copy, or if it does badly on the code above the cursor."""
        return context.cached(self._read)[1]

    def dynamic_gain(self, context: CompletionContext) -> float:
        """Nats a token that the copy saved on the code above the cursor."""
        return context.cached(self._read)[2]

    def best(self, context: CompletionContext) -> TokenDistribution:
        return self.dynamic(context) or self.static(context)

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        for session in filter(None, (self._static, self._dynamic_session(context))):
            yield from session.prepare(context.prompt)

    def _read(self, context: CompletionContext) -> tuple[TokenDistribution, TokenDistribution | None, float]:
        prompt, copy = context.prompt, self._dynamic_session(context)
        gain = self._static.class_loss(prompt) - copy.class_loss(prompt) if copy else 0.0
        return self._static.read(prompt), copy.read(prompt) if copy and gain > -_SUSPECT_LOSS else None, gain

    def _dynamic_session(self, context: CompletionContext) -> PointerSession | None:
        weights = context.query.snapshot.dynamic
        if not self._dynamic or self._dynamic.weights is not weights:
            self._dynamic = weights.open() if weights else None
        return self._dynamic
