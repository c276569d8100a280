"""Measures how much a word looks like groups of names, by the pieces that they share."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from foretype_models.tensors.arrays import Floats
from foretype_models.text.name_forms import split_accessor
from foretype_models.text.pieces import SHAPES, pieces_of, shape_of

_WIDTH, _BUCKETS = 5, 2039


def resemblance_feature_names(groups: Sequence[str]) -> list[str]:
    """Names for the columns of `NearbyNames.describe`."""
    of_groups = (f"{it} {group}" for it in ("pieces in", "last piece in", "same as") for group in groups)
    return [*of_groups, *(f"shape {shape}" for shape in SHAPES), "pieces", "letters"]


class NearbyNames:
    """Groups of names that the next one may resemble."""

    def __init__(self, groups: Sequence[Sequence[str]]) -> None:
        self._has_piece, self._has_core = np.zeros((2, _BUCKETS + 1, len(groups)), np.uint8)
        cells = [(*_profile(name), group) for group, names in enumerate(groups) for name in names if name]
        if cells:
            profiles = np.array(cells)
            self._has_piece[profiles[:, :_WIDTH], profiles[:, -1:]] = 1
            self._has_piece[_BUCKETS] = 0
            self._has_core[profiles[:, _WIDTH], profiles[:, -1]] = 1

    def describe(self, words: list[str]) -> Floats:
        """[words, features]: for each group of names, the share of a word's pieces found in it, whether its
        last piece is, and whether it equals one of them but for case and a leading `get`; then its shape."""
        profiles = np.array([_profile(word) for word in words])
        core, shape, pieces, letters = profiles[:, _WIDTH:].T
        found = self._has_piece[profiles[:, :_WIDTH]]  # [words, _WIDTH, groups]
        sizes = np.array([pieces / 4, np.log(letters) / 3]).T
        shares = found.sum(1) / pieces[:, None]
        return np.concatenate([shares, found[:, 0], self._has_core[core], _ONE_SHAPE[shape], sizes], 1)


@lru_cache(maxsize=1 << 13)
def _profile(word: str) -> tuple[int, ...]:
    """Hashes of the last pieces, the very last first; of the whole; then shape, pieces and letters."""
    pieces = pieces_of(word)
    core = split_accessor(word)[1]
    hashed = [_bucket(piece) for piece in pieces[::-1][:_WIDTH]]
    padding = [_BUCKETS] * (_WIDTH - len(hashed))
    return (*hashed, *padding, _bucket("".join(core)), shape_of(word), len(hashed), len(word))


def _bucket(piece: str) -> int:
    return zlib.crc32(piece.removesuffix("s").encode(errors="replace")) % _BUCKETS


_ONE_SHAPE = np.eye(len(SHAPES), dtype=np.float32)
