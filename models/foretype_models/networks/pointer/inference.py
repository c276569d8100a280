"""The network in NumPy, one token at a time. Serving never pays for importing torch."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from foretype_models.networks.pointer.checkpoint import MATCH_DEPTH, Checkpoint
from foretype_models.networks.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.lexer import FIXED_INDEX, NAME_CLASS, START
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.word_list import WordList

ANCHOR_STRIDE = 512
_TOKENS_AT_A_TIME = 24
_MOST_VECTORS = 4096
_MOST_TOKENS = 2 * ANCHOR_STRIDE + 64  # with room for the start marker and a line of ghost text


def anchor_of(tokens_above: int) -> int:
    """Where reading starts: 512 to 1,024 tokens back, and in the same place for many keystrokes."""
    return max(tokens_above // ANCHOR_STRIDE - 1, 0) * ANCHOR_STRIDE


class Weights:
    """A checkpoint laid out for serving. It never changes, so readers can share it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.shape, self.vocabulary = checkpoint.shape, checkpoint.vocabulary
        self.arrays = checkpoint.weights
        self.lexicon = WordList(self.vocabulary.names)
        self.lexicon_vectors = _compose(self.vocabulary, self.arrays["table"], self.lexicon.words)
        self._composed: dict[str, Floats] = {}

    def linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{layer}.weight"].T + self.arrays[f"{layer}.bias"]

    def vectors(self, tokens: list[str]) -> Floats:
        if len(self._composed) > _MOST_VECTORS:
            self._composed = {}
        composed = self._composed  # another thread may replace it
        if new := [token for token in dict.fromkeys(tokens) if token not in composed]:
            composed.update(zip(new, _compose(self.vocabulary, self.arrays["table"], new), strict=True))
        return np.array([composed[token] for token in tokens]).reshape(-1, self.shape.embedding)


def _compose(vocabulary: Vocabulary, table: Floats, tokens: list[str]) -> Floats:
    rows, weights = vocabulary.spell(tokens)
    vectors = np.empty((len(tokens), table.shape[1]), np.float32)
    for start in range(0, len(tokens), 256):  # in blocks, to keep the gathered rows small
        block = slice(start, start + 256)
        vectors[block] = (weights[block, None] @ table[rows[block]])[:, 0]
    return vectors


@dataclass(frozen=True)
class Distribution:
    """The distribution of the next token. Name scores are log-probabilities, given that a name comes."""

    weights: Weights
    classes: Floats  # log-probabilities
    query: Floats
    normaliser: float
    generated: Floats  # [lexicon]
    copied: dict[str, float]  # probabilities, the highest first

    def score(self, names: list[str]) -> tuple[Floats, Floats]:
        """Log-probabilities of generating and of copying each name. Any name can be generated."""
        index = self.weights.lexicon.index
        rows = np.array([index.get(name, -1) for name in names], np.int64)
        generated = np.zeros(len(names), np.float32)
        generated[rows >= 0] = self.generated[rows[rows >= 0]]
        if others := [name for name in names if name not in index]:
            generated[rows < 0] = self.weights.vectors(others) @ self.query - self.normaliser
        copied = np.array([self.copied.get(name, 0.0) for name in names], np.float32)
        return np.minimum(generated, 0), np.log(copied + 1e-12)


