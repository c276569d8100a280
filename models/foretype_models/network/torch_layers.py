"""What both networks share in torch: the embedding table, the gradient step, and the choice of precision."""

import os
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from foretype_models.tensors.arrays import Floats

NEVER = -1e4  # a logit for what cannot be chosen; finite, so that gradients are too

# In bf16 torch keeps kernels for 1,024 shapes, a gigabyte in all, and our shapes change at every step.
# It reads these two at its first such product.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")


class EmbeddingNetwork(nn.Module):
    """A network that reads each token as a sum of rows of its table."""

    def __init__(self, rows: int, embedding: int) -> None:
        super().__init__()
        self.table = nn.Parameter(0.1 * torch.randn(rows, embedding))

    def weights(self) -> dict[str, Floats]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def load_weights(self, weights: dict[str, Floats]) -> None:
        self.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})

    def compose(self, rows: Tensor, weights: Tensor) -> Tensor:
        """[tokens, embedding], from the result of `Vocabulary.spell`."""
        used = weights > 0
        sizes = used.sum(1)
        return functional.embedding_bag(
            rows[used].long(),
            self.table,
            sizes.cumsum(0) - sizes,
            mode="sum",
            per_sample_weights=weights[used],
        )

    def descend(self, loss: Tensor, optimizers: Sequence[torch.optim.Optimizer], clip: float) -> None:
        """Takes one gradient step. `clip` bounds the gradient's norm."""
        self.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters(), clip)
        for optimizer in optimizers:
            optimizer.step()


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
