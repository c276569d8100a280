"""The word ids of all of a project's files in one array, which is updated file by file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from foretype_models.tensors.arrays import Integers


@dataclass(frozen=True)
class Renumbering:
    """What an update does to the numbers of words and files. Those that stay keep their order."""

    new_ids: Integers  # by old id
    new_files: Integers  # by old number; -1 for a file that is removed or replaced
    added: Integers  # the new numbers of the files that come in, ascending


@dataclass(frozen=True, eq=False)
class IdStream:
    """It starts with a 0, which belongs to no file."""

    ids: Integers = field(default_factory=lambda: np.zeros(1, np.int32))
    starts: Integers = field(default_factory=lambda: np.ones(1, np.int64))  # of each file, and then the end

    def of_file(self, number: int) -> Integers:
        return self.ids[self.starts[number] : self.starts[number + 1]]

    def updated(self, change: Renumbering, added: Sequence[Integers]) -> "IdStream":
        """`added` holds the new ids of each file that comes in."""
        kept = np.flatnonzero(change.new_files >= 0)
        moved_to = change.new_files[kept]
        sizes = np.zeros(len(kept) + len(added), np.int64)
        sizes[moved_to], sizes[change.added] = np.diff(self.starts)[kept], [len(it) for it in added]
        starts = np.concatenate([[1], 1 + sizes.cumsum()])
        ids = np.zeros(starts[-1], np.int32)
        for start, part in zip(starts[change.added].tolist(), added, strict=True):
            ids[start : start + len(part)] = part
        # Files that remain neighbours are copied in one piece.
        gaps = np.flatnonzero((np.diff(kept) > 1) | (np.diff(moved_to) > 1)) + 1
        for run in filter(len, np.split(kept, gaps)):
            part = self.ids[self.starts[run[0]] : self.starts[run[-1] + 1]]
            _translate(part, change.new_ids, ids[starts[change.new_files[run[0]]] :])
        return IdStream(ids, starts)


def _translate(ids: Integers, new_ids: Integers, out: Integers, block: int = 1 << 15) -> None:
    """In blocks that fit the cache, since `take` first widens its indexes."""
    for start in range(0, len(ids), block):
        part = ids[start : start + block]
        new_ids.take(part, out=out[start : start + len(part)], mode="clip")
