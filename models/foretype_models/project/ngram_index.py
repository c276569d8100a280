"""Finds every earlier occurrence of a context in a project's stream of tokens."""

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.project.followers import match_depths
from foretype_models.tensors.arrays import Floats, Integers

_BITS = 21  # three ids fit one sort key
_MOST_WORDS = (1 << _BITS) - 2
_SAMPLES = (1024, 1024, 2048)  # of matches that are one, two, and three or more tokens deep
_PADDING = 3


class NgramIndex:
    """Positions sorted by the three tokens before them. Id 0 separates files and never matches."""

    def __init__(self, stream: Integers, owners: Integers) -> None:
        if stream.max(initial=0) > _MOST_WORDS:
            raise ForetypeError(f"a project can have at most {_MOST_WORDS:,} distinct names")
        self.stream = np.concatenate([np.zeros(_PADDING, np.int32), stream])
        keys = self.stream[2:-1].astype(np.int64)
        for older in (self.stream[1:-2], self.stream[:-3]):
            keys <<= _BITS
            keys |= older
        self._positions = np.argsort(keys).astype(np.int32)
        keys.sort()
        # Most contexts repeat, so each key is kept once, with the first of its rows.
        is_first = np.concatenate([[True], keys[1:] != keys[:-1], [True]])
        self._keys = keys[is_first[:-1]]
        del keys
        self._first_rows = np.flatnonzero(is_first).astype(np.int32)
        self._owners = owners[self._positions]
        self._positions += _PADDING

    def matches(self, context: Integers) -> tuple[Integers, Integers, Floats, Integers]:
        """For each match its follower, depth, weight and file. A context id of -1 is an unknown word.

        Very common contexts are sampled evenly and weighted up, so time does not grow with the project.
        """
        bounds, key = [], 0
        for depth, token in enumerate(context[:-4:-1].tolist(), 1):
            if token <= 0:
                break
            shift = _BITS * (3 - depth)
            key |= token << shift
            bounds += [key, key + (1 << shift)]
        edges = self._first_rows[self._keys.searchsorted(bounds)].tolist()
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
        depths[-1] = match_depths(self.stream, self._positions[rows[-1]], context, 3)
        found = np.concatenate(rows)
        followers = self.stream[self._positions[found]]
        return followers, np.concatenate(depths), np.concatenate(weights), self._owners[found]
