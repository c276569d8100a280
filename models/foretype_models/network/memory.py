"""Reads tokens into the attentive network's memory, which has a slot for each name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.java.syntax.declared_types import TypedTokens
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.inputs import MATCH_KEYS, gram_keys, match_keys
from foretype_models.network.lstm import LSTM
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.lexer import is_name
from foretype_models.text.token_buffer import shared_prefix

CHUNK = 192  # tokens, which hold about as many names as a chunk in training
_WARM_UP = 48  # tokens before a chunk that are read only for the LSTM's state
_TOKENS_AT_A_TIME = 16


class Slots(NamedTuple):
    names: list[str]
    entries: Floats  # [names, entry]
    match_keys: Integers  # [names, MATCH_KEYS]

    @staticmethod
    def joined(parts: Sequence["Slots"]) -> "Slots":
        names, entries, keys = zip(*parts, strict=True)
        return Slots([name for part in names for name in part], np.concatenate(entries), np.concatenate(keys))

    def first(self, count: int) -> "Slots":
        return Slots(self.names[:count], self.entries[:count], self.match_keys[:count])

    @staticmethod
    def empty(weights: AttentiveWeights) -> "Slots":
        return Slots([], np.zeros((0, weights.config.entry), np.float32), np.zeros((0, MATCH_KEYS), np.int64))


class _States:
    """An LSTM's state after each input, so that only a changed tail is run again. Row 0 is blank."""

    def __init__(self, lstm: LSTM, size: int, most: int) -> None:
        self._lstm = lstm
        self.hidden, self._cell = np.zeros((2, most + 1, size), np.float32)

    def run(self, inputs: Floats, first: int) -> None:
        hidden, cell, step = self.hidden, self._cell, self._lstm.step
        for row, projected in enumerate(self._lstm.project(inputs), first):
            hidden[row + 1], cell[row + 1] = step(projected, hidden[row], cell[row])


class ChunkReader:
    """Reads one chunk of a text forwards. A chunk needs no other's state, so each is read and kept alone."""

    def __init__(self, weights: AttentiveWeights, start: int) -> None:
        self._weights, self._start = weights, start
        self._first = self._end = max(start - _WARM_UP, 0)  # the tokens between these have been read
        self._states = _States(weights.forwards, weights.config.hidden, _WARM_UP + CHUNK)
        self._projected = np.zeros((_WARM_UP + CHUNK + 1, weights.config.width), np.float32)
        self._positions: list[int] = []  # of the slots
        self.slots = Slots.empty(weights)

    @property
    def state(self) -> Floats:
        """[width]: after the last token read."""
        state: Floats = self._projected[self._end - self._first]
        return state

    def truncate(self, length: int) -> None:
        """Forgets the tokens from index `length` of the text on."""
        if length < self._end:
            self._end = max(length, self._first)
            self._positions = [at for at in self._positions if at < length]
            self.slots = self.slots.first(len(self._positions))

    def read(self, text: TypedTokens, end: int) -> None:
        """Reads on to index `end`, or to the end of the chunk."""
        weights, start, end = self._weights, self._end, min(end, self._start + CHUNK)
        if end <= start:
            return
        inputs = weights.embed_typed(text.tokens[start:end], text.types[start:end])
        self._states.run(inputs, start - self._first)
        after = slice(start - self._first + 1, end - self._first + 1)
        self._projected[after] = weights.project_hidden(self._states.hidden[after], inputs)
        self._end = end
        if positions := [at for at in range(max(start, self._start), end) if is_name(text.tokens[at])]:
            rows = np.array(positions) - self._first
            around = self._projected[rows], self._projected[rows + 1]
            entries = weights.entries("above", *around, inputs[rows + self._first - start])
            keys = np.array([match_keys(text, at) for at in positions])
            self.slots = Slots.joined(
                [self.slots, Slots([text.tokens[at] for at in positions], entries, keys)]
            )
            self._positions += positions

    def read_gradually(self, text: TypedTokens) -> Iterator[None]:
        """Pauses after each few tokens."""
        while self._end < min(len(text.tokens), self._start + CHUNK):
            self.read(text, min(self._end + _TOKENS_AT_A_TIME, len(text.tokens)))
            yield


class BackwardReader:
    """Reads the code below the cursor, from its far end up."""

    def __init__(self, weights: AttentiveWeights, most: int) -> None:
        self._weights = weights
        self._states = _States(weights.backwards, weights.config.backward, most)
        self._entries = np.zeros((most, weights.config.entry), np.float32)
        self._read: list[str] = []  # the last token first
        self._tokens: list[str] = []
        self.slots = Slots.empty(weights)
        self.offsets: Integers = np.zeros(0, np.int64)  # of the slots, in tokens from the cursor

    @property
    def state(self) -> Floats:
        """[backward]: zeros if there is no code below."""
        state: Floats = self._states.hidden[len(self._tokens)]
        return state

    def read(self, tokens: list[str]) -> None:
        if tokens == self._tokens:
            return
        self._run(tokens[::-1])
        offsets = [at for at, token in enumerate(tokens) if is_name(token)]
        keys = np.zeros((len(offsets), MATCH_KEYS), np.int64)
        if grams := [gram_keys(tokens, at) for at in offsets]:  # the other keys would need the hole's text
            keys[:, : len(grams[0])] = grams
        self._tokens, self.offsets = tokens, np.array(offsets, np.int64)
        self.slots = Slots(
            [tokens[at] for at in offsets], self._entries[len(tokens) - 1 - self.offsets], keys
        )

    def read_gradually(self, tokens: list[str]) -> Iterator[None]:
        """Pauses after each few tokens."""
        backwards = tokens[::-1]
        while (known := shared_prefix(self._read, backwards)) < len(tokens):
            self._run(backwards[: known + 2 * _TOKENS_AT_A_TIME])
            yield

    def _run(self, backwards: list[str]) -> None:
        first, hidden = shared_prefix(self._read, backwards), self._states.hidden
        if first < len(backwards):
            inputs = self._weights.embed(backwards[first:])
            self._states.run(inputs, first)
            rows = np.array([at for at in range(first, len(backwards)) if is_name(backwards[at])], np.int64)
            around = hidden[rows], hidden[rows + 1]
            self._entries[rows] = self._weights.entries("below", *around, inputs[rows - first])
            self._read, self._tokens = backwards, []
            self.slots, self.offsets = self.slots.first(0), self.offsets[:0]
