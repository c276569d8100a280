"""Draws token sequences from the network: from its likeliest tokens, or from all the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foretype_models.languages.java.language import JAVA
from foretype_models.network.distribution import TokenDistribution
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.interface import Prompt
from foretype_models.tensors.arrays import Floats
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.tokens import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS, START, STRAY

NATURAL_SHARE = 0.99  # the fewest tokens that hold this much of the probability are the natural ones


@dataclass(frozen=True)
class Sample:
    tokens: list[str]
    bits: float  # a token, by the network's own prediction, whatever the temperature


def samples(
    weights: AttentiveWeights, prefix: list[str], length: int, temperature: float, natural: bool, seed: int
) -> Iterator[Sample]:
    """Without end. At a temperature of 0 each token is the likeliest of its part."""
    session, random, empty = weights.open(), np.random.default_rng(seed), TokenBuffer(JAVA)
    while True:
        tokens, bits = prefix[:], 0.0
        for _ in range(length):
            prompt = Prompt(empty, Cursor(0, 0, 0, 0, 0), generated=tuple(tokens))
            words, probabilities = distribution(session.read(prompt))
            row = _draw(probabilities, temperature, natural, random)
            tokens.append(words[row])
            bits -= float(np.log2(probabilities[row]))
        yield Sample(tokens[len(prefix) :], bits / length)


def distribution(prediction: TokenDistribution) -> tuple[list[str], Floats]:
    """Every token that the network can generate or copy, with its probability."""
    lexicon = prediction.weights.lexicon
    strangers = {name: chance for name, chance in prediction.copied.items() if name not in lexicon.index}
    names = np.concatenate([np.exp(prediction.generated), list(strangers.values())])
    for name in prediction.copied.keys() - strangers.keys():
        names[lexicon.index[name]] += prediction.copied[name]
    classes = np.exp(prediction.classes.astype(np.float64))
    classes[[FIXED_INDEX[START], FIXED_INDEX[STRAY]]] = 0  # neither can be written
    probabilities = np.concatenate([classes[:NAME_CLASS], classes[NAME_CLASS] * names])
    return [*FIXED_TOKENS, *lexicon.words, *strangers], probabilities / probabilities.sum()


def _draw(probabilities: Floats, temperature: float, natural: bool, random: np.random.Generator) -> int:
    order = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities)]
    edge = min(int(probabilities[order].cumsum().searchsorted(NATURAL_SHARE)) + 1, len(order) - 1)
    part = order[:edge] if natural else order[edge:]
    # The largest of the logits plus Gumbel noise is a draw from their softmax.
    return int(part[np.argmax(np.log(probabilities[part]) + temperature * random.gumbel(size=len(part)))])
