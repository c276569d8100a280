"""The attentive network in torch, for training. `inference.py` has the same arithmetic in NumPy.

One LSTM reads forwards and another reads the code below backwards. Their states at the cursor predict the
class of the next token. If that is a name, attention layers look through a memory of the names read, and
one softmax spans generating a name and copying one. All heads and layers share one key and value for a slot.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from foretype_models.network.checkpoint import AttentiveConfig
from foretype_models.network.inputs import RELATIONS
from foretype_models.network.torch_layers import NEVER, EmbeddingNetwork
from foretype_models.text.tokens import NAME_CLASS


class Inputs(NamedTuple):
    """Files end to end, cut into rows for the LSTMs. Their names are cut into chunks that share a memory."""

    tokens: Tensor  # [3, rows, length]: indexes into the vectors, of each token, its type and type argument
    resumes: Tensor  # [tokens]: where the code below takes up for each token; `tokens` for nowhere
    names: Tensor  # [chunks, chunk]: the positions of the names
    above: Tensor  # [chunks, some]: the chunks in memory as read forwards
    below: Tensor  # [chunks, some]: those as read backwards
    relations: Tensor  # [chunks, chunk, RELATIONS, slots]
    hidden: Tensor  # [chunks, chunk, slots]: whether a slot is out of a name's sight


class Outputs(NamedTuple):
    classes: Tensor  # [tokens, classes] logits
    queries: Tensor  # [names, embedding]: the logit of generating a name is the product with its vector
    copies: Tensor  # [names, slots] logits


def _normalised(values: Tensor) -> Tensor:
    return functional.rms_norm(values, values.shape[-1:], eps=1e-6)


class FeedForward(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(width, 2 * inner, bias=False), nn.Linear(inner, width, bias=False)
        nn.init.zeros_(self.down.weight)

    def forward(self, state: Tensor) -> Tensor:
        gate, value = self.up(_normalised(state)).chunk(2, -1)
        changed: Tensor = state + self.down(functional.silu(gate) * value)
        return changed


class AttentionLayer(nn.Module):
    def __init__(self, config: AttentiveConfig) -> None:
        super().__init__()
        self.key = config.key
        self.query = nn.Linear(config.width, config.heads * config.key, bias=False)
        self.output = nn.Linear(config.heads * config.value, config.width, bias=False)
        self.feed_forward = FeedForward(config.width, config.inner)
        nn.init.zeros_(self.output.weight)

    def forward(self, state: Tensor, keys: Tensor, values: Tensor, biases: Tensor) -> Tensor:
        """`state` is [chunks, chunk, width], and `biases` [chunks, chunk * heads, slots]."""
        queries = self.query(_normalised(state)).view(len(state), -1, self.key)
        weights = torch.baddbmm(biases, queries, keys.mT, alpha=self.key**-0.5).softmax(-1)
        changed: Tensor = self.feed_forward(
            state + self.output((weights @ values).view(*state.shape[:2], -1))
        )
        return changed


class AttentiveModule(EmbeddingNetwork):
    def __init__(self, config: AttentiveConfig, rows: int) -> None:
        super().__init__(rows, config.embedding)
        self.config = config
        embedding, width, entry = config.embedding, config.width, config.entry
        self.type_projection = nn.Linear(embedding, 2 * embedding, bias=False)
        self.forwards = nn.LSTM(embedding, config.hidden, batch_first=True)
        self.backwards = nn.LSTM(embedding, config.backward, batch_first=True)
        self.hidden_projection = nn.Linear(config.hidden + embedding, width, bias=False)
        self.below_projection = nn.Linear(config.backward, width, bias=False)
        self.feed_forward = FeedForward(width, width)
        self.classify = nn.Linear(width, NAME_CLASS + 1)
        self.entry_above = nn.Linear(2 * width + embedding, entry, bias=False)
        self.entry_below = nn.Linear(2 * config.backward + embedding, entry, bias=False)
        self.attention_biases = nn.Linear(width, config.heads * RELATIONS)
        self.layers = nn.ModuleList(AttentionLayer(config) for _ in range(config.layers))
        self.predict = nn.Linear(width, embedding + config.pointer + RELATIONS + 1)

    def forward(self, vectors: Tensor, inputs: Inputs) -> Outputs:
        """`vectors` are [words, embedding], and the first is START's, which also stands for no type."""
        config, names, dtype = self.config, inputs.names, inputs.relations.dtype
        vectors = _normalised(vectors).to(dtype)
        types, arguments = functional.pad(self.type_projection(vectors[1:]), (0, 0, 1, 0)).chunk(2, -1)
        plain = functional.embedding(inputs.tokens[0], vectors)
        typed = plain + functional.embedding(inputs.tokens[1], types, 0)
        typed = typed + functional.embedding(inputs.tokens[2], arguments, 0)

        outputs = _read(self.forwards, typed)
        after = _normalised(functional.silu(self.hidden_projection(torch.cat([outputs, typed], -1))))
        after, typed, plain = after.to(dtype).flatten(0, 1), typed.flatten(0, 1), plain.flatten(0, 1)
        before = after.roll(1, 0)
        # Backwards there are no types, since one may be declared in the hole. The rows are cut half a row
        # away, so that no token is short of context on both sides.
        shift = inputs.tokens.shape[-1] // 2
        reverse = plain.flip(0).roll(shift, 0).view(*inputs.tokens.shape[1:], -1)
        under = _read(self.backwards, reverse).flatten(0, 1).roll(-shift, 0).flip(0)
        under = functional.pad(under, (0, 0, 0, 1))  # [tokens + 1, backward]

        cursor = self.feed_forward(before + self.below_projection(_at(under, inputs.resumes)))
        above = self.entry_above(torch.cat([_at(before, names), _at(after, names), _at(typed, names)], -1))
        below = self.entry_below(torch.cat([_at(under, names + 1), _at(under, names), _at(plain, names)], -1))
        chunks = torch.cat([inputs.above, inputs.below + len(names)], 1)
        keys, values, pointer_keys = (
            _at(part, chunks).flatten(1, 2)
            for part in torch.cat([above, below]).split([config.key, config.value, config.pointer], -1)
        )

        state = _at(cursor, names).float()
        mask = (inputs.hidden.to(dtype) * NEVER).flatten(0, 1)[:, None]  # [names, 1, slots]
        relations = inputs.relations.flatten(0, 1)
        biases = self.attention_biases(_normalised(state)).view(-1, config.heads, RELATIONS)
        biases = torch.baddbmm(mask, biases, relations).view(len(names), -1, keys.shape[1])
        for layer in self.layers:
            state = layer(state, keys, values, biases)
        queries, pointers, biases, offset = self.predict(_normalised(state)).split(
            [config.embedding, config.pointer, RELATIONS, 1], -1
        )
        copies = torch.baddbmm(mask, biases.reshape(-1, 1, RELATIONS), relations).view_as(inputs.hidden)
        copies = torch.baddbmm(copies, pointers, pointer_keys.mT, alpha=config.pointer**-0.5) + offset
        return Outputs(
            self.classify(_normalised(cursor)).float(), queries.flatten(0, 1), copies.flatten(0, 1)
        )


def _read(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    # On a GPU, autocast would run it in fp16, in which small gradients vanish.
    with torch.autocast("cuda", enabled=False):
        outputs: Tensor = lstm(inputs.float() if inputs.is_cuda else inputs)[0]
    return outputs.to(inputs.dtype)


def _at(values: Tensor, indexes: Tensor) -> Tensor:
    """`values[indexes]`, with a faster gradient that adds up in a fixed order."""
    return values.index_select(0, indexes.flatten()).view(*indexes.shape, *values.shape[1:])
