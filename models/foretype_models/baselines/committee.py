"""The weighted mean of several models' probabilities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foretype_models.baselines.language_model import AdaptiveModel, LanguageModel, State
from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Floats


@dataclass(frozen=True)
class CommitteeMember:
    model: LanguageModel
    weight: float
    static: bool = False  # whether it stays as it is while the committee learns


class Committee(LanguageModel):
    """White's interpolated model is a committee of one network twice, once as a static member."""

    def __init__(self, members: Sequence[CommitteeMember]) -> None:
        first, total = members[0].model, sum(member.weight for member in members)
        self.vocabulary, self.preprocessing = first.vocabulary, first.preprocessing
        for model in (member.model for member in members):
            if model.vocabulary.words != first.vocabulary.words or model.preprocessing != first.preprocessing:
                raise ForetypeError("a committee's members need the same vocabulary and the same sentences")
        self.members = [replace(member, weight=member.weight / total) for member in members]

    def start(self) -> State:
        return tuple(member.model.start() for member in self.members)

    def read(self, state: State, tokens: Sequence[str]) -> State:
        return tuple(model.read(own, tokens) for model, own in self._paired(state))

    def distribution(self, state: State) -> Floats:
        return self._mean(model.distribution(own) for model, own in self._paired(state))

    def distributions(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        votes = [model.distributions(own, tokens) for model, own in self._paired(state)]
        return self._mean(rows for rows, _ in votes), tuple(after for _, after in votes)

    def probabilities(self, state: State, tokens: Sequence[str]) -> tuple[Floats, State]:
        votes = [model.probabilities(own, tokens) for model, own in self._paired(state)]
        return self._mean(chances for chances, _ in votes), tuple(after for _, after in votes)

    def adaptable(self) -> AdaptiveModel:
        return _AdaptiveCommittee(
            [each if each.static else replace(each, model=each.model.adaptable()) for each in self.members]
        )

    def _paired(self, state: State) -> Iterable[tuple[LanguageModel, State]]:
        return zip((member.model for member in self.members), state, strict=True)

    def _mean(self, votes: Iterable[Floats]) -> Floats:
        return np.asarray(sum(each.weight * vote for each, vote in zip(self.members, votes, strict=True)))


class _AdaptiveCommittee(Committee, AdaptiveModel):
    def learn(self, state: State, tokens: Sequence[str]) -> None:
        for member, own in zip(self.members, state, strict=True):
            if not member.static and isinstance(member.model, AdaptiveModel):
                member.model.learn(own, tokens)


def likeliest_weights(chances: Floats) -> list[float]:
    """Expectation-maximisation, from each member's probabilities of held-out tokens: [members, tokens]."""
    weights = np.full(len(chances), 1 / len(chances))
    for _ in range(200):
        before, weights = weights, weights * (chances @ (1 / (weights @ chances))) / chances.shape[1]
        if np.abs(weights - before).max() < 1e-5:
            break
    return [float(weight) for weight in weights]
