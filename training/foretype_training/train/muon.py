"""Muon (Jordan et al. 2024): momentum whose matrix is made near orthogonal before each step.

torch's own always computes in bf16, which makes a step twenty times slower on a CPU that lacks it.
"""

from typing import Any

import torch
from torch import Tensor

from foretype_models.network.torch_layers import has_fast_bf16

_MOMENTUM = 0.95
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]], weight_decay: float) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
                velocity = self.state[matrix].setdefault("velocity", torch.zeros_like(matrix))
                velocity.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonalised(matrix.grad.lerp(velocity, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                # Scaled to the size of Adam's step, so that one learning rate serves both.
                matrix.add_(direction, alpha=-0.2 * max(matrix.shape) ** 0.5 * group["lr"])


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, which drives every singular value towards one."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = (matrix / (matrix.norm() + 1e-7)).to(torch.bfloat16 if has_fast_bf16(matrix.device) else None)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix
