"""How a model with fixed tables adapts: new text is counted on top of it, by Witten and Bell's rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy

from foretype_models.baselines.language_model import END_ID, AdaptiveModel, LanguageModel, State
from foretype_models.tensors.arrays import Floats

History = tuple[int, ...]
_CAUTION = 3  # Witten and Bell's 1 suits backing off to fewer counts; here a whole trained model lies below


class LearnedCounts(AdaptiveModel):
    def __init__(self, base: LanguageModel, order: int) -> None:
        self.vocabulary, self.preprocessing = base.vocabulary, base.preprocessing
        self._base, self._reach = base, order - 1
        self._followers: dict[History, Counter[int]] = {}
        self._totals: Counter[History] = Counter()

    def start(self) -> State:
        return self._base.start(), (END_ID,)

    def read(self, state: State, tokens: Sequence[str]) -> State:
        return self._base.read(state[0], tokens), self._histories(state[1], tokens[-self._reach :])[-1]

    def distribution(self, state: State) -> Floats:
        return self._blend(self._base.distribution(state[0]), state[1])

    def distributions(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        rows, after = self._base.distributions(state[0], tokens)
        *histories, last = self._histories(state[1], tokens)
        for row, history in zip(rows, histories, strict=True):
            row[:] = self._blend(row, history)
        return rows, (after, last)

    def probabilities(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        chances, after = self._base.probabilities(state[0], tokens)
        histories = self._histories(state[1], tokens)
        for position, word in enumerate(self.vocabulary.ids(tokens).tolist()):
            for followers, total, doubt in self._levels(histories[position]):
                chances[position] = (followers[word] + doubt * chances[position]) / (total + doubt)
        return chances, (after, histories[-1])

    def learn(self, state: State, tokens: Sequence[str]) -> None:
        words = self.vocabulary.ids(tokens).tolist()
        for history, word in zip(self._histories(state[1], tokens), words, strict=False):
            for first in range(len(history)):
                self._followers.setdefault(history[first:], Counter())[word] += 1
                self._totals[history[first:]] += 1

    def adaptable(self) -> AdaptiveModel:
        return deepcopy(self, {id(self._base): self._base, id(self.vocabulary): self.vocabulary})

    def _histories(self, history: History, tokens: Sequence[str]) -> list[History]:
        """Before each token, and after the last."""
        histories = [history]
        for word in self.vocabulary.ids(tokens).tolist():
            histories.append((word,) if word == END_ID else (*histories[-1], word)[-self._reach :])
        return histories

    def _levels(self, history: History) -> Iterator[tuple[Counter[int], int, int]]:
        for length in range(1, len(history) + 1):
            if followers := self._followers.get(history[-length:]):
                yield followers, self._totals[history[-length:]], _CAUTION * len(followers)

    def _blend(self, row: Floats, history: History) -> Floats:
        for followers, total, doubt in self._levels(history):
            row = row * (doubt / (total + doubt))
            row[list(followers)] += [count / (total + doubt) for count in followers.values()]
        return row
