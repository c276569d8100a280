"""Any model, mixed with how often each word occurs among the latest tokens: a unigram cache."""

from collections.abc import Sequence

import numpy as np

from foretype_models.baselines.language_model import AdaptiveModel, LanguageModel, State
from foretype_models.tensors.arrays import Floats, Integers


class Cached(LanguageModel):
    """The cache is part of the state, so it fills with no learning. While it is empty it has no weight."""

    def __init__(self, base: LanguageModel, size: int, weight: float) -> None:
        self.vocabulary, self.preprocessing = base.vocabulary, base.preprocessing
        self.base, self.size, self.weight = base, size, weight

    def start(self) -> State:
        return self.base.start(), np.zeros(0, np.int64)

    def read(self, state: State, tokens: Sequence[str]) -> State:
        return self.base.read(state[0], tokens), self._extended(state, tokens)[-self.size :]

    def distribution(self, state: State) -> Floats:
        return self._mixed(self.base.distribution(state[0]), state[1])

    def distributions(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        rows, after = self.base.distributions(state[0], tokens)
        text = self._extended(state, tokens)
        for end, row in enumerate(rows, len(state[1])):
            row[:] = self._mixed(row, text[max(end - self.size, 0) : end])
        return rows, (after, text[-self.size :])

    def probabilities(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        chances, after = self.base.probabilities(state[0], tokens)
        text = self._extended(state, tokens)
        uses = text * len(text) + np.arange(len(text))  # sorted, each word's uses lie together in order
        ordered, own = np.sort(uses), uses[len(state[1]) :]
        held = np.minimum(np.arange(len(state[1]), len(text)), self.size)
        shares = (ordered.searchsorted(own) - ordered.searchsorted(own - held)) / np.maximum(held, 1)
        return chances + self.weight * (held > 0) * (shares - chances), (after, text[-self.size :])

    def adaptable(self) -> AdaptiveModel:
        return _AdaptiveCached(self.base.adaptable(), self.size, self.weight)

    def _extended(self, state: State, tokens: Sequence[str]) -> Integers:
        return np.concatenate([state[1], self.vocabulary.ids(tokens)])

    def _mixed(self, row: Floats, recent: Integers) -> Floats:
        if len(recent):
            row = row * (1 - self.weight)
            np.add.at(row, recent, row.dtype.type(self.weight / len(recent)))
        return row


class _AdaptiveCached(Cached, AdaptiveModel):
    base: AdaptiveModel

    def learn(self, state: State, tokens: Sequence[str]) -> None:
        self.base.learn(state[0], tokens)
