"""The one way to a prediction, for serving and for evaluation. It never learns."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from foretype_models.completion.ghost.line import Ghost, continue_line
from foretype_models.completion.items import Completion, Suggestion, suggest
from foretype_models.experts.context import Query
from foretype_models.networks.pointer.checkpoint import SHIPPED_CHECKPOINT, Checkpoint
from foretype_models.networks.pointer.inference import Weights
from foretype_models.ranking.features import CandidateFeatures, FeatureExtractor
from foretype_models.ranking.mixer import SHIPPED_MIXER, Mixer, interpolated
from foretype_models.ranking.session import DocumentSession
from foretype_models.tensors.arrays import Floats

GHOST_THRESHOLD = 0.7


class Predictor:
    uses_the_project = True

    def __init__(self, checkpoint: Path = SHIPPED_CHECKPOINT, mixer: Path = SHIPPED_MIXER) -> None:
        self.checkpoint = Checkpoint.load(checkpoint)
        self.mixer = Mixer.load(mixer)
        self._static = Weights(self.checkpoint)
        self._weighed: WeakKeyDictionary[CandidateFeatures, Floats] = WeakKeyDictionary()
        self._described: WeakKeyDictionary[FeatureExtractor, dict[str, Suggestion]] = WeakKeyDictionary()

    def open(self) -> DocumentSession:
        """Caches for one file, of 10 to 20 MB. Any context gives the same answers, its own the fastest."""
        return DocumentSession(self._static, self.mixer.usual_gaps)

    def prepare(self, session: DocumentSession, query: Query) -> Iterator[None]:
        """Fills the caches for typing at a place, in short steps. Drop it before the context's next use."""
        return session.prepare(query)

    def complete(self, session: DocumentSession, query: Query, count: int) -> Completion:
        context = session.locate(query)
        if context is None:
            return Completion(query.offset, query.offset, [])
        hearing = session.consult(context, [])
        evidence = hearing.evidence(context.typed)
        if evidence is None:
            return Completion(context.cursor.start, context.cursor.end, [])
        chances = self.weigh(query, evidence)
        if query.dynamic_weight is None:
            chances = context.layout.given_the_gap(chances, evidence.kinds, context.typed)
        described = self._described.setdefault(hearing, {})
        suggestions = suggest(context, hearing.experts, evidence, chances, count, described)
        return Completion(context.cursor.start, context.cursor.end, suggestions)

    def continue_line(
        self, session: DocumentSession, query: Query, threshold: float = GHOST_THRESHOLD, selected: str = ""
    ) -> Ghost | None:
        """`selected` is the text of the item selected in an open list. The ghost text starts with it."""
        context = session.locate(query)
        if context is None:
            return None
        weigh = partial(self.weigh, query)
        return continue_line(session, context, weigh, threshold, selected)

    def weigh(self, query: Query, evidence: CandidateFeatures) -> Floats:
        if query.dynamic_weight is not None:
            return interpolated(evidence, query.dynamic_weight)
        if evidence not in self._weighed:  # ghost text meets the same evidence at each letter of a word
            self._weighed[evidence] = self.mixer.chances(evidence)
        return self._weighed[evidence]
