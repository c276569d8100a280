"""The NumPy array types in use, and two ways to replace a part of an array."""

from itertools import pairwise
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


def with_rows_replaced(array: NDArray[Any], dropped: Integers, places: Integers, new: Any) -> NDArray[Any]:
    """`np.insert(np.delete(array, dropped, 0), places, new, 0)` for ascending indexes, but much faster.

    It copies whole stretches. A stretch runs on where as many rows come as go.
    """
    kept_before = dropped - np.arange(len(dropped))
    firsts = np.unique(np.concatenate([[0], kept_before, places]))  # among the kept rows
    sources, targets = (firsts + it.searchsorted(firsts, "right") for it in (kept_before, places))
    starts = np.flatnonzero(np.diff(targets - sources, prepend=targets[0] - sources[0] - 1))
    result = np.empty((len(array) - len(dropped) + len(places), *array.shape[1:]), array.dtype)
    stretches = pairwise([*targets[starts].tolist(), len(result)])
    for source, (start, end) in zip(sources[starts].tolist(), stretches, strict=True):
        rows = array[source : source + end - start]
        result[start : start + len(rows)] = rows
    result[places + np.arange(len(places))] = new
    return result
