"""Predicts many places of finished files at once, each as a session would without retrieval.

Unlike a session it always reads the names of the imports, since a finished file lacks none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foretype_models.network.below import BackwardReader, far_end, tokens_below
from foretype_models.network.chunks import CHUNK, NEARBY, ChunkReader, read_chunks
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.inputs import header_of, match_keys
from foretype_models.network.memory import Slots, relations_of
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.typed_tokens import TypedTokens

_CHUNKS_AT_A_TIME = 14  # more are no faster, and take more memory


class FileToRead(NamedTuple):
    stem: str
    tokens: list[str]
    places: Sequence[int]  # indexes of the tokens to predict; those up to the end of the imports are skipped
    resumes: Sequence[int]  # for each, where the code below takes up; the file's length for nowhere


@dataclass(frozen=True)
class Predictions:
    """Of some places of one file that share a memory, a row each."""

    weights: AttentiveWeights
    file: int  # its index among those given
    places: Integers
    classes: Floats  # [rows, classes] log-probabilities
    states: Floats  # [rows, width]: what the output layer reads
    queries: Floats  # [rows, embedding]
    names: list[str]  # of the slots
    copies: Floats  # [rows, slots] logits, -inf for a slot that is out of sight

    def distribution(self, row: int) -> TokenDistribution:
        seen = np.flatnonzero(np.isfinite(self.copies[row]))
        copies = [self.names[slot] for slot in seen.tolist()], self.copies[row, seen]
        return TokenDistribution.of(
            self.weights, self.classes[row], self.queries[row], *copies, self.states[row]
        )


def predict_files(
    weights: AttentiveWeights, files: Sequence[FileToRead], nearby: int = NEARBY
) -> Iterator[Predictions]:
    """File after file, and chunk after chunk. The chunks of several files step through the LSTM together.

    Fewer `nearby` chunks in memory than a session has are faster, and predict a little worse.
    """
    waiting: list[tuple[_File, int]] = []
    for number, given in enumerate(files):
        file = _File(weights, number, given, nearby)
        for chunk in file.chunks_needed:
            waiting.append((file, chunk))
            if len(waiting) == _CHUNKS_AT_A_TIME:
                yield from _read(weights, waiting)
                waiting = []
    yield from _read(weights, waiting)


def _read(weights: AttentiveWeights, chunks: list[tuple["_File", int]]) -> Iterator[Predictions]:
    readers = [ChunkReader(weights, file.text, chunk * CHUNK) for file, chunk in chunks]
    for (file, chunk), reader, states in zip(chunks, readers, read_chunks(weights, readers), strict=True):
        yield from file.predict(chunk, reader, states)


class _File:
    def __init__(self, weights: AttentiveWeights, number: int, file: FileToRead, nearby: int) -> None:
        self._weights, self._number, self._tokens, self._nearby = weights, number, file.tokens, nearby
        header, skipped = header_of(file.stem, file.tokens)
        self.text = TypedTokens([*header, *file.tokens[skipped : max(file.places, default=0)]])
        self._shift = len(header) - skipped  # from an index into the tokens to one into the text
        # By the chunk above, then by the far end of the code below: places, each with where that resumes.
        self._groups: dict[int, dict[int, list[tuple[int, int]]]] = {}
        for at, resume in zip(file.places, file.resumes, strict=True):
            if at > skipped:
                by_end = self._groups.setdefault((at + self._shift - 1) // CHUNK, {})
                by_end.setdefault(far_end(len(file.tokens), resume), []).append((at, resume))
        self.chunks_needed = sorted({it for chunk in self._groups for it in self._in_memory(chunk)})
        self._read: dict[int, ChunkReader] = {}
        self._below: dict[int, BackwardReader] = {}  # by their far ends

    def predict(self, chunk: int, reader: ChunkReader, states: Floats) -> Iterator[Predictions]:
        """The places in a chunk, given its last `states`. The chunks above it must have come before."""
        self._read = {it: self._read[it] for it in self._in_memory(chunk) if it in self._read}
        self._read[chunk] = reader
        groups = self._groups.get(chunk, {})
        self._below = {end: self._below.get(end) or BackwardReader(self._weights) for end in groups}
        for end, pairs in groups.items():
            places, resumes = np.array(pairs).T
            yield self._predict(
                places, resumes, states[places + self._shift - 1 - reader.end], self._below[end]
            )

    def _in_memory(self, chunk: int) -> list[int]:
        return [0, *range(max(chunk + 1 - self._nearby, 1), chunk + 1)]

    def _predict(
        self, places: Integers, resumes: Integers, above: Floats, below: BackwardReader
    ) -> Predictions:
        weights, first, cursors = self._weights, int(resumes.min()), places + self._shift
        tokens = tokens_below(self._tokens, first)
        below.read(tokens)
        offsets = np.where(resumes < len(self._tokens), resumes - first, len(tokens))
        states, classes = weights.cursor(above, below.states(offsets))
        memory = Slots.joined([*(it.slots for it in self._read.values()), below.slots])
        positions = [at for it in self._read.values() for at in it.positions]
        back = np.searchsorted(positions, cursors)[:, None] - np.arange(len(positions))
        ahead = below.offsets - offsets[:, None]
        keys = np.array([match_keys(self.text, at) for at in cursors.tolist()])
        mask = np.where(np.hstack([back > 0, ahead >= 0]), np.float32(0), np.float32(-np.inf))
        outputs = weights.attend(states, memory.entries, relations_of(memory, keys, back, ahead), mask)
        return Predictions(
            weights,
            self._number,
            places,
            classes,
            outputs.states,
            outputs.queries,
            memory.names,
            outputs.copies,
        )