class InferenceSession:
    """Keeps the state after each token it has read, so that only a changed tail is run again."""

    def __init__(self, weights: Weights) -> None:
        self.weights, shape = weights, weights.shape
        self.tokens: list[str] = []
        self._length = 0  # how many of them lie before the cursor
        self._numbers: dict[str, int] = {}
        # Row i + 1 is the state after tokens[i]; row 0 is blank.
        self._hidden = np.zeros((_MOST_TOKENS + 1, shape.hidden), np.float32)
        self._cell = np.zeros_like(self._hidden)
        self._summary = np.zeros((_MOST_TOKENS + 1, shape.summary), np.float32)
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

    def grammar_loss(self) -> float:
        """Nats spent on the classes of the tokens read: a cheap sign of how well these weights suit them."""
        rows = np.arange(1, self._length)
        return -float(self._classes[rows, np.minimum(self._ids[rows], NAME_CLASS)].sum())

    def forecast(self) -> Distribution:
        weights, summary = self.weights, self._summary[self._length]
        query = weights.linear("generate", summary)
        generated = weights.lexicon_vectors @ query
        slots, copies = self._copies(weights.linear("ask", summary))
        top = max(generated.max(initial=-1e4), copies.max(initial=-1e4))
        normaliser = float(top + np.log(np.exp(generated - top).sum() + np.exp(copies - top).sum()))
        copied: dict[str, float] = {}
        for slot, chance in zip(slots.tolist(), np.exp(copies - normaliser).tolist(), strict=True):
            copied[self.tokens[slot]] = copied.get(self.tokens[slot], 0.0) + chance
        copied = dict(sorted(copied.items(), key=itemgetter(1), reverse=True))
        classes = self._classes[self._length].copy()
        return Distribution(weights, classes, query, normaliser, generated - normaliser, copied)

    def _copies(self, asked: Floats) -> tuple[Integers, Floats]:
        shape, ids = self.weights.shape, self._ids[: self._length]
        slots = np.flatnonzero(ids >= NAME_CLASS)[::-1][: shape.window]  # the latest first
        pointer_biases = asked[shape.key :]
        copies = self._keys[slots] @ asked[: shape.key] / shape.key**0.5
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
        weights, arrays, size = self.weights, self.weights.arrays, self.weights.shape.hidden
        vectors = _normalised(weights.vectors(tokens))
        driven = (
            vectors @ arrays["lstm.weight_ih_l0"].T + arrays["lstm.bias_ih_l0"] + arrays["lstm.bias_hh_l0"]
        )
        recurrent, hidden, cell = arrays["lstm.weight_hh_l0"], self._hidden, self._cell
        for row, gates in enumerate(driven, first):
            gates += recurrent @ hidden[row]
            opening = 0.5 * np.tanh(0.5 * gates) + 0.5  # the sigmoid, in a form that cannot overflow
            cell[row + 1] = opening[size : 2 * size] * cell[row]
            cell[row + 1] += opening[:size] * np.tanh(gates[2 * size : 3 * size])
            hidden[row + 1] = opening[3 * size :] * np.tanh(cell[row + 1])
        before, after = slice(first, first + len(tokens)), slice(first + 1, first + len(tokens) + 1)
        summaries = weights.linear("summarise", np.hstack([hidden[after], vectors]))
        self._summary[after] = _normalised(summaries * (0.5 * np.tanh(0.5 * summaries) + 0.5))
        self._classes[after] = log_softmax(weights.linear("classify", self._summary[after]))
        self._keys[before] = weights.linear("key", np.hstack([self._summary[before], self._summary[after]]))
        numbers = self._numbers
        self._ids[before] = [
            FIXED_INDEX[token]
            if token in FIXED_INDEX
            else numbers.setdefault(token, NAME_CLASS + len(numbers))
            for token in tokens
        ]


class Readers:
    """A reader for each of the latest two anchors, so that the next can be ready before typing gets there."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._by_anchor: dict[int, InferenceSession] = {}

    def at(self, anchor: int) -> InferenceSession:
        if anchor not in self._by_anchor:
            kept = {it: reader for it, reader in self._by_anchor.items() if it == anchor - ANCHOR_STRIDE}
            self._by_anchor = {**kept, anchor: InferenceSession(self.weights)}
        return self._by_anchor[anchor]


def log_softmax(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(-1, keepdims=True))
    return shifted


def _normalised(vectors: Floats) -> Floats:
    scale: Floats = np.sqrt((vectors * vectors).sum(-1, keepdims=True) / vectors.shape[-1] + 1e-6)
    return vectors / scale
