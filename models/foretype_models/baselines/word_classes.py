"""White's output: first a class, then a word of that class, each with hashed direct connections.

A direct connection adds a weight to a logit when the latest tokens are a certain n-gram, which makes the
connections a maximum entropy model. An n-gram is hashed to a row of weights, and collisions are left alone.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from foretype_models.baselines.descent import Gradient, Gradients, Parameters, by_row
from foretype_models.baselines.outputs import Output, softmax
from foretype_models.tensors.arrays import Floats, Integers

_PRIME, _MULTIPLIER, _CLASS_STRIDE = 2_147_483_647, 1_597_334_677, 1_000_003


def class_bounds(counts: Integers, classes: int) -> list[int]:
    """Cuts the vocabulary into runs that hold equal shares of the square roots of the counts."""
    roots = np.sqrt(counts + 1.0)
    bounds = [0]
    totals = roots.cumsum()
    for left in range(min(classes, len(counts)), 1, -1):
        done = totals[bounds[-1]] - roots[bounds[-1]]
        end = int(totals.searchsorted(done + (totals[-1] - done) / left))
        bounds.append(min(max(end, bounds[-1] + 1), len(counts) - left + 1))
    return [*bounds, len(counts)]


class WordClasses(Output):
    def __init__(self, weights: Parameters, bounds: Sequence[int]) -> None:
        self._weights, self._bounds = weights, np.array(bounds)
        self._sizes = np.diff(self._bounds)
        self._members = [slice(start, end) for start, end in pairwise(bounds)]
        self._class_of = np.repeat(np.arange(len(self._sizes)), self._sizes)
        self._is_absent = np.arange(self._sizes.max()) >= self._sizes[:, None]  # [classes, largest class]

    def distributions(self, hidden: Floats, before: Integers) -> Floats:
        weights, hashes, starts = self._weights, _hashes(before), self._bounds[:-1]
        logits = hidden @ weights["words"].T
        logits += weights["word_bias"]
        if hashes.size:
            rows = self._word_rows(hashes[..., None], np.arange(len(starts)))  # [reach, tokens, classes]
            present = np.flatnonzero(~self._is_absent)
            for token, row in enumerate(logits):
                row += weights["direct_words"][rows[:, token]].sum(0).take(present)
        logits -= np.maximum.reduceat(logits, starts, 1).repeat(self._sizes, 1)
        np.exp(np.maximum(logits, -30, out=logits), out=logits)
        shares = self._classes(hidden, hashes) / np.add.reduceat(logits, starts, 1)
        logits *= shares.repeat(self._sizes, 1)
        return logits

    def probabilities(self, hidden: Floats, before: Integers, targets: Integers) -> Floats:
        hashes, classes, each = _hashes(before), self._class_of[targets], np.arange(len(targets))
        chances: Floats = self._classes(hidden, hashes)[each, classes]
        shared = self._shared(classes)
        within = self._within(hidden[shared], hashes[:, shared], classes[shared])
        chances[shared] *= within[each[: len(shared)], (targets - self._bounds[classes])[shared]]
        return chances

    def backward(self, hidden: Floats, before: Integers, targets: Integers) -> tuple[Floats, Gradients]:
        weights, hashes, each = self._weights, _hashes(before), np.arange(len(targets))
        classes = self._class_of[targets]
        outer = self._classes(hidden, hashes)
        outer[each, classes] -= 1
        errors = outer @ weights["classes"]
        gradients = {"classes": Gradient(outer.T @ hidden), "class_bias": Gradient(outer.sum(0))}
        if hashes.size:
            rows = hashes % len(weights["direct_classes"])
            gradients["direct_classes"] = by_row(rows, np.broadcast_to(outer, (len(rows), *outer.shape)))
        shared = self._shared(classes)
        if not len(shared):
            return errors, gradients
        hidden, hashes, classes = hidden[shared], hashes[:, shared], classes[shared]
        inner = self._within(hidden, hashes, classes)
        inner[each[: len(shared)], targets[shared] - self._bounds[classes]] -= 1
        found, firsts = np.unique(classes, return_index=True)
        used = np.flatnonzero(np.isin(self._class_of, found))
        pulls, passed, done = np.empty((len(used), hidden.shape[1]), hidden.dtype), np.empty_like(hidden), 0
        for tokens, words in self._groups(classes):
            own = inner[tokens, : len(words)]
            own.dot(words, passed[tokens])
            own.T.dot(hidden[tokens], pulls[done : done + len(words)])
            done += len(words)
        errors[shared] += passed
        gradients["words"] = Gradient(pulls, used)
        gradients["word_bias"] = Gradient(np.add.reduceat(inner, firsts)[~self._is_absent[found]], used)
        if hashes.size:
            rows = self._word_rows(hashes, classes)
            gradients["direct_words"] = by_row(rows, np.broadcast_to(inner, (len(rows), *inner.shape)))
        return errors, gradients

    def _classes(self, hidden: Floats, hashes: Integers) -> Floats:
        weights = self._weights
        logits = hidden @ weights["classes"].T
        logits += weights["class_bias"]
        for own in hashes:
            logits += weights["direct_classes"][own % len(weights["direct_classes"])]
        return softmax(logits)

    def _shared(self, classes: Integers) -> Integers:
        """The tokens whose class has several words, in order of class. A word alone in one is certain."""
        order = classes.argsort(kind="stable")
        return order[self._sizes[classes[order]] > 1]

    def _within(self, hidden: Floats, hashes: Integers, classes: Integers) -> Floats:
        """[tokens, largest class]: the chances of the words in each token's class. `classes` is sorted."""
        weights = self._weights
        logits = np.full((len(classes), self._is_absent.shape[1]), -1e4, hidden.dtype)
        for tokens, words in self._groups(classes):
            logits[tokens, : len(words)] = hidden[tokens].dot(words.T)
        places = self._bounds[classes, None] + np.arange(logits.shape[1])
        logits += weights["word_bias"].take(places, mode="clip")
        for own in hashes:
            logits += weights["direct_words"][self._word_rows(own, classes)]
        return softmax(logits)

    def _groups(self, classes: Integers) -> Iterator[tuple[slice, Floats]]:
        """Each class's tokens, and the vectors of its words."""
        found, firsts = np.unique(classes, return_index=True)
        words = self._weights["words"]
        for number, span in zip(found.tolist(), pairwise([*firsts.tolist(), len(classes)]), strict=True):
            yield slice(*span), words[self._members[number]]

    def _word_rows(self, hashes: Integers, classes: Integers) -> Integers:
        return (hashes + classes * _CLASS_STRIDE) % len(self._weights["direct_words"])


def _hashes(before: Integers) -> Integers:
    """[reach, tokens]: of the last token, of the last two, and so on. Stored weights depend on it."""
    hashes = np.empty(before.shape[::-1], np.int64)
    running = np.ones(len(before), np.int64)
    for length, words in enumerate(before.T[::-1]):
        hashes[length] = running = (running + words + 1) * _MULTIPLIER % _PRIME
    return hashes
