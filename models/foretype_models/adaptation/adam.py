"""Adam without `torch.optim.Optimizer`, whose first use imports torch's compiler: 2 s and 70 MB."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam

BETAS = (0.9, 0.99)


class Adam:
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._state = [(it, torch.zeros_like(it), torch.zeros_like(it), torch.zeros(())) for it in parameters]

    def reset(self) -> None:
        for _, *remembered in self._state:
            for tensor in remembered:
                tensor.zero_()

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for parameter, mean, square, steps in self._state:
            if parameter.grad is not None:
                adam(
                    [parameter],
                    [parameter.grad],
                    [mean],
                    [square],
                    [],
                    [steps],
                    fused=True,
                    amsgrad=False,
                    beta1=BETAS[0],
                    beta2=BETAS[1],
                    lr=rate,
                    weight_decay=0,
                    eps=1e-8,
                    maximize=False,
                )
