"""Which words fit what has been typed: by prefix, or else by camelCase humps."""

import math
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import compress, pairwise

import numpy as np

from foretype_models.tensors.arrays import Flags, Floats, Integers
from foretype_models.text.pieces import pieces_of

# Log-likelihoods that someone who wants a word types it this way.
EXACT, ANY_CASE, HUMPS, NO_MATCH = 0.0, -4.0, -6.0, -math.inf
_MOST_MATCHES = 128


def match_score(typed: str, word: str) -> float:
    if word.startswith(typed):
        return EXACT
    folded, lowered = typed.lower(), word.lower()
    if lowered.startswith(folded):
        return ANY_CASE
    may_spell = len(folded) > 1 and word[0].lower() == folded[0] and folded[-1] in lowered
    return HUMPS if may_spell and _spells(folded, pieces_of(word)) else NO_MATCH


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


@lru_cache(maxsize=1 << 14)
def word_hash(word: str) -> int:
    """32 bits that, unlike those of `hash`, are the same in every process."""
    return zlib.crc32(word.encode(errors="replace"), 1)


class WordList:
    """Sorted without regard to case, so that words with the same first letter lie together."""

    def __init__(self, words: Iterable[str]) -> None:
        self._hold(_in_order(words))

    def updated(self, is_kept: Flags, new: Iterable[str]) -> "tuple[WordList, list[str], Integers]":
        """The list with words dropped and added; the new ones in order; how many kept ones precede each."""
        kept = self.words if is_kept.all() else list(compress(self.words, is_kept.tolist()))
        new = _in_order(new)
        places = [bisect_left(kept, _order(it), key=_order) for it in new]
        words, updated = kept[: min(places, default=len(kept))], WordList(())
        for word, (start, end) in zip(new, pairwise([*places, len(kept)]), strict=True):
            words.append(word)
            words += kept[start:end]
        updated._hold(words)
        return updated, new, np.array(places, np.int64)

    def _hold(self, words: list[str]) -> None:
        self.words = words
        self._matches: dict[str, tuple[Integers, Floats]] = {}

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def best(self, scores: Floats, typed: str, count: int) -> list[str]:
        """The highest-scoring words that fit `typed`. Scores are logs, one for each word."""
        if not typed:
            return [self.words[number] for number in highest(scores, count).tolist()]
        numbers, match_scores = self.matching(typed)
        return [
            self.words[number] for number in numbers[highest(scores[numbers] + match_scores, count)].tolist()
        ]

    def matching(self, typed: str) -> tuple[Integers, Floats]:
        """The numbers of the words that fit, and their match scores."""
        found = self._matches.get(typed)
        if found is None:
            found = self._match(typed)
            if len(self._matches) >= _MOST_MATCHES:  # the initials are few, and dear
                self._matches = {key: it for key, it in self._matches.items() if len(key) == 1}
            self._matches[typed] = found
        return found

    def _match(self, typed: str) -> tuple[Integers, Floats]:
        words = self.words
        if len(typed) == 1:
            low, high = self._starting_with(typed.lower())
            is_exact = np.array([word[0] == typed for word in words[low:high]], bool)
            return np.arange(low, high), np.where(is_exact, EXACT, ANY_CASE).astype(np.float32)
        # What fits a word also fitted it a letter earlier.
        earlier = self._matches.get(typed[:-1]) if len(typed) > 2 else None
        pool = earlier[0].tolist() if earlier else self._may_fit(typed[:2].lower())
        match_scores = np.array([match_score(typed, words[number]) for number in pool], np.float32)
        fits = match_scores > NO_MATCH
        return np.array(pool, np.int64)[fits], match_scores[fits]

    def _may_fit(self, pair: str) -> list[int]:
        """A word that does not start with both letters needs a hump at the second."""
        (low, high), (first, end) = self._starting_with(pair[0]), self._starting_with(pair)
        letter, capital = pair[1], pair[1].upper()
        return [
            number
            for number, word in enumerate(self.words[low:high], low)
            if capital in word
            or first <= number < end
            or (letter in word.lower() and not (word.isalpha() and word.isascii()))
        ]

    def _starting_with(self, folded: str) -> tuple[int, int]:
        low = bisect_left(self.words, folded, key=str.lower)
        return low, bisect_left(self.words, folded + "\U0010ffff", low, key=str.lower)


def _order(word: str) -> tuple[str, str]:
    return word.lower(), word


def _in_order(words: Iterable[str]) -> list[str]:
    return sorted(sorted(words), key=str.lower)  # as by `_order`, but faster


def with_prefix(ordered: Sequence[str], prefix: str) -> Sequence[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "\U0010ffff")]


def highest(scores: Floats, count: int) -> Integers:
    """Indexes of the `count` highest finite scores, in no order."""
    top = (-scores).argpartition(count)[:count] if len(scores) > count else np.arange(len(scores))
    return top[np.isfinite(scores[top])]
