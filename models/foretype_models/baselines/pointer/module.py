"""The pointer network in torch, for training.

It predicts a class (a fixed token, or "a name") and then which name. A name is either generated, by a
dot product with its composed vector, or copied from a recent use; one softmax spans both ways.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from foretype_models.baselines.pointer.checkpoint import MATCH_DEPTH, PointerConfig
from foretype_models.network.torch_layers import NEVER, EmbeddingNetwork
from foretype_models.text.tokens import NAME_CLASS

ALL_ROWS = slice(None)


class RecurrentState(NamedTuple):
    """What each row remembers between batches. The window holds its latest names, oldest first."""

    hidden: Tensor  # [1, rows, hidden]
    cell: Tensor  # [1, rows, hidden]
    summary: Tensor  # [rows, 1, summary]
    grams: Tensor  # [rows, window, MATCH_DEPTH + 1]: the tokens before a name, then the name; 0 if empty
    around: Tensor  # [rows, window, 2 * summary]: the projections before and after a name


class NetworkOutput(NamedTuple):
    classes: Tensor  # [rows, length, classes] logits
    queries: Tensor  # [named targets, embedding]
    copies: Tensor  # [named targets, slots] logits
    copied: Tensor  # [named targets, slots]: the token that each slot holds
    state: RecurrentState


class PointerModule(EmbeddingNetwork):
    def __init__(self, shape: PointerConfig, rows: int, dropout: float = 0.0) -> None:
        super().__init__(rows, shape.embedding)
        self.shape = shape
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, batch_first=True)
        # Checkpoints store these names. `summarise` is the hidden projection, and `ask` the query projection.
        self.summarise = nn.Linear(shape.hidden + shape.embedding, shape.summary)
        self.classify = nn.Linear(shape.summary, NAME_CLASS + 1)
        self.generate = nn.Linear(shape.summary, shape.embedding)
        self.ask = nn.Linear(shape.summary, shape.key + MATCH_DEPTH + 2)
        self.key = nn.Linear(2 * shape.summary, shape.key)
        self.dropout = nn.Dropout(dropout)

    def blank(self, batch_size: int) -> RecurrentState:
        shape, zeros = self.shape, self.table.new_zeros
        return RecurrentState(
            zeros(1, batch_size, shape.hidden),
            zeros(1, batch_size, shape.hidden),
            zeros(batch_size, 1, shape.summary),
            zeros(batch_size, shape.window, MATCH_DEPTH + 1, dtype=torch.long),
            zeros(batch_size, shape.window, 2 * shape.summary),
        )

    def forward(
        self, vectors: Tensor, tokens: Tensor, state: RecurrentState, own: slice = ALL_ROWS
    ) -> NetworkOutput:
        """`tokens` is a batch's; `vectors` [rows, length, embedding] are of the token before each target.

        Only the rows `own` are read. Dropout is drawn for all, so it does not depend on who reads which.
        """
        shape, tokens = self.shape, tokens[own]
        every_row = torch.arange(len(tokens), device=tokens.device)[:, None]
        vectors = self.dropout(functional.rms_norm(vectors, [shape.embedding], eps=1e-6))[own]
        outputs, (hidden, cell) = self.lstm(vectors, (state.hidden, state.cell))
        projected = self.summarise(torch.cat([outputs, vectors.to(outputs.dtype)], -1))
        projected = functional.rms_norm(functional.silu(projected).float(), [shape.summary], eps=1e-6)

        # Names among the inputs join the window. They are packed left, so the pointer skips other tokens.
        windows = tokens.unfold(1, MATCH_DEPTH + 1, 1)
        inputs, grams = windows[:, :-1], windows[:, 1:]  # [rows, length, MATCH_DEPTH + 1]
        is_name = inputs[..., -1] >= NAME_CLASS
        seen = is_name.cumsum(1)  # [rows, length]: names read so far in this batch
        packed = torch.argsort(~is_name, dim=1, stable=True)[:, : int(seen.max())]
        before = torch.cat([state.summary, projected[:, :-1]], 1)
        around = torch.cat([before[every_row, packed], projected[every_row, packed]], -1).to(outputs.dtype)
        earlier = state.around.to(outputs.dtype)
        keys = torch.cat([self.key(earlier), self.key(around)], 1)  # [rows, slots, key]
        slots = torch.cat([state.grams, inputs[every_row, packed]], 1)  # [rows, slots, MATCH_DEPTH + 1]

        row, time = torch.nonzero(grams[..., -1] >= NAME_CLASS, as_tuple=True)
        pointer_queries = self.ask(projected)
        copies = (pointer_queries[..., : shape.key] @ keys.mT)[row, time].float() / shape.key**0.5
        pointer_biases = pointer_queries[row, time, shape.key :].float()  # [named targets, MATCH_DEPTH + 2]
        age = shape.window + seen[row, time, None] - torch.arange(slots.shape[1], device=tokens.device)
        copies = copies + pointer_biases[:, -1:] + pointer_biases[:, -2:-1] * 0.25 * age.clamp(min=1).log()
        matched = torch.ones_like(age, dtype=torch.bool)
        for back in range(MATCH_DEPTH):
            matched = matched & (slots[..., -2 - back][row] == grams[row, time, -2 - back, None])
            copies = copies + pointer_biases[:, back, None] * matched
        copied = slots[..., -1][row].masked_fill((age < 1) | (age > shape.window), 0)

        kept = seen[:, -1:] + torch.arange(shape.window, device=tokens.device)
        return NetworkOutput(
            self.classify(projected).float(),
            self.generate(projected[row, time]),
            copies.masked_fill(copied == 0, NEVER),
            copied,
            RecurrentState(
                hidden.detach().float(),
                cell.detach().float(),
                projected[:, -1:].detach(),
                slots[every_row, kept],
                torch.cat([earlier, around.detach()], 1)[every_row, kept],
            ),
        )
