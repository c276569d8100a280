"""Counts which tokens stand between the same neighbours elsewhere in finished code."""

from collections.abc import Iterable, Mapping

import numpy as np

from foretype_models.tensors.arrays import Integers

FRAMES = ((0, 0), (1, 1), (2, 1), (1, 3), (4, 1), (3, 3), (6, 0), (0, 5))  # tokens on the left and right
ANYWHERE, ADJACENT, RECEIVER = range(3)  # rows of FRAMES
_TELLING = slice(2, 6)  # frames narrow enough to list what fills them
_MARGIN = 6
_ID_BITS = 24  # a key is a frame's hash above a token's id
_MIX = np.int64(0x2545F4914F6CDD1D)
_SELDOM_WRONG = frozenset("(){}[];,.@=")
_MOST_LISTED = 200


class _Table:
    def __init__(self, keys: Iterable[Integers]) -> None:
        last = np.array([np.iinfo(np.int64).max])  # so that every search ends on a row
        self._keys, self._counts = np.unique(np.concatenate([*keys, last]), return_counts=True)

    def count(self, keys: Integers) -> Integers:
        rows = self._keys.searchsorted(keys)
        counts: Integers = self._counts[rows] * (self._keys[rows] == keys)
        return counts

    def fillers(self, frames: Integers) -> set[int]:
        bounds = self._keys.searchsorted([frames, frames | ((1 << _ID_BITS) - 1)]).T.tolist()
        keys = [self._keys[low:high] for low, high in bounds if high - low <= _MOST_LISTED]
        return {key & ((1 << _ID_BITS) - 1) for run in keys for key in run.tolist()}


class ProjectCloze:
    """A project's counts, from each file's tokens by its key."""

    def __init__(self, files: Mapping[str, list[str]]) -> None:
        self.files = files
        self.words: list[str] = [""]
        self._ids: dict[str, int] = {}
        self.table = _Table(map(self.keys_of, files.values()))

    def ids(self, tokens: list[str]) -> Integers:
        for token in dict.fromkeys(tokens):
            if token not in self._ids:
                self._ids[token] = len(self.words)
                self.words.append(token)
        return np.array([self._ids[token] for token in tokens], np.int64)

    def frames_of(self, tokens: list[str]) -> Integers:
        """[tokens, FRAMES] hashes, with room left for an id."""
        padded = np.pad(self.ids(tokens), _MARGIN)
        hashes = np.tile(np.arange(1, len(FRAMES) + 1)[:, None] * _MIX, len(tokens))
        for row, (left, right) in zip(hashes, FRAMES, strict=True):
            for step in (*range(-left, 0), *range(1, right + 1)):
                row ^= padded[_MARGIN + step :][: len(tokens)] + (row >> 29)
                row *= _MIX
        return (hashes.T >> _ID_BITS) << _ID_BITS

    def keys_of(self, tokens: list[str]) -> Integers:
        counted = np.array([token not in _SELDOM_WRONG for token in tokens], bool)
        keys: Integers = (self.frames_of(tokens) | self.ids(tokens)[:, None])[counted]
        return keys.ravel()


class FileCloze:
    """The counts for one file. They leave out the token itself and the file's saved version."""

    def __init__(self, project: ProjectCloze, key: str, tokens: list[str]) -> None:
        self._project, self._tokens = project, tokens
        self._frames = project.frames_of(tokens)
        self._own = _Table([project.keys_of(tokens)])
        self._saved = _Table([project.keys_of(project.files.get(key, []))])

    def counts(self, at: int, words: list[str]) -> Integers:
        """[words, 2, FRAMES]: in the other files, and in the rest of this one."""
        keys = self._frames[at] | self._project.ids(words)[:, None]
        itself = np.array([[word == self._tokens[at]] for word in words])
        others = self._project.table.count(keys) - self._saved.count(keys)
        return np.stack([others, self._own.count(keys) - itself], 1)

    def fillers(self, at: int) -> list[str]:
        frames = self._frames[at, _TELLING]
        ids = self._project.table.fillers(frames) | self._own.fillers(frames)
        return sorted(self._project.words[number] for number in ids)
