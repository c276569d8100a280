"""The one way to a prediction, for serving and for evaluation. Predicting never learns.

Take a cursor at the end of `return order.getT`, in a method with a parameter `Order order`.

1. `DocumentSession.locate` lexes the edit and makes a `CompletionContext`: `getT` is typed, the tokens
   above end with `return order .`, and the names in scope are the members of `Order`.
2. Each expert of the language proposes candidates. The structure expert offers `getTotal` and
   `getTax` because `Order` declares them. The network offers `getType` because Java often says so.
3. `ranking/candidates.py` drops `getType`, which `Order` lacks.
4. Every expert describes every remaining candidate by a row of features: how often it followed these tokens
   in the project, whether its type is the one expected, and so on. `FeatureExtractor` joins the rows.
5. The mixer turns the rows into a `Ranking`: say 0.8 for `getTotal`, 0.15 for `getTax`, 0.05 for neither.

The language's `ListMaker` makes the list from that ranking. Java's rules say whether each word can stand
here and which declaration it means, and so which brackets and import it needs. For ghost text,
`completion/ghost/` takes the best token and repeats steps 2 to 5 after it, which gives `getTotal();`. With a
pretrained model, its draft competes with the mixer's best at each of those tokens.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from foretype_models.completion.ghost.history import GhostHistory
from foretype_models.completion.ghost.suggest import GhostRequest, ghost_text
from foretype_models.completion.items import Completion, ListItem, ListMaker
from foretype_models.completion.next_edit.history import EditHistory
from foretype_models.completion.next_edit.offers import NextEdits
from foretype_models.completion.next_edit.search import Read, next_edits
from foretype_models.completion.suggestion import Suggestion
from foretype_models.experts.context import Query
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.names.items import with_declared_names
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE, AttentiveCheckpoint
from foretype_models.network.inference import AttentiveWeights
from foretype_models.ranking.expert_set import ExpertSet
from foretype_models.ranking.mixer import SHIPPED_MIXER, Mixer
from foretype_models.ranking.ranker import MixerRanker, NetworkRanker, Ranker
from foretype_models.ranking.session import DocumentSession
from foretype_models.ranking.shares import shapley_values
from foretype_models.tensors.arrays import Floats
from foretype_models.text.language import Language


class Predictor:
    """Holds the weights, which all documents share. Each document has a session for its caches."""

    def __init__(self, checkpoint: Path = SHIPPED_ATTENTIVE, mixer: Path | Mixer = SHIPPED_MIXER) -> None:
        """`checkpoint` takes the shipped network's place, or is a papers' model, which is served alone."""
        self.mixer = (
            mixer if isinstance(mixer, Mixer) else Mixer.load(mixer, experts=JAVA.service(ExpertSet).experts)
        )
        self.weights: AttentiveWeights | None = (
            None  # only they have a dynamic copy, which reads their states
        )
        self.digest, self.uses_the_project = "", True
        self._open_ranker: Callable[[], Ranker]
        if checkpoint == SHIPPED_ATTENTIVE or AttentiveCheckpoint.format.holds(checkpoint):
            self.weights = AttentiveWeights(AttentiveCheckpoint.load(checkpoint))
            self.digest = self.weights.checkpoint.digest
            self._open_ranker = partial(MixerRanker, self.mixer, self.weights)
            return
        from foretype_models.baselines import serving  # an ordinary launch does not pay for this

        baseline = serving.load_baseline(checkpoint)
        if isinstance(baseline, serving.BaselineNetwork):
            self.uses_the_project, self._open_ranker = False, partial(NetworkRanker, baseline)
        else:
            self.digest = baseline.checkpoint.digest
            self._open_ranker = partial(MixerRanker, self.mixer, baseline)

    def open(self, language: Language = JAVA, mixer: Mixer | None = None) -> DocumentSession:
        """Caches for one file, of a few MB. Any session of its language gives the same answers.

        `mixer` takes the place of a plain language's own.
        """
        if language == JAVA:  # which the checkpoint and the mixer were made for
            alone = not self.uses_the_project
            return DocumentSession(language, self._open_ranker(), self.mixer.usual_gaps, alone)
        own = language.service(ExpertSet)
        mixer = mixer or _shipped(own.mixer, own.experts)
        return DocumentSession(language, MixerRanker(mixer, self._network), mixer.usual_gaps)

    @cached_property
    def _network(self) -> AttentiveWeights:
        return self.weights or AttentiveWeights(AttentiveCheckpoint.load(SHIPPED_ATTENTIVE))

    def prepare(self, session: DocumentSession, query: Query) -> Iterator[None]:
        """Fills the caches for typing at a place, in short steps. Drop it before the session's next use."""
        return session.prepare(query)

    def catch_up(self, session: DocumentSession, query: Query) -> None:
        """Does at once what a server does between keystrokes, so that an answer has the retrieved code."""
        for _ in session.prepare(query):
            pass

    def complete(
        self, session: DocumentSession, query: Query, count: int, history: GhostHistory | None = None
    ) -> Completion:
        """The list of words at the cursor. It uses a draft that is there already, and waits for none."""
        if history and (context := session.locate(query)) and (word := history.drafted_word(context)):
            query = replace(query, drafted=(word.text, word.probability))
        own = query.language.service(ListMaker).complete(session, query, count)
        return with_declared_names(own, query, session.buffer, count)

    def inline_completion(
        self, session: DocumentSession, query: Query, request: GhostRequest | None = None
    ) -> Suggestion | None:
        """Ghost text: a line or a block."""
        return ghost_text(session, query, request or GhostRequest())

    def next_edits(
        self,
        history: EditHistory,
        query: Query,
        read: Read,
        are_all_wanted: bool = False,
    ) -> NextEdits:
        """What follows from the query's recent edits: the next edit, or all of that change."""
        return next_edits(history, query, read, are_all_wanted)

    def explain(self, query: Query, count: int) -> list[tuple[ListItem, Floats]] | None:
        """The list, with each word's probability shared among the experts. None where no word is offered.

        In a doc comment rules make the list, so its words have no shares.
        """
        session = self.open(query.language)
        self.catch_up(session, query)
        context, ranker = session.locate(query), session.ranker
        if context is None:
            return [(it, np.zeros(0)) for it in self.complete(session, query, count).suggestions] or None
        if not isinstance(ranker, MixerRanker) or (features := ranker.features(context)) is None:
            return []
        # The list also weighs the space before the word, which is no expert's doing.
        whole = np.maximum(ranker.mixer.probabilities(features), 1e-20)
        shares = dict(
            zip(features.words, shapley_values(ranker.mixer, features) / whole[:, None], strict=True)
        )
        return [
            (it, it.confidence * shares.get(it.word, 0 * shares[features.words[0]]))
            for it in self.complete(session, query, count).suggestions
        ]


@cache
def _shipped(mixer: Path, experts: tuple[type[Expert], ...]) -> Mixer:
    return Mixer.load(mixer, experts=experts)
