"""Takes gradient steps on the dynamic copy, over the spans that it is given."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from foretype_models.adaptation.adam import Adam
from foretype_models.adaptation.seen_spans import Span
from foretype_models.baselines.pointer.batches import BatchStream
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.module import PointerModule
from foretype_models.baselines.pointer.objective import Objective
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.text.lexer import FIXED_INDEX

_LEAD_IN = 48  # tokens read before an edit, to give it context, and not trained on
_BATCH_SIZE, _LENGTH = 16, 64
_TABLE_RATE_FACTOR = 8
_NAME_DROPOUT = 0.1
_PULL = 0.5  # of the way back to the static weights, for each unit of learning rate
_WARM_UP_STEPS = 4


class Trainer:
    def __init__(self, static: PointerCheckpoint, vocabulary: Vocabulary, learning_rate: float) -> None:
        self.anchor = static.with_vocabulary(vocabulary)
        self._network = network_of(self.anchor)
        self._learning_rate = learning_rate
        others = [value for value in self._network.parameters() if value is not self._network.table]
        self._table, self._others = Adam([self._network.table]), Adam(others)
        self._steps = 0

    def checkpoint(self) -> PointerCheckpoint:
        return replace(self.anchor, weights=self._network.weights())

    def train(
        self, start: PointerCheckpoint, spans: list[Span], first_multiplier: float, last_multiplier: float
    ) -> Iterator[int]:
        """Goes on from the weights `start`. Yields the tokens trained on so far after each step."""
        network, vocabulary = self._network, self.anchor.vocabulary
        if not all(weight.isfinite().all() for weight in network.parameters()):
            self._table.reset()
            self._others.reset()
        network.load_weights(start.with_vocabulary(vocabulary).weights)
        words, batches = lay_out(spans)
        objective = Objective(network, vocabulary, words, _NAME_DROPOUT)
        state, trained = network.blank(len(batches[0].fresh)), 0
        for step in range(len(batches)):
            batch = batches[step]
            self._steps += 1
            # Adam moves as far for one token as for a thousand, so small and first steps are scaled down.
            fullness = math.sqrt(batch.loss_mask.sum() / (_BATCH_SIZE * _LENGTH))
            multiplier = first_multiplier + (last_multiplier - first_multiplier) * step / len(batches)
            rate = self._learning_rate * multiplier * fullness * min(self._steps / _WARM_UP_STEPS, 1)
            state = objective.descend(batch, state, (), clip=1.0).reading.state
            self._table.step(_TABLE_RATE_FACTOR * rate)
            self._others.step(rate)
            network.zero_grad()  # frees the gradients before the next step needs its own room
            with torch.no_grad():
                for name, parameter in network.named_parameters():
                    parameter.lerp_(torch.from_numpy(self.anchor.weights[name]), min(_PULL * rate, 0.01))
            trained += int(batch.loss_mask.sum())
            yield trained


def network_of(checkpoint: PointerCheckpoint) -> PointerModule:
    network = PointerModule(checkpoint.shape, checkpoint.vocabulary.rows)
    network.load_weights(checkpoint.weights)
    return network


def lay_out(spans: list[Span], length: int = _LENGTH) -> tuple[list[str], BatchStream]:
    """The words that the ids stand for, and the spans as batches."""
    index = dict(FIXED_INDEX)
    tokens, masks = [], []
    for span in spans:
        ids = np.array([index.setdefault(word, len(index)) for word in span.record.words])
        first = max(span.start - _LEAD_IN, 0)
        tokens.append(ids[span.record.numbers[first : span.end]])
        masks.append(np.arange(first, span.end) >= span.start)
    ends = np.cumsum([len(row) for row in tokens]).tolist()
    # Long files are cut, and go first, so that no row runs on alone.
    most = max(ends[-1] // _BATCH_SIZE // 2 // length, 6) * length
    pieces = [
        (at, min(at + most, end))
        for start, end in zip([0, *ends], ends, strict=False)
        for at in range(start, end, most)
    ]
    pieces.sort(key=lambda piece: (piece[1] - piece[0]) < most // 4)
    batches = BatchStream(
        np.concatenate(tokens), pieces, min(len(pieces), _BATCH_SIZE), length, np.concatenate(masks)
    )
    return list(index), batches
