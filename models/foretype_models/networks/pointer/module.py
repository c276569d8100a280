"""The network in torch.

It predicts a class (a fixed token, or "a name") and then which name. A name is either generated, by a
dot product with its composed vector, or copied from a recent use; one softmax spans both ways.
"""

import os
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from foretype_models.networks.pointer.checkpoint import MATCH_DEPTH, NetworkConfig
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import NAME_CLASS

NEVER = -1e4  # a logit for what cannot be chosen; finite, so that gradients are too
ALL_ROWS = slice(None)

# In bf16 torch keeps kernels for 1,024 shapes, a gigabyte in all, and our shapes change at every step.
# It reads these two at its first such product.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")


class RecurrentState(NamedTuple):
    """What each lane remembers between chunks. The window holds its latest names, oldest first."""

    hidden: Tensor  # [1, lanes, hidden]
    cell: Tensor  # [1, lanes, hidden]
    summary: Tensor  # [lanes, 1, summary]
    grams: Tensor  # [lanes, window, MATCH_DEPTH + 1]: the tokens before a name, then the name; 0 if empty
    around: Tensor  # [lanes, window, 2 * summary]: the summaries before and after a name


class NetworkOutput(NamedTuple):
    classes: Tensor  # [lanes, length, classes] logits
    queries: Tensor  # [named targets, embedding]
    copies: Tensor  # [named targets, slots] logits
    copied: Tensor  # [named targets, slots]: the token that each slot holds
    carry: RecurrentState


class Network(nn.Module):
    def __init__(self, shape: NetworkConfig, rows: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.table = nn.Parameter(0.1 * torch.randn(rows, shape.embedding))
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, batch_first=True)
        self.summarise = nn.Linear(shape.hidden + shape.embedding, shape.summary)
        self.classify = nn.Linear(shape.summary, NAME_CLASS + 1)
        self.generate = nn.Linear(shape.summary, shape.embedding)
        self.ask = nn.Linear(shape.summary, shape.key + MATCH_DEPTH + 2)
        self.key = nn.Linear(2 * shape.summary, shape.key)
        self.dropout = nn.Dropout(dropout)

    def weights(self) -> dict[str, Floats]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def load_weights(self, weights: dict[str, Floats]) -> None:
        self.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})

    def blank(self, lanes: int) -> RecurrentState:
        shape, zeros = self.shape, self.table.new_zeros
        return RecurrentState(
            zeros(1, lanes, shape.hidden),
            zeros(1, lanes, shape.hidden),
            zeros(lanes, 1, shape.summary),
            zeros(lanes, shape.window, MATCH_DEPTH + 1, dtype=torch.long),
            zeros(lanes, shape.window, 2 * shape.summary),
        )

    def compose(self, rows: Tensor, weights: Tensor) -> Tensor:
        used = weights > 0
        sizes = used.sum(1)
        return functional.embedding_bag(
            rows[used], self.table, sizes.cumsum(0) - sizes, mode="sum", per_sample_weights=weights[used]
        )

    def forward(
        self, vectors: Tensor, tokens: Tensor, carry: RecurrentState, own: slice = ALL_ROWS
    ) -> NetworkOutput:
        """`tokens` is a chunk's; `vectors` [lanes, length, embedding] are of the token before each target.

        Only the lanes `own` are read. Dropout is drawn for all, so it does not depend on who reads which.
        """
        shape, tokens = self.shape, tokens[own]
        lanes = torch.arange(len(tokens), device=tokens.device)[:, None]
        vectors = self.dropout(functional.rms_norm(vectors, [shape.embedding], eps=1e-6))[own]
        outputs, (hidden, cell) = self.lstm(vectors, (carry.hidden, carry.cell))
        summaries = self.summarise(torch.cat([outputs, vectors.to(outputs.dtype)], -1))
        summaries = functional.rms_norm(functional.silu(summaries).float(), [shape.summary], eps=1e-6)

        # Names among the inputs join the window. They are packed left, so the pointer skips other tokens.
        windows = tokens.unfold(1, MATCH_DEPTH + 1, 1)
        inputs, grams = windows[:, :-1], windows[:, 1:]  # [lanes, length, MATCH_DEPTH + 1]
        is_name = inputs[..., -1] >= NAME_CLASS
        seen = is_name.cumsum(1)  # [lanes, length]: names read so far in this chunk
        packed = torch.argsort(~is_name, dim=1, stable=True)[:, : int(seen.max())]
        before = torch.cat([carry.summary, summaries[:, :-1]], 1)
        around = torch.cat([before[lanes, packed], summaries[lanes, packed]], -1).to(outputs.dtype)
        earlier = carry.around.to(outputs.dtype)
        keys = torch.cat([self.key(earlier), self.key(around)], 1)  # [lanes, slots, key]
        slots = torch.cat([carry.grams, inputs[lanes, packed]], 1)  # [lanes, slots, MATCH_DEPTH + 1]

        lane, time = torch.nonzero(grams[..., -1] >= NAME_CLASS, as_tuple=True)
        asked = self.ask(summaries)
        copies = (asked[..., : shape.key] @ keys.mT)[lane, time].float() / shape.key**0.5
        pointer_biases = asked[lane, time, shape.key :].float()  # [named targets, MATCH_DEPTH + 2]
        age = shape.window + seen[lane, time, None] - torch.arange(slots.shape[1], device=tokens.device)
        copies = copies + pointer_biases[:, -1:] + pointer_biases[:, -2:-1] * 0.25 * age.clamp(min=1).log()
        matched = torch.ones_like(age, dtype=torch.bool)
        for back in range(MATCH_DEPTH):
            matched = matched & (slots[..., -2 - back][lane] == grams[lane, time, -2 - back, None])
            copies = copies + pointer_biases[:, back, None] * matched
        copied = slots[..., -1][lane].masked_fill((age < 1) | (age > shape.window), 0)

        kept = seen[:, -1:] + torch.arange(shape.window, device=tokens.device)
        return NetworkOutput(
            self.classify(summaries).float(),
            self.generate(summaries[lane, time]),
            copies.masked_fill(copied == 0, NEVER),
            copied,
            RecurrentState(
                hidden.detach().float(),
                cell.detach().float(),
                summaries[:, -1:].detach(),
                slots[lanes, kept],
                torch.cat([earlier, around.detach()], 1)[lanes, kept],
            ),
        )
