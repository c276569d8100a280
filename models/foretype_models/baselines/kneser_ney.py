"""Modified Kneser-Ney n-grams (Chen and Goodman 1998) as sorted arrays, with no cut-offs.

A gram's key is its context's row in the order below, times the number of symbols, plus its last word. So the
grams of one context lie together, and a whole text is looked up with one search for each order.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.baselines.language_model import (
    END_ID,
    AdaptiveModel,
    ClosedVocabulary,
    LanguageModel,
    Preprocessing,
)
from foretype_models.baselines.learned_counts import LearnedCounts
from foretype_models.tensors.arrays import Floats, Integers

_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])  # for counts too few or too even to estimate them from
History = tuple[int, ...]


@dataclass(frozen=True)
class NgramTable:
    """The n-grams of one order."""

    keys: Integers  # sorted
    chances: Floats  # of each gram's last word after the rest
    backoffs: Floats  # for each gram of the order below, as a context: what scales words not seen after it


class KneserNey(LanguageModel):
    def __init__(self, vocabulary: ClosedVocabulary, preprocessing: Preprocessing, orders: list[NgramTable]):
        self.vocabulary, self.preprocessing, self.orders = vocabulary, preprocessing, orders
        self._opening = len(vocabulary)  # the symbol before a sentence, which is never predicted

    def start(self) -> History:
        return (self._opening,)

    def read(self, state: History, tokens: Sequence[str]) -> History:
        return self._last(_opened(state, self.vocabulary.ids(tokens[-len(self.orders) :]), self._opening))

    def distribution(self, state: History) -> Floats:
        row: Floats = self._after(np.array(state), np.array([len(state) - 1]))[0]
        return row

    def distributions(self, state: History, tokens: Sequence[str]) -> tuple[Floats, History]:
        text = _opened(state, self.vocabulary.ids(tokens), self._opening)
        return self._after(text, self._targets(state, text) - 1), self._last(text)

    def probabilities(self, state: History, tokens: Sequence[str]) -> tuple[Floats, History]:
        text = _opened(state, self.vocabulary.ids(tokens), self._opening)
        targets, rows = self._targets(state, text), self._rows(text)
        chances = self.orders[0].chances[text[targets]].astype(np.float64)
        for order, below, here in zip(self.orders[1:], rows, rows[1:], strict=False):
            contexts, grams = below[targets - 1], here[targets]
            chances[contexts >= 0] *= order.backoffs[contexts[contexts >= 0]]
            chances[grams >= 0] = order.chances[grams[grams >= 0]]
        return chances, self._last(text)

    def adaptable(self) -> AdaptiveModel:
        return LearnedCounts(self, len(self.orders))

    def _last(self, text: Integers) -> History:
        return tuple(text[1 - len(self.orders) :].tolist())

    def _targets(self, state: History, text: Integers) -> Integers:
        return np.flatnonzero(text[len(state) :] != self._opening) + len(state)

    def _rows(self, text: Integers) -> list[Integers]:
        """For each order, the row of the gram that ends at each position; -1 if there is none."""
        rows = [text]
        for order in self.orders[1:]:
            places, keys = _keys(rows[-1], text, self._opening)
            found = order.keys.searchsorted(keys)
            known = found < len(order.keys)
            known[known] = order.keys[found[known]] == keys[known]
            rows.append(np.full(len(text), -1))
            rows[-1][places[known]] = found[known]
        return rows

    def _after(self, text: Integers, positions: Integers) -> Floats:
        symbols = self._opening + 1
        result = np.empty((len(positions), self._opening), np.float32)
        scale = np.ones(len(positions), np.float32)
        seen = []
        for order, below in reversed(list(zip(self.orders[1:], self._rows(text), strict=False))):
            rows = np.flatnonzero(below[positions] >= 0)
            contexts = below[positions[rows]]
            first, last = order.keys.searchsorted([contexts * symbols, (contexts + 1) * symbols])
            sizes = last - first
            grams = np.repeat(last - sizes.cumsum(), sizes) + np.arange(sizes.sum())
            owners = np.repeat(rows, sizes)
            seen.append((owners, order.keys[grams] % symbols, order.chances[grams] * scale[owners]))
            scale[rows] *= order.backoffs[contexts]
        np.multiply(scale[:, None], self.orders[0].chances[:-1], out=result)
        for owners, words, chances in reversed(seen):
            result[owners, words] = chances
        return result


def estimate(ids: Integers, words: int, highest: int, interpolated: bool) -> list[NgramTable]:
    """The tables for a stream of ids below `words`, in which `END_ID` ends each sentence."""
    symbols, text = words + 1, _opened((words,), ids, words)[:-1]
    keys, counts, suffixes = _count(text, words, highest)
    orders: list[NgramTable] = []
    lower = np.full(1, 1 / words)  # below the unigrams lies the uniform distribution
    for own, count, suffix in zip(keys, counts, suffixes, strict=True):
        contexts, size = own // symbols, len(lower)
        discounts = _discounts(count)[np.minimum(count, 3)]
        totals = np.bincount(contexts, count, size)
        spare = np.divide(np.bincount(contexts, discounts, size), totals, np.ones(size), where=totals > 0)
        chances = (count - discounts) / totals[contexts]
        if interpolated or not orders:
            chances += spare[contexts] * lower[suffix]
        else:
            unseen = 1 - np.bincount(contexts, lower[suffix], size)
            is_full = unseen < 1e-9  # every word follows, so they share what was taken from them
            chances += (spare * is_full)[contexts] * lower[suffix]
            spare /= np.where(is_full, 1, unseen)
        orders.append(NgramTable(own, chances.astype(np.float32), spare.astype(np.float32)))
        lower = chances
    return orders


def _count(text: Integers, words: int, highest: int) -> tuple[list[Integers], list[Integers], list[Integers]]:
    """For each order: the keys, Kneser and Ney's counts, and each gram's row without its first word."""
    keys: list[Integers] = [np.arange(words + 1)]
    counts: list[Integers] = [np.zeros(words + 1, np.int64)]
    suffixes: list[Integers] = [np.zeros(words + 1, np.int64)]
    rows = text
    for _ in range(1, highest):
        places, found = _keys(rows, text, words)
        distinct, inverse, count = np.unique(found, return_inverse=True, return_counts=True)
        suffix = np.empty(len(distinct), np.int64)
        suffix[inverse] = rows[places]
        # A lower order counts the words seen before a gram. None comes before the opening of a sentence.
        preceded = np.bincount(suffix, minlength=len(keys[-1]))
        counts[-1] = np.where(preceded > 0, preceded, counts[-1])
        keys.append(distinct)
        counts.append(count)
        suffixes.append(suffix)
        rows = np.full(len(text), -1)
        rows[places] = inverse
    return keys, counts, suffixes


def _discounts(counts: Integers) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    tally = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not tally.all():
        return _FALLBACK_DISCOUNTS
    sizes = np.arange(1, 4)
    discounts = sizes - (sizes + 1) * tally[0] / (tally[0] + 2 * tally[1]) * tally[1:] / tally[:3]
    return np.concatenate([[0], discounts]) if (discounts > 0).all() else _FALLBACK_DISCOUNTS


def _opened(history: History, ids: Integers, opening: int) -> Integers:
    opened = np.insert(ids.astype(np.int64), np.flatnonzero(ids == END_ID) + 1, opening)
    return np.concatenate([np.array(history, np.int64), opened])


def _keys(below: Integers, text: Integers, opening: int) -> tuple[Integers, Integers]:
    places = np.flatnonzero((below[:-1] >= 0) & (text[1:] != opening)) + 1
    return places, below[places - 1] * (opening + 1) + text[places]
