"""Gives each candidate for the next token a probability, and puts the candidates in order."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.interface import Distribution, Network
from foretype_models.ranking.features import CandidateFeatures, FeatureExtractor
from foretype_models.ranking.mixer import Mixer
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.spacing import kind_of
from foretype_models.text.tokens import is_word
from foretype_models.text.word_list import EXACT, HUMPS, NO_MATCH, match_score

_NETWORK_CANDIDATES = 500


@dataclass(frozen=True)
class Ranking:
    """The candidates for one token. Their probabilities leave the rest to all other tokens."""

    words: list[str]
    probabilities: Floats  # [words]
    kinds: Integers  # [words]
    match_scores: Floats  # [words]: how well each fits what is typed

    def given_spacing(self, context: CompletionContext) -> "Ranking":
        """Also weighs the space or line break before the cursor, which no expert sees."""
        weighed = context.layout.given_the_gap(self.probabilities, self.kinds, context.typed)
        return replace(self, probabilities=weighed)

    def with_word(self, word: str, probability: float) -> "Ranking":
        """Raises a word that continues what is typed to a probability. The others share what is left."""
        others = np.array([it != word for it in self.words])
        former = float(self.probabilities[~others].sum())
        if former >= probability:
            return self
        return Ranking(
            [*(it for it in self.words if it != word), word],
            np.append(self.probabilities[others] * (1 - probability) / (1 - former), probability),
            np.append(self.kinds[others], kind_of(word)),
            np.append(self.match_scores[others], EXACT),
        )

    def best_words(self) -> Iterator[tuple[str, float]]:
        """Names and keywords, the likeliest first. Those that fit only by their humps come last."""
        order = np.lexsort((-self.probabilities, self.match_scores <= HUMPS))
        ranked = zip(order.tolist(), self.probabilities[order].tolist(), strict=True)
        return ((self.words[row], probability) for row, probability in ranked if is_word(self.words[row]))


class Ranker(ABC):
    """Ranks in one document, whose caches it owns."""

    @abstractmethod
    def prepare(self, context: CompletionContext) -> Iterator[None]:
        """Does in short steps what a request at this place would have to do."""

    @abstractmethod
    def rank(self, context: CompletionContext) -> Ranking | None:
        """None if no candidate fits what is typed."""

    @abstractmethod
    def distribution(self, context: CompletionContext) -> Distribution:
        """A network's prediction, which also covers the tokens that are no candidates."""

    def rank_for_list(self, context: CompletionContext) -> Ranking | None:
        return self.rank(context)


class MixerRanker(Ranker):
    """Asks every expert, and weighs their features with the mixer."""

    def __init__(self, mixer: Mixer, network: Network[TokenDistribution]) -> None:
        self.mixer, self.network = mixer, DocumentNetwork(network)
        self._experts = [expert(self.network) for expert in mixer.layout.experts]

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        for expert in self._experts:
            yield from expert.prepare(context)
        context.cached(self._extractor)

    def features(self, context: CompletionContext) -> CandidateFeatures | None:
        return context.cached(self._extractor).extract(context)

    def rank(self, context: CompletionContext) -> Ranking | None:
        rankings, key = context.cached(_rankings), (context.typed, context.query.dynamic_weight)
        if key not in rankings:
            rankings[key] = self._rank(context)
        return rankings[key]

    def rank_for_list(self, context: CompletionContext) -> Ranking | None:
        ranking = self.rank(context)
        if not ranking or context.query.dynamic_weight is not None:
            return ranking
        ranking, drafted = ranking.given_spacing(context), context.query.drafted
        return ranking.with_word(*drafted) if drafted else ranking

    def distribution(self, context: CompletionContext) -> Distribution:
        return self.network.predict(context)

    def _extractor(self, context: CompletionContext) -> FeatureExtractor:
        return FeatureExtractor(self.mixer.layout, self._experts, context)

    def _rank(self, context: CompletionContext) -> Ranking | None:
        features, weight = self.features(context), context.query.dynamic_weight
        if features is None:
            return None
        if weight is None:
            probabilities = self.mixer.probabilities(features)
        else:  # White et al.'s model: the network and its dynamic copy, at a fixed weight
            static, copy = self.network.predict(context), context.query.snapshot.dynamic
            mixed = np.exp(static.score(features.words))
            if copy:
                mixed += weight * (np.exp(copy.score(static, features.words)) - mixed)
            probabilities = mixed * np.exp(features.match_scores) / max(float(mixed.sum()), 1.0)
        return Ranking(features.words, probabilities, features.kinds, features.match_scores)


def _rankings(context: CompletionContext) -> dict[tuple[str, float | None], Ranking | None]:
    """A place's rankings so far, which the list and ghost text share."""
    return {}


class NetworkRanker(Ranker):
    """Asks one network alone. This is how the papers' models are served."""

    def __init__(self, network: Network[Distribution]) -> None:
        self._session = network.open()

    def prepare(self, context: CompletionContext) -> Iterator[None]:
        yield from self._session.prepare(context.prompt)

    def rank(self, context: CompletionContext) -> Ranking | None:
        distribution, typed = self.distribution(context), context.typed
        fits = {word: match_score(typed, word) for word in distribution.top(typed, _NETWORK_CANDIDATES)}
        words = sorted(word for word, fit in fits.items() if fit > NO_MATCH)
        if not words:
            return None
        match_scores = np.array([fits[word] for word in words])
        probabilities = np.exp(distribution.score(words) + match_scores)
        if typed:  # it rules other words out, but could begin an unknown one
            probabilities /= probabilities.sum() + distribution.unknown
        return Ranking(words, probabilities, np.array([kind_of(word) for word in words]), match_scores)

    def distribution(self, context: CompletionContext) -> Distribution:
        return context.cached(self._read)

    def _read(self, context: CompletionContext) -> Distribution:
        return self._session.read(context.prompt)
