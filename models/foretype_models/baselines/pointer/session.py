"""Runs the pointer network over one document, keeping its state after each token."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from foretype_models.baselines.anchor import ANCHOR_STRIDE, anchor_of
from foretype_models.baselines.pointer.checkpoint import MATCH_DEPTH
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.interface import Prompt
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import FIXED_INDEX, NAME_CLASS, START

if TYPE_CHECKING:
    from foretype_models.baselines.pointer.inference import PointerWeights

_TOKENS_AT_A_TIME = 24
_MOST_TOKENS = 2 * ANCHOR_STRIDE  # with the start marker


class PointerSession:
    def __init__(self, weights: "PointerWeights") -> None:
        self._cache = StateCache(weights)

    def prepare(self, prompt: Prompt) -> Generator[None, None, bool]:
        anchor = anchor_of(prompt.cursor.above + len(prompt.generated))
        yield from self._cache.read_gradually(prompt.tokens_from(anchor), anchor == 0)
        return False

    def read(self, prompt: Prompt) -> TokenDistribution:
        anchor = anchor_of(prompt.cursor.above + len(prompt.generated))
        self._cache.read(prompt.tokens_from(anchor), anchor == 0)
        return self._cache.distribution()


class StateCache:
    """Keeps the state after each token it has read, so that only a changed tail is run again."""

    def __init__(self, weights: "PointerWeights") -> None:
        self.weights, shape = weights, weights.shape
        self.tokens: list[str] = []
        self._length = 0  # how many of them lie before the cursor
        self._numbers: dict[str, int] = {}
        # Row i + 1 is the state after tokens[i]; row 0 is blank.
        self._states = weights.lstm.blank(_MOST_TOKENS + 1)
        self._projected = np.zeros((_MOST_TOKENS + 1, shape.summary), np.float32)
        self._classes = np.zeros((_MOST_TOKENS + 1, NAME_CLASS + 1), np.float32)
        self._keys = np.zeros((_MOST_TOKENS, shape.key), np.float32)
        self._ids = np.zeros(_MOST_TOKENS, np.int64)

    def read(self, tokens: list[str], from_start: bool) -> None:
        tokens = [START, *tokens] if from_start else tokens
        kept = shared_prefix(self.tokens, tokens)
        if kept < len(tokens):
            if len(self._numbers) > 8 * _MOST_TOKENS:
                self._numbers.clear()
                kept = 0
            self._run(tokens[kept:], kept)
            self.tokens = tokens
        self._length = len(tokens)

    def read_gradually(self, tokens: list[str], from_start: bool) -> Iterator[None]:
        """Pauses after each few tokens that it has not read yet."""
        known = shared_prefix(self.tokens[from_start:], tokens)
        for end in range(known, len(tokens), _TOKENS_AT_A_TIME):
            self.read(tokens[: end + _TOKENS_AT_A_TIME], from_start)
            yield

    def distribution(self) -> TokenDistribution:
        weights, projected = self.weights, self._projected[self._length]
        slots, copies = self._copies(weights.linear("ask", projected))
        classes, names = self._classes[self._length].copy(), [self.tokens[slot] for slot in slots.tolist()]
        return TokenDistribution.of(weights, classes, weights.linear("generate", projected), names, copies)

    def _copies(self, pointer_query: Floats) -> tuple[Integers, Floats]:
        """The positions of the latest names, and the logit of copying each."""
        shape, ids = self.weights.shape, self._ids[: self._length]
        slots = np.flatnonzero(ids >= NAME_CLASS)[::-1][: shape.window]  # the latest first
        pointer_biases = pointer_query[shape.key :]
        copies = self._keys[slots] @ pointer_query[: shape.key] / shape.key**0.5
        copies += pointer_biases[-1] + pointer_biases[-2] * 0.25 * np.log(
            np.arange(1, len(slots) + 1, dtype=np.float32)
        )
        padded = np.concatenate([np.zeros(MATCH_DEPTH, np.int64), ids])
        matched = np.ones(len(slots), bool)
        for back in range(MATCH_DEPTH):
            matched &= padded[slots + MATCH_DEPTH - 1 - back] == padded[-1 - back]
            copies += pointer_biases[back] * matched
        return slots, copies

    def _run(self, tokens: list[str], first: int) -> None:
        weights, states = self.weights, self._states
        inputs = weights.embed(tokens)
        before, after = slice(first, first + len(tokens)), slice(first + 1, first + len(tokens) + 1)
        projected = weights.lstm.project(inputs)
        [states[after]] = weights.lstm.run(projected, [range(len(tokens))], states[first, None])
        self._projected[after] = weights.project_hidden(states[after, 0], inputs)
        self._classes[after] = weights.classify(self._projected[after])
        self._keys[before] = weights.linear(
            "key", np.hstack([self._projected[before], self._projected[after]])
        )
        numbers = self._numbers
        self._ids[before] = [
            FIXED_INDEX[token]
            if token in FIXED_INDEX
            else numbers.setdefault(token, NAME_CLASS + len(numbers))
            for token in tokens
        ]
