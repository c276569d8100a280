"""Counts which words come in which surroundings, such as after a receiver's type or in a call's argument.

A template names some attributes of a `Use`. Their values are hashed into a key, and what is counted under
the key is the word or its category.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype_models.project.record import FileRecord
from foretype_models.project.usage_scanner import Use
from foretype_models.tensors.arrays import Integers

# name: (what is counted, the attributes that make the key)
_SHARED_TEMPLATES = {
    "receiver type": ("word", "before_1 receiver_type"),
    "receiver and lead": ("word", "lead receiver"),
    "last on receiver": ("word", "before_1 receiver_type last_on_receiver"),
    "last member": ("word", "before_1 last_member"),
    "argument": ("word", "before_1 callee argument"),
    "argument and receiver": ("word", "lead callee argument receiver_type"),
    "typed 5-gram": ("word", "before_1 before_2 before_3 before_4"),
    "method name": ("word", "before_1 method receiver_type"),
    "superclass": ("word", "before_1 superclass receiver_type"),
    "category of argument": ("category", "before_1 callee argument"),
    "category of 4-gram": ("category", "before_1 before_2 before_3"),
    "category of 6-gram": ("category", "before_1 before_2 before_3 before_4 before_5"),
}
_FILE_TEMPLATES = {
    "this method": ("word", "method_id"),
    "this method and receiver": ("word", "method_id receiver"),
    "this statement": ("word", "statement_id"),
}
TEMPLATES = _SHARED_TEMPLATES | _FILE_TEMPLATES
SHARED = len(_SHARED_TEMPLATES)  # the first templates, which mean the same in every file
TARGET_OF = np.array([Use._fields.index(target) for target, _ in TEMPLATES.values()])
_IN_KEY = np.array([[name in key.split() for _, key in TEMPLATES.values()] for name in Use._fields])
_MULTIPLIERS = _IN_KEY * np.random.default_rng(0).integers(1 << 62, 1 << 63, _IN_KEY.shape)
_BITS = 32
_TARGET_MASK = (1 << _BITS) - 1
_SHARD_BITS = 8
_LOWEST_OF_SHARD = np.arange(-1 << _SHARD_BITS - 1, 1 << _SHARD_BITS - 1) << 64 - _SHARD_BITS
_MOST_TARGETS = 600  # a key with more says little, and would take long to read


def keys_and_targets(uses: NDArray[np.uint32]) -> tuple[Integers, Integers]:
    """From hashed uses: [uses, templates] keys, and [uses, 2] hashes of each word and its category."""
    attributes = uses.astype(np.int64, order="C")
    return (attributes @ _MULTIPLIERS >> _BITS).astype(np.int32), attributes[:, :2].copy()


class _Shard(NamedTuple):
    entries: Integers  # key and target, sorted
    files: Integers

    def plus(self, entries: Integers, files: Integers) -> "_Shard":
        rows = self.entries.searchsorted(entries)
        is_new = self.entries.searchsorted(entries, "right") == rows
        merged = np.insert(self.entries, rows[is_new], entries[is_new])
        counts = np.insert(self.files, rows[is_new], 0)
        counts[rows + is_new.cumsum() - is_new] += files
        return _Shard(merged, counts) if counts.all() else _Shard(merged[counts > 0], counts[counts > 0])


_EMPTY = _Shard(np.zeros(0, np.int64), np.zeros(0, np.int32))


@dataclass(frozen=True, eq=False)
class UsageCounts:
    """The number of files that have each target under each key. It depends only on the present files."""

    shards: tuple[_Shard, ...] = (_EMPTY,) * (1 << _SHARD_BITS)  # by the first bits of the key

    def updated(self, removed: Iterable[FileRecord], added: Iterable[FileRecord]) -> "UsageCounts":
        """Copies only the shards in which the removed and the added files differ."""
        gone, fewer = _count_entries(removed)
        entries, files = _count_entries(added)
        if len(gone):
            entries, numbers = np.unique(np.concatenate([gone, entries]), return_inverse=True)
            files = np.bincount(numbers, np.concatenate([-fewer, files])).astype(np.int64)
            entries, files = entries[files != 0], files[files != 0]
        edges = [*entries.searchsorted(_LOWEST_OF_SHARD).tolist(), len(entries)]
        return UsageCounts(
            tuple(
                shard.plus(entries[start:end], files[start:end]) if start < end else shard
                for shard, (start, end) in zip(self.shards, pairwise(edges), strict=True)
            )
        )

    def under(self, keys: Integers, own: Integers) -> tuple[Integers, Integers, Integers]:
        """The targets under these keys, the number of each one's key, and the files that have it.

        `own` is the `entries_of` one counted file, which is left out.
        """
        found = []
        for key in keys.tolist():
            entries, files = self.shards[(key >> _BITS - _SHARD_BITS) + len(self.shards) // 2]
            start, end = bisect_left(entries.data, key << _BITS), bisect_left(entries.data, key + 1 << _BITS)
            found.append((entries[start:end], files[start:end]) if end - start <= _MOST_TARGETS else _EMPTY)
        entries, files = map(np.concatenate, zip(*found, strict=True))
        if len(own):
            files -= own.take(own.searchsorted(entries), mode="clip") == entries
        return entries & _TARGET_MASK, np.arange(len(keys)).repeat([len(it) for it, _ in found]), files


def _count_entries(records: Iterable[FileRecord]) -> tuple[Integers, Integers]:
    entries = np.concatenate([np.zeros(0, np.int64), *map(entries_of, records)])
    return np.unique(entries, return_counts=True)


def entries_of(record: FileRecord) -> Integers:
    """Each key and target that a file has, sorted."""
    keys, targets = keys_and_targets(record.uses())
    entries = np.sort(keys[:, :SHARED].astype(np.int64) << _BITS | targets[:, TARGET_OF[:SHARED]], axis=None)
    distinct: Integers = entries[np.diff(entries, prepend=entries[:1] - 1) != 0]
    return distinct
