"""The NumPy array types in use, and the one edit that arrays of offsets need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]


def spliced(offsets: Integers, first: int, last: int, fresh: Integers, shift: int) -> Integers:
    """Replaces offsets[first:last] and shifts the rest: in place if it can, as while a word is typed."""
    offsets[last:] += shift
    if len(fresh) != last - first:
        return np.concatenate([offsets[:first], fresh, offsets[last:]])
    offsets[first:last] = fresh
    return offsets
