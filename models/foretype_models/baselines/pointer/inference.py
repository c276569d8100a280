"""The pointer network for inference: its weights, and the layers that are applied to them in NumPy."""

import numpy as np

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.session import PointerSession
from foretype_models.network.embeddings import Embeddings
from foretype_models.network.lstm import LSTM, log_softmax, rms_norm, silu
from foretype_models.tensors.arrays import Floats


class PointerWeights(Embeddings):
    """A checkpoint laid out for serving. It never changes, so all documents can share it."""

    def __init__(self, checkpoint: PointerCheckpoint) -> None:
        super().__init__(checkpoint.vocabulary, checkpoint.weights["table"])
        self.checkpoint, self.shape, self.arrays = checkpoint, checkpoint.shape, checkpoint.weights
        self.lstm = LSTM(self.arrays)

    def open(self) -> PointerSession:
        return PointerSession(self)

    def project_hidden(self, hidden: Floats, inputs: Floats) -> Floats:
        """[tokens, summary]: what all outputs read, from each input and the hidden state after it."""
        return rms_norm(silu(self.linear("summarise", np.hstack([hidden, inputs]))))

    def classify(self, projected: Floats) -> Floats:
        """[tokens, classes]: log-probabilities of the next token's class."""
        return log_softmax(self.linear("classify", projected))

    def linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self.arrays[f"{layer}.weight"].T + self.arrays[f"{layer}.bias"]
