"""For tests that compare or interrupt training runs."""

import numpy as np
import torch

from foretype_models.network.torch_layers import has_fast_bf16

# The share of the way that weights have moved by which rounding may set two runs apart.
ROUNDING = 0.2 if has_fast_bf16(torch.device("cpu")) else 0.005


def distance(one, other):
    return np.sqrt(sum(np.square(array - other.weights[name]).sum() for name, array in one.weights.items()))


def interrupt_at(last_step):
    def watch(step, loss):
        if step == last_step:
            raise KeyboardInterrupt

    return watch
