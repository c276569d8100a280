"""Runs the attentive network over one document, keeping what it has read above and below the cursor."""

from collections.abc import Iterator

import numpy as np

from foretype_models.java.syntax.declared_types import TypedTokens
from foretype_models.java.syntax.source_text import stem_of
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.inputs import (
    BELOW,
    DISTANCE,
    ELSEWHERE,
    FARTHEST,
    MATCHES,
    RELATIONS,
    header_of,
    match_keys,
)
from foretype_models.network.interface import Prompt
from foretype_models.network.memory import CHUNK, BackwardReader, ChunkReader, Slots
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import NAME_CLASS, START
from foretype_models.text.token_buffer import shared_prefix

_NEARBY = 6  # chunks up to the cursor that are in memory, beside the file's first
_LEAST_BELOW = 256  # tokens; reading starts up to a chunk further down, so that states hold as typing goes on
_KEPT = 8 * CHUNK  # tokens of a long file's start, and at least as many above the cursor, give the types
_NO_NAME_COMES = -7.0  # under this log-probability, attention is not worth its time


def excerpt(header: list[str], tokens: list[str], start: int, end: int) -> list[str]:
    """The header and `tokens[start:end]`. A long file's middle is left out, in whole chunks."""
    left_out = max((len(header) + end - start) // _KEPT - 2, 0) * _KEPT
    cut = min(start + _KEPT, end)
    return [*header, *tokens[start:cut], *tokens[cut + left_out : end]]


class AttentiveSession:
    def __init__(self, weights: AttentiveWeights) -> None:
        self.weights = weights
        self._text = TypedTokens()
        self._chunks: dict[int, ChunkReader] = {}
        self._below = BackwardReader(weights, _LEAST_BELOW + CHUNK + 1)
        self._imports: tuple[str, list[str], list[str]] | None = None  # a name, the tokens and their header

    def prepare(self, prompt: Prompt) -> Iterator[None]:
        for chunk in self._chunks_for(prompt):
            yield from chunk.read_gradually(self._text)
        yield from self._below.read_gradually(_tokens_below(prompt))

    def read(self, prompt: Prompt, retrieved: Slots | None = None) -> TokenDistribution:
        """Predicts the next token. `retrieved` is the memory of other files."""
        retrieved = retrieved or Slots.empty(self.weights)
        weights, text, chunks = self.weights, self._text, self._chunks_for(prompt)
        for chunk in chunks:
            chunk.read(text, len(text.tokens))
        self._below.read(_tokens_below(prompt))
        state, classes = weights.cursor(chunks[-1].state, self._below.state)
        if classes[NAME_CLASS] < _NO_NAME_COMES:
            nothing = np.zeros(weights.config.embedding, np.float32)
            return TokenDistribution.of(weights, classes, nothing, [], nothing[:0])
        memory = Slots.joined([retrieved, *(chunk.slots for chunk in chunks), self._below.slots])
        query, copies = weights.attend(state, memory.entries, self._relations(memory, len(retrieved.names)))
        return TokenDistribution.of(weights, classes, query, memory.names, copies)

    def _relations(self, memory: Slots, above: int) -> Floats:
        """[RELATIONS, slots]. This file's slots start at index `above`."""
        below = len(memory.names) - len(self._below.offsets)
        relations = np.zeros((RELATIONS, len(memory.names)), np.float32)
        relations[ELSEWHERE, :above] = relations[BELOW, below:] = 1
        distances = [np.full(above, FARTHEST), np.arange(below - above, 0, -1), self._below.offsets + 1]
        relations[DISTANCE] = 0.25 * np.log(np.minimum(np.concatenate(distances), FARTHEST), dtype=np.float32)
        relations[MATCHES:] = (memory.match_keys == match_keys(self._text, len(self._text.tokens))).T
        return relations

    def _chunks_for(self, prompt: Prompt) -> list[ChunkReader]:
        """Brings the text up to date, and returns the readers of the chunks in memory, the cursor's last."""
        header, start = self._header(prompt)
        tokens = excerpt(header, prompt.buffer.tokens, start, prompt.cursor.above)
        last_written = (len(tokens) - 1) // CHUNK
        tokens += prompt.generated
        kept = shared_prefix(self._text.tokens, tokens)
        self._text.truncate(kept)
        self._text.extend(tokens[kept:])
        # Ghost text only adds chunks, so that none has to be read again at the next keystroke.
        numbers = [0, *range(max(last_written + 1 - _NEARBY, 1), (len(tokens) - 1) // CHUNK + 1)]
        self._chunks = {it: self._chunks.get(it) or ChunkReader(self.weights, it * CHUNK) for it in numbers}
        for chunk in self._chunks.values():
            chunk.truncate(kept)
        return list(self._chunks.values())

    def _header(self, prompt: Prompt) -> tuple[list[str], int]:
        """`header_of` the code above, which is worked out again only if the imports have changed."""
        tokens, above = prompt.buffer.tokens, prompt.cursor.above
        if self._imports:
            stem, read, header = self._imports
            if stem == stem_of(prompt.key) and above >= len(read) and tokens[: len(read)] == read:
                return header, len(read) - 1
        header, start = header_of(stem_of(prompt.key), tokens[:above])
        is_whole = start < above and tokens[start] not in ("package", "import")
        self._imports = (stem_of(prompt.key), tokens[: start + 1], header) if is_whole else None
        return header, start


def _tokens_below(prompt: Prompt) -> list[str]:
    """In training the next file's START follows the end of a file, so it does here."""
    tokens, first = prompt.buffer.tokens, prompt.cursor.below
    unread = max(len(tokens) - first - _LEAST_BELOW, 0) // CHUNK * CHUNK
    below = tokens[first : len(tokens) - unread]
    return below if unread or not below else [*below, START]
