"""The one way to a prediction, for serving and for evaluation. It never learns."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from foretype_models.arrays import Floats
from foretype_models.context import FileContext, Query
from foretype_models.ghost.line import Ghost, continue_line
from foretype_models.mixer.evidence import Evidence, Hearing
from foretype_models.mixer.weighing import SHIPPED_MIXER, Mixer, interpolated
from foretype_models.network.checkpoint import SHIPPED_CHECKPOINT, Checkpoint
from foretype_models.network.runtime import Weights
from foretype_models.suggestions import Completion, Suggestion, suggest

GHOST_THRESHOLD = 0.7


class Predictor:
    uses_the_project = True

    def __init__(self, checkpoint: Path = SHIPPED_CHECKPOINT, mixer: Path = SHIPPED_MIXER) -> None:
        self.checkpoint = Checkpoint.load(checkpoint)
        self.mixer = Mixer.load(mixer)
        self._static = Weights(self.checkpoint)
        self._weighed: WeakKeyDictionary[Evidence, Floats] = WeakKeyDictionary()
        self._described: WeakKeyDictionary[Hearing, dict[str, Suggestion]] = WeakKeyDictionary()

    def open(self) -> FileContext:
        """Caches for one file, of 10 to 20 MB. Any context gives the same answers, its own the fastest."""
        return FileContext(self._static, self.mixer.usual_gaps)

    def prepare(self, context: FileContext, query: Query) -> Iterator[None]:
        """Fills the caches for typing at a place, in short steps. Drop it before the context's next use."""
        return context.prepare(query)

    def complete(self, context: FileContext, query: Query, count: int) -> Completion:
        site = context.locate(query)
        if site is None:
            return Completion(query.offset, query.offset, [])
        hearing = context.consult(site, [])
        evidence = hearing.evidence(site.typed)
        if evidence is None:
            return Completion(site.cursor.start, site.cursor.end, [])
        chances = self.weigh(query, evidence)
        if query.dynamic_weight is None:
            chances = site.layout.given_the_gap(chances, evidence.kinds, site.typed)
        described = self._described.setdefault(hearing, {})
        suggestions = suggest(site, hearing.experts, evidence, chances, count, described)
        return Completion(site.cursor.start, site.cursor.end, suggestions)

    def continue_line(
        self, context: FileContext, query: Query, threshold: float = GHOST_THRESHOLD, selected: str = ""
    ) -> Ghost | None:
        """`selected` is the text of the item selected in an open list. The ghost text starts with it."""
        site = context.locate(query)
        if site is None:
            return None
        weigh = partial(self.weigh, query)
        return continue_line(context, site, weigh, threshold, selected)

    def weigh(self, query: Query, evidence: Evidence) -> Floats:
        if query.dynamic_weight is not None:
            return interpolated(evidence, query.dynamic_weight)
        if evidence not in self._weighed:  # ghost text meets the same evidence at each letter of a word
            self._weighed[evidence] = self.mixer.chances(evidence)
        return self._weighed[evidence]
