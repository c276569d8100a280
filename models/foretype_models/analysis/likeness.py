"""How alike two methods, or two names, are. Every measure is a cosine."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import KEYWORDS

_RIDGE = 0.1  # of the mean variance, added to each so that faint directions are not blown up
_PRIOR_VECTORS = 10  # zeros that join the mean, so that the copies in a tiny project stay alike


class Whitening:
    """Mean states differ mostly along a few directions, which drown the rest unless they are scaled down."""

    def __init__(self, vectors: Floats) -> None:
        self._mean = vectors.sum(0) / (len(vectors) + _PRIOR_VECTORS)
        centred = (vectors - self._mean).astype(np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(vectors))
        scales = 1 / np.sqrt(variances + _RIDGE * variances.mean() + 1e-12)
        self._matrix = ((axes * scales) @ axes.T).astype(np.float32)

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self._mean) @ self._matrix)


class Overlap:
    """Shared tokens, the rare ones counting for more (tf-idf)."""

    def __init__(self, sequences: Sequence[Sequence[Hashable]]) -> None:
        bags = [Counter(tokens) for tokens in sequences]
        holders = Counter(token for bag in bags for token in bag)
        self._ids = {token: number for number, token in enumerate(holders)}
        self._rarity = np.log((len(bags) + 1) / np.array([*holders.values(), 1]))  # the last is for strangers
        self._owners = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        self._tokens = np.array([self._ids[token] for bag in bags for token in bag])
        counts = np.array([count for bag in bags for count in bag.values()])
        weights = (1 + np.log(counts)) * self._rarity[self._tokens]
        self._weights = weights / (np.sqrt(np.bincount(self._owners, weights**2))[self._owners] + 1e-12)

    def __call__(self, tokens: Sequence[Hashable]) -> Floats:
        bag, asked = Counter(tokens), np.zeros(len(self._rarity))
        asked[[self._ids.get(token, -1) for token in bag]] = self._weigh(bag)
        return np.bincount(self._owners, self._weights * asked[self._tokens]).astype(np.float32)

    def _weigh(self, bag: Counter[Hashable]) -> Floats:
        rarity = self._rarity[[self._ids.get(token, -1) for token in bag]]
        return unit((1 + np.log(list(bag.values()))) * rarity)


class MethodIndex:
    """Takes each method as its tokens and its mean state."""

    def __init__(self, sequences: Sequence[Sequence[Hashable]], states: Floats) -> None:
        self.by_tokens = Overlap(sequences)
        self._whiten = Whitening(states)
        self._states = self._whiten(states)

    def by_state(self, state: Floats) -> Floats:
        return self._states @ self._whiten(state)

    def by_both(self, tokens: Sequence[Hashable], state: Floats) -> Floats:
        return (self.by_state(state) + self.by_tokens(tokens)) / 2


def nearest_names(
    weights: AttentiveWeights, name: str, others: Collection[str], count: int
) -> list[tuple[str, float]]:
    """Among `others`, by their embeddings. A keyword's neighbours are keywords."""
    words = sorted({*(KEYWORDS if name in KEYWORDS else others)} - {name})
    centre = weights.lexicon_vectors.sum(0) / max(len(weights.lexicon_vectors), 1)
    likeness = unit(weights.vectors(words) - centre) @ unit(weights.vectors([name])[0] - centre)
    return [
        (words[row], float(likeness[row])) for row in np.argsort(-likeness, kind="stable")[:count].tolist()
    ]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
    return scaled
