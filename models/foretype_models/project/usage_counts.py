"""Counts which words come in which surroundings, such as after a receiver's type or in a call's argument.

A template names some attributes of a `Use`. Their values are hashed into a key, and what is counted under
the key is the word or its category.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from foretype_models.java.syntax.usage import Use
from foretype_models.project.record import FileRecord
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
_MOST_TARGETS = 600  # a key with more says little, and would take long to read


def keys_and_targets(uses: NDArray[np.uint32]) -> tuple[Integers, Integers]:
    """From hashed uses: [uses, templates] keys, and [uses, 2] hashes of each word and its category."""
    attributes = uses.astype(np.int64, order="C")
    return (attributes @ _MULTIPLIERS >> _BITS).astype(np.int32), attributes[:, :2].copy()


@dataclass(frozen=True, eq=False)
class UsageCounts:
    """The number of files that have each target under each key. It depends only on the present files."""

    entries: Integers = field(default_factory=lambda: np.zeros(0, np.int64))  # key and target, sorted
    files: Integers = field(default_factory=lambda: np.zeros(0, np.int32))

    def updated(self, removed: Iterable[FileRecord], added: Iterable[FileRecord]) -> "UsageCounts":
        """Reads only the files that changed."""
        gone, fewer = _count_entries(removed)
        new, more = _count_entries(added)
        files = self.files.copy()
        files[self.entries.searchsorted(gone)] -= fewer
        rows = self.entries.searchsorted(new)
        is_known = self.entries.searchsorted(new, "right") > rows
        files[rows[is_known]] += more[is_known]
        entries = np.insert(self.entries, rows[~is_known], new[~is_known])
        files = np.insert(files, rows[~is_known], more[~is_known])
        return UsageCounts(entries[files > 0], files[files > 0])

    def rows_under(self, keys: Integers) -> tuple[Integers, Integers]:
        """The rows of the entries under these keys, and for each row the number of its key."""
        lowest = keys.astype(np.int64) << _BITS
        starts = self.entries.searchsorted(lowest)
        sizes = self.entries.searchsorted(lowest + _TARGET_MASK) - starts
        sizes *= sizes <= _MOST_TARGETS
        numbers = np.arange(len(keys)).repeat(sizes)
        return np.arange(len(numbers)) + (starts + sizes - sizes.cumsum())[numbers], numbers

    def targets(self, rows: Integers) -> Integers:
        return self.entries[rows] & _TARGET_MASK

    def rows_of(self, record: FileRecord) -> Integers:
        """The rows that one of the counted files adds to."""
        return self.entries.searchsorted(_entries_of(record))


def _count_entries(records: Iterable[FileRecord]) -> tuple[Integers, Integers]:
    entries = np.concatenate([np.zeros(0, np.int64), *map(_entries_of, records)])
    return np.unique(entries, return_counts=True)


def _entries_of(record: FileRecord) -> Integers:
    keys, targets = keys_and_targets(record.uses())
    entries = np.sort(keys[:, :SHARED].astype(np.int64) << _BITS | targets[:, TARGET_OF[:SHARED]], axis=None)
    distinct: Integers = entries[np.diff(entries, prepend=entries[:1] - 1) != 0]
    return distinct
