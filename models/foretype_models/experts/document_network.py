"""One document's session of the network, whose prediction several experts consult."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.retriever import Retriever
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.interface import Network, Prompt


class DocumentNetwork:
    def __init__(self, network: Network[TokenDistribution]) -> None:
        self._session = network.open()
        self._retriever = Retriever()

    def predict(self, context: CompletionContext) -> TokenDistribution:
        """The prediction of the network as it was trained."""
        return context.cached(self._read)

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        if (yield from self._session.prepare(self._prompt(context))):
            context.clear_cache()

    def _read(self, context: CompletionContext) -> TokenDistribution:
        return self._session.read(self._prompt(context))

    def _prompt(self, context: CompletionContext) -> Prompt:
        search = partial(self._retriever.search, context)
        return replace(context.prompt, files=context.query.snapshot.records, search=search)
