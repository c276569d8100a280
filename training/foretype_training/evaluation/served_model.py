"""Evaluates the predictor that the server runs, on tokens of every kind."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.network.distribution import TokenDistribution
from foretype_models.predictor import Predictor
from foretype_models.ranking.ranker import MixerRanker
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS, is_name
from foretype_training.evaluation.files import File, Prefix
from foretype_training.evaluation.interface import OPEN_VOCABULARY, rank_among
from foretype_training.evaluation.plan import ProjectSetup
from foretype_training.evaluation.project_learner import ProjectLearner
from foretype_training.evaluation.spelling import SpellingModel

_LEAST_REMAINDER = 1e-6  # single precision cannot tell a smaller one from none


@dataclass(frozen=True)
class ServedPrediction:
    """A distribution over all tokens. Candidates have the mixer's probabilities, and others its remainder.

    The others share it in proportion to a fallback distribution: the network's probability for a fixed token,
    and for a name its probability of any name, in equal thirds by the network, over the names met in
    the project or the file, and by spelling.
    """

    words: list[str]
    probabilities: Floats
    network: TokenDistribution
    met: tuple[list[str], list[str]]  # the tokens of the project, and of the file so far
    spelling: SpellingModel

    def rank(self, token: str) -> int:
        return rank_among(self.probabilities, self.words.index(token)) if token in self.words else 0

    def log_probability(self, token: str) -> float:
        total = float(self.probabilities.sum())
        remainder = max(1 - total, _LEAST_REMAINDER)
        if token in self.words:
            probability = float(self.probabilities[self.words.index(token)]) * (1 - remainder) / total
            return math.log(max(probability, np.finfo(float).tiny))
        classes = self.network.classes
        fallback = (
            classes[NAME_CLASS] + self._as_name(token) if is_name(token) else classes[FIXED_INDEX[token]]
        )
        return math.log(remainder) + float(fallback) - math.log(self._fallback_of_the_rest)

    @cached_property
    def _fallback_of_the_rest(self) -> float:
        classes = np.exp(self.network.classes.astype(np.float64))
        fixed = classes[:NAME_CLASS][[token not in self.words for token in FIXED_TOKENS]].sum()
        named = sum(math.exp(self._as_name(word)) for word in self.words if is_name(word))
        return float(fixed + classes[NAME_CLASS] * (1 - named))

    @cached_property
    def _names_met(self) -> set[str]:
        return set[str]().union(*self.met).difference(FIXED_TOKENS)

    def _as_name(self, name: str) -> float:
        """The fallback's log-probability, given that a name comes."""
        generated, copied = (math.exp(scores[0]) for scores in self.network.score_in_parts([name])[1:])
        # The network can score any name, but its scores sum to one over its lexicon and its pointer.
        by_network = generated * (name in self.network.weights.vocabulary.name_index)
        by_network += copied * (name in self.network.copied)
        evenly = 1 / len(self._names_met) if name in self._names_met else 0.0
        return self.spelling.blend((by_network + evenly) / 3, 1 / 3, name)


class ServedModel:
    vocabulary = OPEN_VOCABULARY

    def __init__(
        self, name: str, predictor: Predictor, learner: ProjectLearner, spelling: SpellingModel
    ) -> None:
        self.name = name
        self._predictor, self._learner, self._spelling = predictor, learner, spelling
        self._session = predictor.open()

    def begin(self, setup: ProjectSetup) -> None:
        self._learner.begin(setup)

    def learn(self, file: File) -> None:
        self._learner.learn(file)

    def predict(self, prefix: Prefix) -> ServedPrediction:
        # Always one space: it keeps the cursor off the last word, and says nothing of the next.
        text, snapshot = f"{prefix.text} ", self._learner.snapshot
        query = Query(text, len(text), prefix.key, snapshot, language=JAVA)
        self._predictor.catch_up(self._session, query)
        context, ranker = self._session.locate(query), self._session.ranker
        assert context, "a prefix ends after a whole token, so never in a comment or a literal"
        assert isinstance(ranker, MixerRanker)
        ranking = ranker.rank(context)
        return ServedPrediction(
            ranking.words if ranking else [],
            ranking.probabilities.astype(np.float64) if ranking else np.zeros(0),
            ranker.network.predict(context),
            (snapshot.counts.words.words, prefix.tokens),
            self._spelling,
        )
