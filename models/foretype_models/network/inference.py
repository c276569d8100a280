"""The attentive network for inference: its weights, and the layers of `module.py` in NumPy."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.embeddings import Embeddings
from foretype_models.network.inputs import RELATIONS
from foretype_models.network.lstm import LSTM, Linear, log_softmax, rms_norm, silu
from foretype_models.network.session import AttentiveSession
from foretype_models.tensors.arrays import Floats
from foretype_models.text.tokens import START
from foretype_models.text.typed_tokens import UNTYPED, DeclaredType


class Run(NamedTuple):
    """An LSTM's way through some tokens."""

    inputs: Floats  # [tokens, embedding]
    states: Floats  # [tokens, 2, hidden]: after each


class NameLogits(NamedTuple):
    states: Floats  # [cursors, width]: what the output layer reads
    queries: Floats  # [cursors, embedding]: the product with a name's vector is the logit of generating it
    copies: Floats  # [cursors, slots]


class AttentiveWeights(Embeddings):
    """A checkpoint laid out for serving. It never changes, so all documents can share it."""

    def __init__(self, checkpoint: AttentiveCheckpoint) -> None:
        super().__init__(checkpoint.vocabulary, checkpoint.weights["table"])
        self.checkpoint, self.config, self._arrays = checkpoint, checkpoint.shape, checkpoint.weights
        self.forwards, self.backwards = LSTM(self._arrays, "forwards"), LSTM(self._arrays, "backwards")
        self._hidden_projection = Linear(self._arrays["hidden_projection.weight"])
        self._type_projections = [*map(Linear, np.split(self._arrays["type_projection.weight"], 2))]
        self._entries = {it: Linear(self._arrays[f"entry_{it}.weight"]) for it in ("above", "below")}

    def open(self) -> AttentiveSession:
        return AttentiveSession(self)

    def run(
        self, lstm: LSTM, texts: Iterable[Iterable[tuple[str, DeclaredType]]], start: Floats
    ) -> list[Run]:
        """Reads texts side by side, each on from its row of `start`. A token that recurs is embedded once."""
        distinct: dict[tuple[str, DeclaredType], int] = {}
        ids = [[distinct.setdefault(it, len(distinct)) for it in text] for text in texts]
        inputs = self._embed_typed([token for token, _ in distinct], [declared for _, declared in distinct])
        states = lstm.run(lstm.project(inputs), ids, start)
        return [Run(inputs[rows], own) for rows, own in zip(ids, states, strict=True)]

    def _embed_typed(self, tokens: list[str], types: list[DeclaredType]) -> Floats:
        inputs = self.embed(tokens)
        if any(it != UNTYPED for it in types):
            for names, projection in zip(zip(*types, strict=True), self._type_projections, strict=True):
                if rows := [row for row, name in enumerate(names) if name != START]:
                    inputs[rows] += projection(self.embed([names[row] for row in rows]))
        return inputs

    def project_hidden(self, hidden: Floats, inputs: Floats) -> Floats:
        """[tokens, width]: the state after each input."""
        return rms_norm(silu(self._hidden_projection(np.concatenate([hidden, inputs], 1))))

    def entries(self, direction: str, before: Floats, after: Floats, inputs: Floats) -> Floats:
        """[names, entry]: the memory of names read `above` or `below`, from the states around each."""
        return self._entries[direction](np.concatenate([before, after, inputs], 1))

    def cursor(self, above: Floats, below: Floats) -> tuple[Floats, Floats]:
        """The state at each cursor, from both LSTMs' last; and log-probabilities of the next class."""
        state = self._feed_forward("feed_forward", above + self._linear("below_projection", below))
        return state, log_softmax(self._affine("classify", rms_norm(state)))

    def attend(
        self, states: Floats, entries: Floats, relations: Floats, mask: Floats | None = None
    ) -> NameLogits:
        """Which name comes at each cursor, given a memory of `entries`, [slots, entry].

        `relations` are [cursors, RELATIONS, slots]. The `mask`, [cursors, slots], is added to all logits.
        """
        config, cursors = self.config, len(states)
        keys, values = entries[:, : config.key].T, entries[:, config.key : -config.pointer]
        biases = (
            self._affine("attention_biases", rms_norm(states)).reshape(cursors, -1, RELATIONS) @ relations
        )
        if mask is not None:
            biases += mask[:, None]
        for layer in range(config.layers):
            queries = self._linear(f"layers.{layer}.query", rms_norm(states)).reshape(-1, config.key)
            logits = (queries * config.key**-0.5) @ keys
            logits += biases.reshape(logits.shape)
            logits -= logits.max(1, keepdims=True)
            weights = np.exp(np.maximum(logits, -30, out=logits), out=logits)  # tiny numbers are slow
            attended = weights @ values / weights.sum(1, keepdims=True)
            states = states + self._linear(f"layers.{layer}.output", attended.reshape(cursors, -1))
            states = self._feed_forward(f"layers.{layer}.feed_forward", states)
        states = rms_norm(states)
        predicted = self._affine("predict", states)
        pointers = predicted[:, config.embedding : -RELATIONS - 1] * config.pointer**-0.5
        copies = pointers @ entries[:, -config.pointer :].T + predicted[:, -1:]
        copies += (predicted[:, None, -RELATIONS - 1 : -1] @ relations)[:, 0]
        return NameLogits(states, predicted[:, : config.embedding], copies if mask is None else copies + mask)

    def _feed_forward(self, layer: str, states: Floats) -> Floats:
        gate, value = self._linear(f"{layer}.up", rms_norm(states)).reshape(len(states), 2, -1).swapaxes(0, 1)
        return states + self._linear(f"{layer}.down", silu(gate) * value)

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self._arrays[f"{layer}.weight"].T

    def _affine(self, layer: str, inputs: Floats) -> Floats:
        return self._linear(layer, inputs) + self._arrays[f"{layer}.bias"]
