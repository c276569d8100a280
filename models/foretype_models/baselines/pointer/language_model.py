"""Foretype's pointer network behind the papers' interface: alone, without the counts, structure and mixer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.baselines.anchor import anchor_of
from foretype_models.baselines.language_model import (
    END,
    UNKNOWN_ID,
    AdaptiveModel,
    ClosedVocabulary,
    LanguageModel,
    Preprocessing,
)
from foretype_models.baselines.learned_counts import LearnedCounts
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.session import StateCache
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import FIXED_TOKENS, NAME_CLASS

_LEARNED_ORDER = 6
_NEW_NAMES = 0.01  # the network gives no total for names that it has never met, so they get this share


@dataclass(frozen=True)
class Recent:
    anchor: int  # how many tokens of the file come before these
    tokens: tuple[str, ...]


class PointerModel(LanguageModel):
    """It reads unknown names as they are spelt. `<unk>` gets the chance of copying one, and a little more.

    It keeps a reader as a cache, so use it from one thread at a time.
    """

    def __init__(self, checkpoint: PointerCheckpoint) -> None:
        self.checkpoint, self._reader = checkpoint, StateCache(PointerWeights(checkpoint))
        self.vocabulary = ClosedVocabulary([*FIXED_TOKENS, *self._reader.weights.lexicon.words])
        self.preprocessing = Preprocessing("file", keeps_digits=True)

    def start(self) -> Recent:
        return Recent(0, ())

    def read(self, state: Recent, tokens: Sequence[str]) -> Recent:
        if END in tokens:
            state, tokens = self.start(), tokens[len(tokens) - list(reversed(tokens)).index(END) :]
        recent = (*state.tokens, *tokens)
        anchor = anchor_of(state.anchor + len(recent))
        return Recent(anchor, recent[anchor - state.anchor :])

    def distribution(self, state: Recent) -> Floats:
        self._reader.read(list(state.tokens), state.anchor == 0)
        prediction = self._reader.distribution()
        classes = np.exp(prediction.classes)
        new = classes[NAME_CLASS] * _NEW_NAMES
        classes[NAME_CLASS] -= new
        names = classes[NAME_CLASS] * np.exp(prediction.generated)
        row: Floats = np.concatenate([np.array([new, 0], np.float32), classes[:NAME_CLASS], names])
        for name, chance in prediction.copied.items():
            row[self.vocabulary.index.get(name, UNKNOWN_ID)] += classes[NAME_CLASS] * chance
        return row

    def adaptable(self) -> AdaptiveModel:
        return LearnedCounts(self, _LEARNED_ORDER)
