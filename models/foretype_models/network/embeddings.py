"""A network's embedding table in NumPy, which gives any token a vector."""

import numpy as np

from foretype_models.network.lstm import rms_norm
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats
from foretype_models.text.word_list import WordList

_MOST_VECTORS = 4096


class Embeddings:
    """The lexicon is the names that have rows of their own. Their vectors are kept, and those last used."""

    def __init__(self, vocabulary: Vocabulary, table: Floats) -> None:
        self.vocabulary, self._table = vocabulary, table
        self.lexicon = WordList(vocabulary.names)
        self.lexicon_vectors = self._compose(self.lexicon.words)
        self._composed: dict[str, Floats] = {}

    def embed(self, tokens: list[str]) -> Floats:
        """[tokens, embedding]: an LSTM's inputs."""
        return rms_norm(self.vectors(tokens).astype(np.float32, copy=False))

    def vectors(self, tokens: list[str]) -> Floats:
        """[tokens, embedding]: each token as the sum of the rows that spell it."""
        if len(self._composed) > _MOST_VECTORS:
            self._composed = {}
        composed = self._composed  # another thread may replace it
        if new := [token for token in dict.fromkeys(tokens) if token not in composed]:
            composed.update(zip(new, self._compose(new), strict=True))
        return np.array([composed[token] for token in tokens]).reshape(-1, self._table.shape[1])

    def _compose(self, tokens: list[str]) -> Floats:
        rows, weights = self.vocabulary.spell(tokens)
        vectors = np.empty((len(tokens), self._table.shape[1]), np.float32)
        for start in range(0, len(tokens), 256):  # in blocks, to keep the gathered rows small
            block = slice(start, start + 256)
            vectors[block] = (weights[block, None] @ self._table[rows[block]])[:, 0]
        return vectors
