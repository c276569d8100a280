"""The baseline: n-gram counts nested by project, directory and file, after Hellendoorn and Devanbu 2017."""

import math
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.tokens import FIXED_TOKENS, is_name
from foretype_training.evaluation.files import File, Prefix
from foretype_training.evaluation.interface import OPEN_VOCABULARY, never_offered, rank_among
from foretype_training.evaluation.plan import ProjectSetup
from foretype_training.evaluation.spelling import SpellingModel

_ORDER = 6
_EDGE = -1  # stands before each file
_NOTHING = np.zeros(0, np.int32)


@dataclass(frozen=True)
class CountsPrediction:
    ids: dict[str, int]
    probabilities: Floats  # by id, given that the token has been counted
    barred: int  # the first ids are never offered
    novelty: float  # the probability kept back: half for the fixed tokens, half for any name by its spelling
    spelling: SpellingModel

    def rank(self, token: str) -> int:
        row = self.ids.get(token, len(self.probabilities))
        return rank_among(self.probabilities, row, range(self.barred)) if row < len(self.probabilities) else 0

    def log_probability(self, token: str) -> float:
        row = self.ids.get(token, len(self.probabilities))
        counted = (
            (1 - self.novelty) * float(self.probabilities[row]) if row < len(self.probabilities) else 0.0
        )
        if is_name(token):
            return self.spelling.blend(counted, self.novelty / 2, token)
        return math.log(counted + self.novelty / 2 / len(FIXED_TOKENS))


class NestedCounts:
    name = "counts"
    vocabulary = OPEN_VOCABULARY

    def __init__(self, spelling: SpellingModel, unk_as_word: bool = False) -> None:
        self._spelling, self._barred = spelling, never_offered(unk_as_word)
        self._ids: dict[str, int] = {}
        self._project: Integers = _NOTHING
        self._directories: dict[str, Integers] = {}

    def begin(self, setup: ProjectSetup) -> None:
        self._ids = {token: number for number, token in enumerate(self._barred)}
        self._project, self._directories = _NOTHING, {}
        self._count(setup.known)

    def learn(self, file: File) -> None:
        self._count([file])

    def predict(self, prefix: Prefix) -> CountsPrediction:
        above = self._stream(prefix.tokens)
        directory = self._directories.get(posixpath.dirname(prefix.key), _NOTHING)
        probabilities, deepest = np.zeros(len(self._ids)), 0
        for scope in (self._project, directory, above):
            own, depth = _interpolated(scope, above, len(self._ids))
            if depth:
                # Each further order that matches doubles a scope's say against the wider ones.
                share = 2**depth / (2**depth + 2**deepest) if deepest else 1.0
                probabilities, deepest = (1 - share) * probabilities + share * own, max(deepest, depth)
        kinds = int(np.count_nonzero(probabilities))
        novelty = (kinds + 1) / (kinds + len(self._project) + len(above))  # Witten and Bell's estimate
        return CountsPrediction(self._ids, probabilities, len(self._barred), novelty, self._spelling)

    def _count(self, files: Sequence[File]) -> None:
        streams = [self._stream(file.tokens) for file in files]
        self._project = np.concatenate([self._project, *streams])
        for file, stream in zip(files, streams, strict=True):
            name = posixpath.dirname(file.key)
            self._directories[name] = np.concatenate([self._directories.get(name, _NOTHING), stream])

    def _stream(self, tokens: Sequence[str]) -> Integers:
        return np.array([_EDGE, *(self._ids.setdefault(token, len(self._ids)) for token in tokens)], np.int32)


def _interpolated(stream: Integers, context: Integers, size: int) -> tuple[Floats, int]:
    """Jelinek-Mercer smoothing at one half, and how many orders matched."""
    places = np.flatnonzero(stream != _EDGE)
    probabilities, depth = np.zeros(size), 0
    while len(places):
        frequencies = np.bincount(stream[places], minlength=size) / len(places)
        probabilities, depth = (probabilities + frequencies) / 2 if depth else frequencies, depth + 1
        if depth == _ORDER or depth > len(context):
            break
        places = places[stream[places - depth] == context[-depth]]
    return probabilities, depth
