"""The interface of an expert: a source of candidates for the next token, and of features about them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.tensors.arrays import Floats


class Expert(ABC):
    """Each open document has its own instance, which may keep caches, but must answer as a new one would.

    Work that several methods need goes through `context.cached`. The mixer finds features by their names.
    Until it has been fitted on them, a new feature has no weight and a new expert is not consulted.
    """

    name: ClassVar[str]
    description: ClassVar[str]  # one sentence, which the service's page shows
    feature_names: ClassVar[Sequence[str]]
    context_feature_names: ClassVar[Sequence[str]] = ()

    def __init__(self, network: DocumentNetwork) -> None:
        self.network = network

    @abstractmethod
    def propose(self, context: CompletionContext) -> list[str]:
        """A dozen or two candidates. Those that do not fit `context.typed` are dropped."""

    @abstractmethod
    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        """[candidates, feature_names]: numbers of about unit size, for the candidates of all experts.

        A row is kept while the word is typed, so it depends neither on `typed` nor on the other candidates.
        """

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:  # noqa: B027
        """Fills in those of its `features` that do depend on `typed` or on the other candidates."""

    def context_features(self, context: CompletionContext) -> Sequence[float] | Floats:
        """[context_feature_names]: numbers about the place, which tell the mixer whom to trust there."""
        return ()

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        """Works ahead while the user pauses, in steps of a millisecond or two. It may be dropped at any."""
        return iter(())
