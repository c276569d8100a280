"""Tracks which code the dynamic copy has been trained on, and how often. It keeps hashes, never code."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from foretype_models.project.record import FileRecord
from foretype_models.tensors.arrays import Integers

PASSES = 1  # a second would double the cost, for a sixth more gain in held-out loss
MOST_TOKENS = 1_000_000  # of a larger project, only the files that come first are learned
MOST_PASSAGES = 500_000
_FILE_TOKENS = 12_000
_MOSTLY_NEW = 0.5  # a file with this share of new tokens is trained on whole
_MIX = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Span:
    """A run of one file's tokens that is due for training."""

    record: FileRecord
    start: int  # token offsets of what is trained on
    end: int
    passages: Hashes
    passes: int  # so far


@dataclass(frozen=True)
class SeenSpans:
    """How many times each passage has been trained on. A passage ends at `;`, `{` or `}`."""

    hashes: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    times: Integers = field(default_factory=lambda: np.zeros(0, np.int8))

    def is_sound(self) -> bool:
        hashes, times = self.hashes, self.times
        return (
            (hashes.dtype.name, times.dtype.name) == ("uint64", "int8")
            and hashes.shape == times.shape == (hashes.size,)
            and bool((hashes[:-1] < hashes[1:]).all())
            and bool((times > 0).all())
        )

    def spans(self, records: Sequence[FileRecord]) -> list[Span]:
        """The passages that are owed another pass. A file saved again owes only what has changed in it."""
        spans: list[Span] = []
        for record in _affordable(records):
            hashes, bounds = _passages(record)
            times = self._times_of(hashes)
            least = int(times.min())
            if least >= PASSES:
                continue
            owed = times == least
            if np.diff(bounds)[owed].sum() >= _MOSTLY_NEW * bounds[-1]:
                spans.append(Span(record, 0, int(bounds[-1]), hashes[owed], least))
                continue
            for first, last in np.flatnonzero(np.diff(owed, prepend=False, append=False)).reshape(-1, 2):
                spans.append(Span(record, int(bounds[first]), int(bounds[last]), hashes[first:last], least))
        return spans

    def after(self, spans: Sequence[Span]) -> "SeenSpans":
        hashes = np.concatenate([self.hashes, *(span.passages for span in spans)])
        times = np.concatenate([self.times, *(np.full(len(one.passages), one.passes + 1) for one in spans)])
        distinct, rows = np.unique(hashes, return_inverse=True)
        most = np.zeros(len(distinct), np.int64)
        np.maximum.at(most, rows, times)
        return SeenSpans(distinct, most.astype(np.int8))

    def bounded(self, records: Sequence[FileRecord]) -> "SeenSpans":
        """Passages of other branches are remembered until the table is full."""
        if len(self.hashes) <= MOST_PASSAGES:
            return self
        present = np.concatenate(
            [self.hashes[:0], *(_passages(record)[0] for record in _affordable(records))]
        )
        kept = np.isin(self.hashes, present)
        return SeenSpans(self.hashes[kept], self.times[kept])

    def _times_of(self, hashes: Hashes) -> Integers:
        if not len(self.hashes):
            return np.zeros(len(hashes), np.int8)
        rows = np.minimum(self.hashes.searchsorted(hashes), len(self.hashes) - 1)
        return np.where(self.hashes[rows] == hashes, self.times[rows], 0)


def _affordable(records: Sequence[FileRecord]) -> Iterator[FileRecord]:
    room = MOST_TOKENS
    for record in records:
        if len(record.numbers) and room > 0:
            room -= min(len(record.numbers), _FILE_TOKENS)
            yield record


def _passages(record: FileRecord) -> tuple[Hashes, Integers]:
    """Each passage's hash, and their bounds. A hash covers the one before it too, since order is learned."""
    numbers = record.numbers[:_FILE_TOKENS]
    closing = np.array([word in (";", "{", "}") for word in record.words])[numbers]
    bounds = np.concatenate([[0], np.flatnonzero(closing[:-1]) + 1, [len(numbers)]])
    words = np.array([zlib.crc32(word.encode(errors="replace")) for word in record.words], np.uint64)
    place = (np.arange(len(numbers)) - np.repeat(bounds[:-1], np.diff(bounds))).astype(np.uint64)
    mixed = (words[numbers] + (place << np.uint64(32))) * _MIX
    own = np.add.reduceat((mixed ^ (mixed >> np.uint64(29))) * _MIX, bounds[:-1])
    return own + np.concatenate([np.zeros(1, np.uint64), own[:-1]]) * _MIX, bounds
