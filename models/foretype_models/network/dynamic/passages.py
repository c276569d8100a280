"""Finds the code that the dynamic copy has yet to learn. What it has learned is kept only as hashes.

A passage ends at `;`, `{` or `}`, so it is a finished statement or header.
"""

import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from foretype_models.tensors.arrays import Integers
from foretype_models.text.source_file import stem_of

MOST_TOKENS = 1_000_000  # of a larger project, only the files that come first are learned
_FILE_TOKENS = 12_000
_MOSTLY_NEW = 0.5  # a file with this share of new tokens is learned whole
_MIX = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]


class TokenizedFile(Protocol):
    @property
    def words(self) -> tuple[str, ...]:
        """Each distinct token once."""

    @property
    def numbers(self) -> Integers:
        """The file's tokens, as indexes into `words`."""


_File = TypeVar("_File", bound=TokenizedFile)


class Unlearned(NamedTuple):
    """The part of one file that is due for learning."""

    stem: str
    words: tuple[str, ...]
    numbers: Integers
    due: NDArray[np.bool_]  # for each token, as far as the last passage
    passages: Hashes

    @property
    def size(self) -> int:
        return int(self.due.sum())


def within_limit(files: Mapping[str, _File]) -> dict[str, _File]:
    """The first files, as many as are learned of one project."""
    room, kept = MOST_TOKENS, {}
    for key, file in files.items():
        if room <= 0:
            break
        room, kept[key] = room - min(len(file.numbers), _FILE_TOKENS), file
    return kept


def unlearned(files: Mapping[str, TokenizedFile], learned: Hashes) -> Iterator[Unlearned]:
    """The passages that are not among the sorted `learned`. Of a file saved again, that is what changed."""
    for key, file in files.items():
        hashes, sizes = passages_of(file)
        is_new = learned.searchsorted(hashes) == learned.searchsorted(hashes, "right")
        if is_new.any():
            due = np.repeat(is_new | (sizes[is_new].sum() >= _MOSTLY_NEW * sizes.sum()), sizes)
            yield Unlearned(stem_of(key), file.words, file.numbers, due, hashes[is_new])


def passages_of(file: TokenizedFile) -> tuple[Hashes, Integers]:
    """Each passage's hash and size. A hash covers the passage before it too, since order is learned."""
    numbers = file.numbers[:_FILE_TOKENS]
    ends = np.flatnonzero(np.array([word in (";", "{", "}") for word in file.words], bool)[numbers]) + 1
    sizes = np.diff(ends, prepend=0)
    words = np.array([zlib.crc32(word.encode(errors="replace")) for word in file.words], np.uint64)
    place = (np.arange(sizes.sum()) - np.repeat(ends - sizes, sizes)).astype(np.uint64)
    mixed = (words[numbers[: len(place)]] + (place << np.uint64(32))) * _MIX
    own = np.add.reduceat((mixed ^ (mixed >> np.uint64(29))) * _MIX, ends - sizes)
    own[1:] += own[:-1] * _MIX
    return own, sizes
