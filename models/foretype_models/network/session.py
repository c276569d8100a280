"""Runs the attentive network over one document, keeping what it has read above and below the cursor."""

from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from foretype_models.network.below import BackwardReader, tokens_below
from foretype_models.network.chunks import CHUNK, NEARBY, ChunkReader, read_chunks, read_gradually
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inputs import header_of, match_keys
from foretype_models.network.interface import Prompt
from foretype_models.network.memory import Slots, relations_of
from foretype_models.network.retrieved import RetrievedMemory
from foretype_models.text.source_file import stem_of
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.tokens import NAME_CLASS, is_name
from foretype_models.text.typed_tokens import TypedTokens

if TYPE_CHECKING:
    from foretype_models.network.inference import AttentiveWeights

_KEPT = 8 * CHUNK  # tokens of a long file's start, and at least as many above the cursor, give the types
_SEARCHED_FOR_USES = 12_000  # tokens, so that a key costs no more in a huge file
_NO_NAME_COMES = -7.0  # under this log-probability, attention is not worth its time


def excerpt(header: list[str], tokens: list[str], start: int, end: int) -> list[str]:
    """The header and `tokens[start:end]`. A long file's middle is left out, in whole chunks."""
    left_out = max((len(header) + end - start) // _KEPT - 2, 0) * _KEPT
    cut = min(start + _KEPT, end)
    return [*header, *tokens[start:cut], *tokens[cut + left_out : end]]


def _without_used_imports(header: list[str], prompt: Prompt, start: int) -> list[str]:
    """Once all imports are in use they foretell nothing, yet the network would doubt every other type."""
    tokens, cursor, end = prompt.buffer.tokens, prompt.cursor, start + _SEARCHED_FOR_USES
    # The word at the cursor is no use, since one prediction serves all of its letters.
    unused = set(header[2:-1]).difference(tokens[start : min(cursor.above, end)], tokens[cursor.below : end])
    return header if unused else [*header[:2], header[-1]]


class AttentiveSession:
    def __init__(self, weights: "AttentiveWeights") -> None:
        self._weights = weights
        self._text = TypedTokens()
        self._chunks: dict[int, ChunkReader] = {}
        self._below = BackwardReader(weights)
        self._retrieved = RetrievedMemory(weights)
        self._imports: tuple[str, list[str], list[str]] | None = None  # a name, the tokens and their header

    def prepare(self, prompt: Prompt) -> Generator[None, None, bool]:
        yield from read_gradually(self._weights, self._chunks_for(prompt))
        yield from self._below.read_gradually(tokens_below(prompt.buffer.tokens, prompt.cursor.below))
        return (yield from self._retrieved.catch_up(prompt))

    def read(self, prompt: Prompt) -> TokenDistribution:
        weights, below, chunks = self._weights, self._below, self._chunks_for(prompt)
        read_chunks(weights, chunks)
        below.read(tokens_below(prompt.buffer.tokens, prompt.cursor.below))
        states, [classes] = weights.cursor(chunks[-1].state[None], below.states(np.zeros(1, np.intp)))
        retrieved = self._retrieved.slots(prompt)
        elsewhere = sum(len(it.names) for it in retrieved)
        if classes[NAME_CLASS] < _NO_NAME_COMES:
            nothing = np.zeros(weights.config.embedding, np.float32)
            return TokenDistribution.of(weights, classes, nothing, [], nothing[:0], None, elsewhere)
        memory = Slots.joined([*retrieved, *(chunk.slots for chunk in chunks), below.slots])
        keys = np.array([match_keys(self._text, len(self._text.tokens))])
        back = np.arange(len(memory.names) - elsewhere - len(below.offsets), 0, -1)
        relations = relations_of(memory, keys, back[None], below.offsets[None])
        [state], [query], [copies] = weights.attend(states, memory.entries, relations)
        stem = stem_of(prompt.key)
        if prompt.buffer.language.lex(stem) != [stem] or not is_name(stem):  # then the first slot is no name
            del memory.names[elsewhere]
            copies = np.delete(copies, elsewhere)
        return TokenDistribution.of(weights, classes, query, memory.names, copies, state, elsewhere)

    def _chunks_for(self, prompt: Prompt) -> list[ChunkReader]:
        """Brings the text up to date, and returns the readers of the chunks in memory, the cursor's last."""
        tokens = self._tokens_above(prompt)
        kept = shared_prefix(self._text.tokens, tokens)
        self._text.truncate(kept)
        self._text.extend(tokens[kept:])
        # Ghost text may add a chunk and push none out, so that none is read again at the next keystroke.
        last, last_written = (len(tokens) - 1) // CHUNK, (len(tokens) - len(prompt.generated) - 1) // CHUNK
        numbers = [0, *range(max(last_written + 1 - NEARBY, last - NEARBY, 1), last + 1)]
        self._chunks = {
            it: self._chunks.get(it) or ChunkReader(self._weights, self._text, it * CHUNK) for it in numbers
        }
        for chunk in self._chunks.values():
            chunk.truncate(kept)
        return list(self._chunks.values())

    def _tokens_above(self, prompt: Prompt) -> list[str]:
        """The package and imports are read in full until they are over, and then as a short header."""
        tokens, above, stem = prompt.buffer.tokens, prompt.cursor.above, stem_of(prompt.key)
        known_stem, read, header = self._imports or ("", [], [])
        if not (read and known_stem == stem and above >= len(read) and tokens[: len(read)] == read):
            written = prompt.tokens_from(0)
            header, start = header_of(stem, written)
            if start == len(written) or written[start] in ("package", "import"):
                return [*excerpt(header[:2], tokens, 0, above), *prompt.generated]
            if start >= above:  # the ghost text has left them
                return [*_without_used_imports(header, prompt, start), *written[start:]]
            read = written[: start + 1]
            self._imports = stem, read, header
        start = len(read) - 1
        return [
            *excerpt(_without_used_imports(header, prompt, start), tokens, start, above),
            *prompt.generated,
        ]
