"""Reads a text forwards in chunks. A chunk needs no other's state, so many are read side by side."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from foretype_models.network.inputs import match_keys
from foretype_models.network.memory import Slots
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import is_name
from foretype_models.text.typed_tokens import TypedTokens

if TYPE_CHECKING:
    from foretype_models.network.inference import AttentiveWeights

CHUNK = 192  # tokens, which hold about as many names as a chunk in training
NEARBY = 6  # chunks up to the cursor that are in memory, beside the file's first
_WARM_UP = 48  # tokens before a chunk that are read only for the LSTM's state
_STEP = 24  # tokens between two pauses, and at most between two states that are kept


class ChunkReader:
    """What has been read of one chunk. It keeps a few states on the way, so that it can go back."""

    def __init__(self, weights: "AttentiveWeights", text: TypedTokens, start: int) -> None:
        self.text, self._weights, self._start = text, weights, start
        blank = weights.forwards.blank(1)[0], np.zeros(weights.config.width, np.float32)
        # By the index of the next token, in order: the LSTM's state, and its projection.
        self._kept: dict[int, tuple[Floats, Floats]] = {max(start - _WARM_UP, 0): blank}
        self.positions: list[int] = []  # of the slots
        self.slots = Slots.empty(weights.config.entry)

    @property
    def end(self) -> int:
        """The index of the next token to read."""
        return next(reversed(self._kept))

    @property
    def lstm_state(self) -> Floats:
        return self._kept[self.end][0]

    @property
    def state(self) -> Floats:
        """[width]: after the last token read."""
        return self._kept[self.end][1]

    @property
    def unread(self) -> range:
        return range(self.end, min(len(self.text.tokens), self._start + CHUNK))

    def truncate(self, length: int) -> None:
        """Forgets the tokens from index `length` of the text on, and perhaps a few before."""
        if length < self.end:
            while length < self.end and len(self._kept) > 1:
                self._kept.popitem()
            del self.positions[bisect_left(self.positions, self.end) :]
            self.slots = self.slots.first(len(self.positions))

    def advance(self, inputs: Floats, lstm_states: Floats) -> Floats:
        """Takes the LSTM's inputs and states of the next tokens. Returns the state after each."""
        weights, tokens, first = self._weights, self.text.tokens, self.end
        end, after = first + len(inputs), weights.project_hidden(lstm_states[:, 0], inputs)
        if positions := [at for at in range(max(first, self._start), end) if is_name(tokens[at])]:
            rows = np.array(positions) - first
            before = np.concatenate([self.state[None], after])[rows]
            entries = weights.entries("above", before, after[rows], inputs[rows])
            keys = np.array([match_keys(self.text, at) for at in positions])
            self.slots = Slots.joined([self.slots, Slots([tokens[at] for at in positions], entries, keys)])
            self.positions += positions
        for at in [it for it in self._kept if it % _STEP and it < end - 3 * _STEP and it > self._start]:
            del self._kept[at]
        for at in (*range(first - first % _STEP + _STEP, end, _STEP), end):
            self._kept[at] = lstm_states[at - first - 1].copy(), after[at - first - 1].copy()
        return after


def read_chunks(weights: "AttentiveWeights", readers: Sequence[ChunkReader], most: int = 0) -> list[Floats]:
    """Reads each to its end, or `most` tokens on. Returns the new states of those that had any unread."""
    spans = {it: unread[: most or None] for it in readers if (unread := it.unread)}
    if not spans:
        return []
    runs = [
        zip(it.text.tokens[span.start : span.stop], it.text.types[span.start : span.stop], strict=True)
        for it, span in spans.items()
    ]
    outputs = weights.run(weights.forwards, runs, np.array([it.lstm_state for it in spans]))
    return [reader.advance(*output) for reader, output in zip(spans, outputs, strict=True)]


def read_gradually(weights: "AttentiveWeights", readers: Sequence[ChunkReader]) -> Iterator[None]:
    """Pauses after each few tokens."""
    while read_chunks(weights, readers, _STEP):
        yield
