"""Finds every earlier occurrence of a context in a project's stream of tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from foretype_models.project.followers import match_depths
from foretype_models.project.id_stream import IdStream, Renumbering
from foretype_models.tensors.arrays import Floats, Integers, with_rows_replaced

_BITS = 21  # three ids fit one sort key
MOST_WORDS = (1 << _BITS) - 2
_SAMPLES = (1024, 1024, 2048)  # of matches that are one, two, and three or more tokens deep


@dataclass(frozen=True, eq=False)
class NgramIndex:
    """A row for each place after a token, sorted by the three tokens before it, then by file and offset.

    That order survives a renumbering, so an update only takes one file's rows out and puts others in.
    Each file ends with the id 0, which never matches.
    """

    stream: IdStream = field(default_factory=IdStream)
    _files: Integers = field(default_factory=lambda: np.zeros(0, np.uint8))
    _offsets: Integers = field(default_factory=lambda: np.zeros(0, np.int32))  # within the file

    def matches(self, context: Integers) -> tuple[Integers, Integers, Floats, Integers]:
        """For each match its follower, depth, weight and file. A context id of -1 is an unknown word.

        Very common contexts are sampled evenly and weighted up, so time does not grow with the project.
        """
        edges = self._edges(context)
        edges += edges[-1:] * (8 - len(edges)) if edges else [0] * 8
        rows, depths, weights = [], [], []
        for level, most in enumerate(_SAMPLES):
            low, high, inner_low, inner_high = edges[2 * level : 2 * level + 4]
            size = (high - low) - (inner_high - inner_low)
            stride = -(-size // most) or 1
            picked = np.arange(low, low + size, stride)
            picked[picked >= inner_low] += inner_high - inner_low
            rows.append(picked)
            weights.append(np.full(len(picked), float(stride)))
            depths.append(np.full(len(picked), level + 1))
        found = np.concatenate(rows)
        files = self._files.take(found).astype(np.intp)
        positions = self.stream.starts.take(files) + self._offsets.take(found)
        depths[-1] = match_depths(self.stream.ids, positions[len(found) - len(rows[-1]) :], context, 3)
        return self.stream.ids.take(positions), np.concatenate(depths), np.concatenate(weights), files

    def updated(self, change: Renumbering, added: Sequence[Integers]) -> "NgramIndex":
        """`added` holds the ids of each file that comes in, with the 0 at its end."""
        stream = self.stream.updated(change, added)
        file_type = np.min_scalar_type(len(stream.starts))
        gone = np.flatnonzero(change.new_files < 0).astype(self._files.dtype)
        files = self._files
        dropped = np.flatnonzero(np.isin(files, gone, kind="sort" if len(gone) < 10 else "table"))
        if ((change.new_files >= 0) & (change.new_files != np.arange(len(change.new_files)))).any():
            files = change.new_files.astype(file_type)[files]
        renumbered = NgramIndex(stream, files.astype(file_type, copy=False), self._offsets)
        return renumbered._with_rows_of(change.added.astype(file_type), dropped)

    def _edges(self, context: Integers) -> list[int]:
        """The start and the end of the rows that match the last token, the last two and the last three."""
        ids, starts = self.stream.ids.data, self.stream.starts.data  # their items are plain numbers
        files, offsets = self._files.data, self._offsets.data

        def token_before(row: int) -> int:
            return ids[starts[files[row]] + offsets[row] - back]

        edges, rows, low, high = [], range(len(files)), 0, len(files)
        for back, token in enumerate(context[:-4:-1].tolist(), 1):  # noqa: B007 - `token_before` reads it
            if token <= 0:
                break
            low = bisect_left(rows, token, low, high, key=token_before)
            high = bisect_right(rows, token, low, high, key=token_before)
            edges += [low, high]
        return edges

    def _with_rows_of(self, added: Integers, dropped: Integers) -> "NgramIndex":
        """With the rows of the `added` files, and without the `dropped` rows, which are no longer valid."""
        sizes = np.diff(self.stream.starts)[added] - 1
        files = np.repeat(added, sizes)
        offsets = np.concatenate([self._offsets[:0], *(np.arange(1, it + 1, dtype=np.int32) for it in sizes)])
        order = np.argsort(self._keys(files, offsets), kind="stable")
        files, offsets = files[order], offsets[order]
        if len(self._files) > len(dropped):
            places = self._rows_before(files, offsets, dropped)
            files = with_rows_replaced(self._files, dropped, places, files)
            offsets = with_rows_replaced(self._offsets, dropped, places, offsets)
        return NgramIndex(self.stream, files, offsets)

    def _rows_before(self, files: Integers, offsets: Integers, dropped: Integers) -> Integers:
        """How many kept rows sort before each place of a new file. A binary search for all at once."""
        keys, before = self._keys(files, offsets), np.zeros(len(files), np.int64)
        size, kept_before = len(self._files) - len(dropped), dropped - np.arange(len(dropped))
        for bit in reversed(range(size.bit_length())):
            tried = np.minimum(before + (1 << bit), size)
            rows = tried - 1 + kept_before.searchsorted(tried)
            their_files = self._files[rows]
            theirs = self._keys(their_files, self._offsets[rows])
            before = np.where((theirs < keys) | ((theirs == keys) & (their_files < files)), tried, before)
        return before

    def _keys(self, files: Integers, offsets: Integers) -> Integers:
        """The three ids before each place as one number. They are 0 before the start of its file."""
        positions, keys = self.stream.starts.astype(np.int32)[files] + offsets, np.zeros(len(files), np.int64)
        for back in (1, 2, 3):
            keys <<= _BITS
            keys |= self.stream.ids[positions - back] * (offsets >= back)
        return keys
