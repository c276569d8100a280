"""From a network's top layer to words. `hidden` is [tokens, width] and `before` is [tokens, reach] ids."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from foretype_models.baselines.descent import Gradient, Gradients, Parameters, by_row
from foretype_models.tensors.arrays import Floats, Integers

_NOISE_SHARERS = 50  # tokens that share one draw of noise, so that scoring it is a matrix product


def softmax(logits: Floats) -> Floats:
    """In place, along the last axis."""
    logits -= logits.max(-1, keepdims=True)
    np.exp(np.maximum(logits, -30, out=logits), out=logits)  # the floor keeps slow denormal numbers away
    logits /= logits.sum(-1, keepdims=True)
    return logits


class Output(ABC):
    @abstractmethod
    def distributions(self, hidden: Floats, before: Integers) -> Floats: ...

    @abstractmethod
    def backward(self, hidden: Floats, before: Integers, targets: Integers) -> tuple[Floats, Gradients]:
        """The gradients of the summed loss: for `hidden`, and for the weights."""

    def probabilities(self, hidden: Floats, before: Integers, targets: Integers) -> Floats:
        return self.distributions(hidden, before)[np.arange(len(targets)), targets]


@dataclass
class Softmax(Output):
    weights: Parameters

    def distributions(self, hidden: Floats, before: Integers) -> Floats:
        logits = hidden @ self.weights["words"].T
        logits += self.weights["word_bias"]
        return softmax(logits)

    def backward(self, hidden: Floats, before: Integers, targets: Integers) -> tuple[Floats, Gradients]:
        errors = self.distributions(hidden, before)
        errors[np.arange(len(targets)), targets] -= 1
        gradients = {"words": Gradient(errors.T @ hidden), "word_bias": Gradient(errors.sum(0))}
        return errors @ self.weights["words"], gradients


@dataclass
class NoiseContrast(Softmax):
    """Learns by telling each word from noise (Gutmann and Hyvärinen), and scores with the whole softmax."""

    noise: Floats  # [vocabulary] probabilities
    samples: int
    random: np.random.Generator

    def backward(self, hidden: Floats, before: Integers, targets: Integers) -> tuple[Floats, Gradients]:
        words, (tokens, width) = self.weights["words"], hidden.shape
        bias = self.weights["word_bias"] - np.log(self.samples * self.noise).astype(hidden.dtype)
        groups = -(-tokens // _NOISE_SHARERS)
        drawn = self.random.choice(len(words), (groups, self.samples), p=self.noise)
        grouped = np.zeros((groups * _NOISE_SHARERS, width), hidden.dtype)
        grouped[:tokens] = hidden
        grouped = grouped.reshape(groups, _NOISE_SHARERS, width)
        real, fake = words[targets], words[drawn]
        missed = 0.5 * np.tanh(0.5 * (np.vecdot(hidden, real) + bias[targets])) - 0.5  # [tokens]
        believed = 0.5 * np.tanh(0.5 * (grouped @ fake.mT + bias[drawn][:, None])) + 0.5
        believed.reshape(-1, self.samples)[tokens:] = 0
        rows = np.concatenate([targets, drawn.ravel()])
        pulls = np.concatenate([missed[:, None] * hidden, (believed.mT @ grouped).reshape(-1, width)])
        shifts = np.concatenate([missed, believed.sum(1).ravel()])
        errors = missed[:, None] * real + (believed @ fake).reshape(-1, width)[:tokens]
        return errors, {"words": by_row(rows, pulls), "word_bias": by_row(rows, shifts)}
