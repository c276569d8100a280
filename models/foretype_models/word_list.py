"""Which words fit what has been typed: by prefix, or else by camelCase humps."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nsmallest

import numpy as np

from foretype_models.arrays import Floats, Integers
from foretype_models.pieces import pieces_of

# Log-likelihoods that someone who wants a word types it this way.
EXACT, ANY_CASE, HUMPS, NO_MATCH = 0.0, -4.0, -6.0, -math.inf


def affinity(typed: str, word: str) -> float:
    if word.startswith(typed):
        return EXACT
    folded = typed.lower()
    if word.lower().startswith(folded):
        return ANY_CASE
    return HUMPS if word[0].lower() == folded[0] and _spells(folded, pieces_of(word)) else NO_MATCH


def _spells(typed: str, pieces: tuple[str, ...]) -> bool:
    """Whether `typed` is a start of the first piece, then starts of later ones: `gun` for getUserName."""
    reached = {0}
    for number, piece in enumerate(pieces):
        further = set()
        for done in reached:
            for letter in piece:
                if typed[done] != letter:
                    break
                done += 1
                if done == len(typed):
                    return True
                further.add(done)
        reached = reached | further if number else further
        if not reached:
            break
    return False


class WordList:
    """Sorted without regard to case, so that words with the same first letter lie together."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(sorted(words), key=str.lower)
        self.index = {word: number for number, word in enumerate(self.words)}
        self.matching = lru_cache(maxsize=64)(self._matching)

    def best(self, scores: Floats, typed: str, count: int) -> list[str]:
        """The highest-scoring words that fit `typed`. Scores are logs, one for each word."""
        if not typed:
            return [self.words[number] for number in highest(scores, count).tolist()]
        numbers, affinities = self.matching(typed)
        return [
            self.words[number] for number in numbers[highest(scores[numbers] + affinities, count)].tolist()
        ]

    def _matching(self, typed: str) -> tuple[Integers, Floats]:
        if len(typed) > 1:
            pool = self.matching(typed[0])[0].tolist()
        else:
            initial = typed.lower()
            bounds = (initial, initial + "\U0010ffff")
            pool = range(*(bisect_left(self.words, bound, key=str.lower) for bound in bounds))
        affinities = np.array([affinity(typed, self.words[number]) for number in pool], np.float32)
        fits = affinities > NO_MATCH
        return np.array(pool, np.int64)[fits], affinities[fits]


def shortest_with_prefix(ordered: Sequence[str], prefix: str, count: int) -> list[str]:
    fitting = ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "\U0010ffff")]
    return nsmallest(count, fitting, key=len)


def highest(scores: Floats, count: int) -> Integers:
    """Indexes of the `count` highest finite scores, in no order."""
    top = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return top[np.isfinite(scores[top])]
