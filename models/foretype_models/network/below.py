"""Reads the code below the cursor, from its far end up."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from foretype_models.network.chunks import CHUNK
from foretype_models.network.inputs import MATCH_DEPTHS, MATCH_KEYS, gram_keys
from foretype_models.network.memory import Slots
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import START, is_name
from foretype_models.text.typed_tokens import UNTYPED

if TYPE_CHECKING:
    from foretype_models.network.inference import AttentiveWeights

_LEAST = 256  # tokens; reading starts up to a chunk further down, so that states hold as typing goes on
_STEP = 96  # tokens between two pauses


def far_end(length: int, first: int) -> int:
    """Where the reading starts, in a file of `length` tokens whose code below takes up at `first`."""
    return length - max(length - first - _LEAST, 0) // CHUNK * CHUNK


def tokens_below(tokens: list[str], first: int) -> list[str]:
    """In training the next file's START follows the end of a file, so it does here."""
    end = far_end(len(tokens), first)
    return [*tokens[first:], START] if first < end == len(tokens) else tokens[first:end]


class BackwardReader:
    """Keeps the state after each token, so that only a changed near end is run again."""

    def __init__(self, weights: "AttentiveWeights") -> None:
        self._weights = weights
        self._states = weights.backwards.blank(_LEAST + CHUNK + 2)  # row 0 stays blank
        self._entries = np.zeros((len(self._states), weights.config.entry), np.float32)
        self._read: list[str] = []  # the last token first
        self._tokens: list[str] = []
        self.slots = Slots.empty(weights.config.entry)
        self.offsets: Integers = np.zeros(0, np.int64)  # of the slots, in tokens from the first

    def states(self, offsets: Integers) -> Floats:
        """[offsets, backward]: having read up to the token at each. Zeros past the last."""
        states: Floats = self._states[len(self._tokens) - offsets, 0]
        return states

    def read(self, tokens: list[str]) -> None:
        if tokens == self._tokens:
            return
        self._run(tokens[::-1])
        offsets = [at for at, token in enumerate(tokens) if is_name(token)]
        keys = np.zeros((len(offsets), MATCH_KEYS), np.int64)
        if offsets:  # the other keys would need the hole's text
            keys[:, : len(MATCH_DEPTHS)] = [gram_keys(tokens, at) for at in offsets]
        self._tokens, self.offsets = tokens, np.array(offsets, np.int64)
        self.slots = Slots(
            [tokens[at] for at in offsets], self._entries[len(tokens) - 1 - self.offsets], keys
        )

    def read_gradually(self, tokens: list[str]) -> Iterator[None]:
        """Pauses after each few tokens."""
        backwards = tokens[::-1]
        while (known := shared_prefix(self._read, backwards)) < len(tokens):
            self._run(backwards[: known + _STEP])
            yield
        self.read(tokens)

    def _run(self, backwards: list[str]) -> None:
        weights, first, states = self._weights, shared_prefix(self._read, backwards), self._states
        if first < len(backwards):
            run = [(token, UNTYPED) for token in backwards[first:]]
            [(inputs, new)] = weights.run(weights.backwards, [run], states[first, None])
            states[first + 1 : len(backwards) + 1] = new
            rows = np.array([at for at in range(first, len(backwards)) if is_name(backwards[at])], np.int64)
            around = states[rows, 0], states[rows + 1, 0]
            self._entries[rows] = weights.entries("below", *around, inputs[rows - first])
            self._read, self._tokens = backwards, []
            self.slots, self.offsets = self.slots.first(0), self.offsets[:0]
