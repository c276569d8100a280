"""The attentive network for inference: its weights, and the layers of `module.py` in NumPy."""

from typing import NamedTuple

import numpy as np

from foretype_models.java.syntax.declared_types import UNTYPED, DeclaredType
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.embeddings import Embeddings
from foretype_models.network.inputs import RELATIONS
from foretype_models.network.lstm import LSTM, log_softmax, rms_norm, silu
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import START


class NameLogits(NamedTuple):
    query: Floats  # [embedding]: its product with a name's vector is the logit of generating that name
    copies: Floats  # [slots]


class AttentiveWeights(Embeddings):
    """A checkpoint laid out for serving. It never changes, so all documents can share it."""

    def __init__(self, checkpoint: AttentiveCheckpoint) -> None:
        super().__init__(checkpoint.vocabulary, checkpoint.weights["table"])
        self.config, self._arrays = checkpoint.shape, checkpoint.weights
        self.forwards, self.backwards = LSTM(self._arrays, "forwards"), LSTM(self._arrays, "backwards")

    def embed_typed(self, tokens: list[str], types: list[DeclaredType]) -> Floats:
        """[tokens, embedding]: the forward LSTM's inputs."""
        inputs = self.embed(tokens)
        if any(it != UNTYPED for it in types):
            projections = np.split(self._arrays["type_projection.weight"], 2)
            for names, projection in zip(zip(*types, strict=True), projections, strict=True):
                if rows := [row for row, name in enumerate(names) if name != START]:
                    inputs[rows] += self.embed([names[row] for row in rows]) @ projection.T
        return inputs

    def project_hidden(self, hidden: Floats, inputs: Floats) -> Floats:
        """[tokens, width]: the state after each input."""
        return rms_norm(silu(self._linear("hidden_projection", np.hstack([hidden, inputs]))))

    def entries(self, direction: str, before: Floats, after: Floats, inputs: Floats) -> Floats:
        """[names, entry]: the memory of names read `above` or `below`, from the states around each."""
        return self._linear(f"entry_{direction}", np.hstack([before, after, inputs]))

    def cursor(self, above: Floats, below: Floats) -> tuple[Floats, Floats]:
        """The state at the cursor, from both LSTMs' last; and log-probabilities of the next token's class."""
        state = self._feed_forward("feed_forward", above + self._linear("below_projection", below))
        return state, log_softmax(self._affine("classify", rms_norm(state)))

    def attend(self, state: Floats, entries: Floats, relations: Floats) -> NameLogits:
        """Which name comes, given a memory of `entries` [slots, entry] and `relations` [RELATIONS, slots]."""
        config = self.config
        keys, values = entries[:, : config.key].T, entries[:, config.key : -config.pointer]
        biases = self._affine("attention_biases", rms_norm(state)).reshape(-1, RELATIONS) @ relations
        for layer in range(config.layers):
            queries = self._linear(f"layers.{layer}.query", rms_norm(state)).reshape(-1, config.key)
            logits = (queries * config.key**-0.5) @ keys + biases
            weights = np.exp(np.maximum(logits - logits.max(1, keepdims=True), -30))  # tiny numbers are slow
            attended = weights @ values / weights.sum(1, keepdims=True)
            state = state + self._linear(f"layers.{layer}.output", attended.ravel())
            state = self._feed_forward(f"layers.{layer}.feed_forward", state)
        predicted = self._affine("predict", rms_norm(state))
        pointer = predicted[config.embedding : -RELATIONS - 1] * config.pointer**-0.5
        copies = entries[:, -config.pointer :] @ pointer + predicted[-RELATIONS - 1 : -1] @ relations
        return NameLogits(predicted[: config.embedding], copies + predicted[-1])

    def _feed_forward(self, layer: str, state: Floats) -> Floats:
        gate, value = self._linear(f"{layer}.up", rms_norm(state)).reshape(2, -1)
        return state + self._linear(f"{layer}.down", silu(gate) * value)

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self._arrays[f"{layer}.weight"].T

    def _affine(self, layer: str, inputs: Floats) -> Floats:
        return self._linear(layer, inputs) + self._arrays[f"{layer}.bias"]
