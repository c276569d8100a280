"""Fits a linear score by which one of several alternatives is chosen."""

from collections.abc import Sequence

import numpy as np

from foretype_models.network.lstm import log_softmax
from foretype_models.tensors.arrays import Floats


def fit_softmax_weights(examples: Sequence[tuple[Floats, int]], names: Sequence[str]) -> dict[str, float]:
    """An example is [alternatives, features] and the right row. Each weight has a unit normal prior."""
    from scipy.optimize import minimize

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = float(weights @ weights) / 2, weights.copy()
        for features, right in examples:
            logs = log_softmax(features @ weights)
            loss -= logs[right]
            gradient += np.exp(logs) @ features - features[right]
        return loss, gradient

    best = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(2).tolist(), strict=True))
