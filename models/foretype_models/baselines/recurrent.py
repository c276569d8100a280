"""Both papers' networks: a table of words, stacked recurrent layers and an output, all in NumPy."""

from collections.abc import Iterator, Sequence

import numpy as np

from foretype_models.baselines.descent import Descent, Gradients, Parameters
from foretype_models.baselines.language_model import (
    END_ID,
    AdaptiveModel,
    ClosedVocabulary,
    LanguageModel,
    Preprocessing,
)
from foretype_models.baselines.layers import Design, Pass, StackState, Window
from foretype_models.baselines.outputs import Output, Softmax
from foretype_models.baselines.word_classes import WordClasses
from foretype_models.tensors.arrays import Flags, Floats, Integers

_SCORED_AT_ONCE, _LEARNED_AT_ONCE = 1024, 32


class Recurrent(LanguageModel):
    """With a line as its sentence it reads on through `END`, as White's does. Otherwise it starts afresh."""

    def __init__(
        self,
        vocabulary: ClosedVocabulary,
        preprocessing: Preprocessing,
        design: Design,
        weights: Parameters,
    ) -> None:
        if {name: array.shape for name, array in weights.items()} != design.shapes(len(vocabulary)):
            raise ValueError("the weights do not fit the design")
        self.vocabulary, self.preprocessing = vocabulary, preprocessing
        self.design, self.weights = design, weights
        self.output = WordClasses(weights, design.class_bounds) if design.class_bounds else Softmax(weights)

    def start(self, lanes: int = 1) -> StackState:
        carry = np.zeros((self.design.layers, 2, lanes, self.design.hidden), self.weights["table"].dtype)
        return StackState(carry, np.full((max(self.design.reach, 1), lanes), END_ID))

    def read(self, state: StackState, tokens: Sequence[str]) -> StackState:
        for targets in self._runs(tokens, _SCORED_AT_ONCE):
            state = self._onward(Pass(self.design, self.weights, Window(state, targets)).after)
        return state

    def distribution(self, state: StackState) -> Floats:
        done = Pass(self.design, self.weights, Window(state, state.recent[-1:]))  # any target will do
        row: Floats = self.output.distributions(done.top, done.before)[0]
        return row

    def distributions(self, state: StackState, tokens: Sequence[str]) -> tuple[Floats, StackState]:
        rows = []
        for targets in self._runs(tokens, _SCORED_AT_ONCE):
            done = Pass(self.design, self.weights, Window(state, targets))
            rows.append(self.output.distributions(done.top, done.before))
            state = self._onward(done.after)
        return np.concatenate(rows or [np.zeros((0, len(self.vocabulary)))]), state

    def probabilities(self, state: StackState, tokens: Sequence[str]) -> tuple[Floats, StackState]:
        parts: list[Floats] = [np.zeros(0)]
        for targets in self._runs(tokens, _SCORED_AT_ONCE):
            chances, after = self.lane_probabilities(Window(state, targets))
            parts.append(chances[:, 0])
            state = self._onward(after)
        return np.concatenate(parts), state

    def adaptable(self) -> AdaptiveModel:
        weights = {name: array.copy() for name, array in self.weights.items()}
        return _Dynamic(self.vocabulary, self.preprocessing, self.design, weights)

    def lane_probabilities(self, window: Window) -> tuple[Floats, StackState]:
        done = Pass(self.design, self.weights, window)
        chances = self.output.probabilities(done.top, done.before, window.targets.ravel())
        return chances.reshape(window.targets.shape), done.after

    def gradients(
        self, window: Window, counted: Flags, output: Output, masks: Floats | None = None
    ) -> tuple[Gradients, StackState]:
        """Of the loss summed over the `counted` targets. `masks` drop out the input and the top layer."""
        done, rows = Pass(self.design, self.weights, window, masks), np.flatnonzero(counted)
        errors = np.zeros_like(done.top)
        targets = window.targets.ravel()[rows]
        errors[rows], gradients = output.backward(done.top[rows], done.before[rows], targets)
        return gradients | done.backward(errors), done.after

    def _runs(self, tokens: Sequence[str], most: int) -> Iterator[Integers]:
        ids = self.vocabulary.ids(tokens)
        cuts = [] if self.preprocessing.predicts_ends else (np.flatnonzero(ids == END_ID) + 1).tolist()
        for run in np.split(ids, cuts):
            yield from (run[start : start + most, None] for start in range(0, len(run), most))

    def _onward(self, state: StackState) -> StackState:
        is_cut = state.recent[-1, 0] == END_ID and not self.preprocessing.predicts_ends
        return self.start() if is_cut else state


class _Dynamic(Recurrent, AdaptiveModel):
    def learn(self, state: StackState, tokens: Sequence[str]) -> None:
        for targets in self._runs(tokens, _LEARNED_AT_ONCE):
            counted = (targets != END_ID) | self.preprocessing.predicts_ends
            gradients, after = self.gradients(Window(state, targets), counted, self.output)
            Descent("sgd", {}).step(self.weights, gradients, self.design.dynamic_rate, len(targets))
            state = self._onward(after)
