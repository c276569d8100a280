"""Gives any name a probability by its spelling, so that an open vocabulary has a perplexity."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

_EDGE = 256  # stands before a name, and ends it
_PRIOR_COUNT = 4.0


class SpellingModel:
    """A bigram model of the bytes of names. Its probabilities sum to one over all strings of bytes."""

    def __init__(self, names: Iterable[str]) -> None:
        counts = np.zeros((_EDGE + 1, _EDGE + 1))
        for name in names:
            np.add.at(counts, _pairs(name), 1)
        alone = (counts.sum(0) + 1) / (counts.sum() + _EDGE + 1)
        logs = np.log((counts + _PRIOR_COUNT * alone) / (counts.sum(1, keepdims=True) + _PRIOR_COUNT))
        self.log_probability = lru_cache(maxsize=1 << 16)(lambda name: float(logs[_pairs(name)].sum()))

    def blend(self, probability: float, share: float, name: str) -> float:
        """The logarithm of `probability` plus `share` of the name's own. A long name would underflow."""
        spelt = math.log(share) + self.log_probability(name)
        return float(np.logaddexp(math.log(probability), spelt)) if probability > 0 else spelt


def _pairs(name: str) -> tuple[list[int], list[int]]:
    codes = [_EDGE, *name.encode(errors="surrogatepass"), _EDGE]
    return codes[:-1], codes[1:]
