"""The pointer network for inference: its weights, and the layers that are applied to them in NumPy."""

import numpy as np

from foretype_models.networks.lstm import LSTM, log_softmax, rms_norm, silu
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.networks.pointer.session import PointerSession
from foretype_models.networks.vocabulary import Vocabulary
from foretype_models.tensors.arrays import Floats
from foretype_models.text.word_list import WordList

_MOST_VECTORS = 4096


class Weights:
    """A checkpoint laid out for serving. It never changes, so all documents can share it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.shape, self.vocabulary = checkpoint.shape, checkpoint.vocabulary
        self.arrays = checkpoint.weights
        self.lexicon = WordList(self.vocabulary.names)
        self.lexicon_vectors = _compose(self.vocabulary, self.arrays["table"], self.lexicon.words)
        self.lstm = LSTM(self.arrays)
        self._composed: dict[str, Floats] = {}

    def open(self) -> PointerSession:
        return PointerSession(self)

    def embed(self, tokens: list[str]) -> Floats:
        """[tokens, embedding]: the LSTM's inputs."""
        return rms_norm(self.vectors(tokens).astype(np.float32, copy=False))

    def project_hidden(self, hidden: Floats, inputs: Floats) -> Floats:
        """[tokens, summary]: what all outputs read, from each input and the hidden state after it."""
        return rms_norm(silu(self.linear("summarise", np.hstack([hidden, inputs]))))

    def classify(self, projected: Floats) -> Floats:
        """[tokens, classes]: log-probabilities of the next token's class."""
        return log_softmax(self.linear("classify", projected))

    def linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{layer}.weight"].T + self.arrays[f"{layer}.bias"]

    def vectors(self, tokens: list[str]) -> Floats:
        """[tokens, embedding]: each token as the sum of the rows that spell it."""
        if len(self._composed) > _MOST_VECTORS:
            self._composed = {}
        composed = self._composed  # another thread may replace it
        if new := [token for token in dict.fromkeys(tokens) if token not in composed]:
            composed.update(zip(new, _compose(self.vocabulary, self.arrays["table"], new), strict=True))
        return np.array([composed[token] for token in tokens]).reshape(-1, self.shape.embedding)


def _compose(vocabulary: Vocabulary, table: Floats, tokens: list[str]) -> Floats:
    rows, weights = vocabulary.spell(tokens)
    vectors = np.empty((len(tokens), table.shape[1]), np.float32)
    for start in range(0, len(tokens), 256):  # in blocks, to keep the gathered rows small
        block = slice(start, start + 256)
        vectors[block] = (weights[block, None] @ table[rows[block]])[:, 0]
    return vectors
