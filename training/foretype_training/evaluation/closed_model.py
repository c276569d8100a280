"""Evaluates one of the papers' models, which have a closed vocabulary and read sentences."""

import hashlib
import json
import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from foretype_models.baselines.language_model import END, END_ID, UNKNOWN_ID, AdaptiveModel, LanguageModel
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import NUMBER
from foretype_training.evaluation.files import File, Prefix
from foretype_training.evaluation.interface import never_offered, rank_among
from foretype_training.evaluation.plan import ProjectSetup


class _FileState:
    """A model's state within one file. An `adaptive` model learns each line once the next has begun."""

    def __init__(self, key: str, model: LanguageModel, adaptive: AdaptiveModel | None) -> None:
        self.key, self.state = key, model.start()
        self._model, self._adaptive = model, adaptive
        self._position = self._line = 0
        self._line_state, self._line_words = self.state, list[str]()

    def advance(self, tokens: list[str], lines: list[int]) -> None:
        way = self._model.preprocessing
        for line, positions in groupby(range(self._position, len(tokens)), lines.__getitem__):
            if line != self._line:
                self.end_line(ends_sentence=way.sentence == "line")
            words = []
            for position in positions:
                words.append(_as_read(self._model, tokens[position]))
                if way.sentence == "fixed" and (position + 1) % way.length == 0:
                    words.append(END)
            self._read(words)
            self._line = line
        self._position = len(tokens)

    def end_line(self, ends_sentence: bool) -> None:
        if ends_sentence and self._line_words[-1:] != [END]:
            self._read([END])
        if self._adaptive:
            self._adaptive.learn(self._line_state, self._line_words)
        self._line_state, self._line_words = self.state, []

    def _read(self, words: list[str]) -> None:
        self.state = self._model.read(self.state, words)
        self._line_words += words


@dataclass(frozen=True)
class ClosedPrediction:
    model: LanguageModel
    probabilities: Floats
    unk_as_word: bool

    def rank(self, token: str) -> int:
        index = self.model.vocabulary.index
        barred = [index[word] for word in never_offered(self.unk_as_word) if word in index]
        return rank_among(self.probabilities, self._row(token), barred)

    def log_probability(self, token: str) -> float | None:
        if self._row(token) == UNKNOWN_ID and not self.unk_as_word:
            return None
        return math.log(max(float(self.probabilities[self._row(token)]), np.finfo(float).tiny))

    def _row(self, token: str) -> int:
        return self.model.vocabulary.index.get(_as_read(self.model, token), UNKNOWN_ID)


class ClosedModel:
    def __init__(self, name: str, model: LanguageModel, unk_as_word: bool = False) -> None:
        words, way = sorted(model.vocabulary.words), model.preprocessing
        digest = hashlib.sha256(json.dumps([words, way.language, way.keeps_digits]).encode()).hexdigest()[:8]
        self.name, self.vocabulary = name, f"closed, {len(words):,} words ({digest})"
        self._trained = self._model = model
        self._unk_as_word = unk_as_word
        self._adaptive: AdaptiveModel | None = None
        self._file: _FileState | None = None

    def begin(self, setup: ProjectSetup) -> None:
        self._model, self._adaptive, self._file = self._trained, None, None
        if setup.scenario != "static":
            self._model = copy = self._trained.adaptable()
            for file in setup.known:
                if file.tokens:
                    copy.learn(copy.start(), copy.preprocessing.stream(file.text))
            self._adaptive = copy if setup.scenario == "dynamic" else None

    def learn(self, file: File) -> None:
        self._read_up_to(file.before(len(file.tokens))).end_line(ends_sentence=True)

    def predict(self, prefix: Prefix) -> ClosedPrediction:
        state = self._read_up_to(prefix).state
        probabilities = self._model.distribution(state).astype(np.float64)
        if self._model.preprocessing.predicts_ends:
            # No model is told whether the line ends here, so the token may come either way.
            ending, probabilities[END_ID] = probabilities[END_ID], 0
            probabilities += ending * self._model.distribution(self._model.read(state, [END]))
        return ClosedPrediction(self._model, probabilities, self._unk_as_word)

    def _read_up_to(self, prefix: Prefix) -> _FileState:
        if not self._file or self._file.key != prefix.key:
            self._file = _FileState(prefix.key, self._model, self._adaptive)
        self._file.advance(prefix.tokens, prefix.lines)
        return self._file


def _as_read(model: LanguageModel, token: str) -> str:
    way = model.preprocessing
    return NUMBER if token in ("0", "1") and way.language == "java" and not way.keeps_digits else token
