"""What a network says about each candidate."""

import numpy as np

from foretype_models.networks.pointer.inference import Distribution, log_softmax
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS, PLACEHOLDERS
from foretype_models.text.word_list import WordList

COLUMNS = 7
CONTEXT_COLUMNS = 3
_FIXED = WordList(FIXED_TOKENS[len(PLACEHOLDERS) :])
_FIXED_ORDER = np.array([FIXED_INDEX[token] for token in _FIXED.words])


def propose_likely(forecast: Distribution, typed: str) -> list[str]:
    copied = list(forecast.copied)
    if typed:
        initial = typed[0].lower()
        copied = [name for name in copied if name[0].lower() == initial]
    generated = forecast.weights.lexicon.best(forecast.generated, typed, 14)
    return [*_FIXED.best(forecast.classes[_FIXED_ORDER], typed, 10), *generated, *copied[:12]]


def describe_likelihood(forecast: Distribution, words: list[str], columns: Floats) -> Floats:
    """Returns each word's log-probability, and fills [words, COLUMNS] but for what `compare` adds."""
    classes = np.array([FIXED_INDEX.get(word, NAME_CLASS) for word in words])
    is_name = classes == NAME_CLASS
    generated, copied = forecast.score(words)
    total: Floats = forecast.classes[classes] + is_name * np.logaddexp(generated, copied)
    known = forecast.weights.lexicon.index
    columns[:, 0], columns[:, 4] = _scaled(total), np.exp(total)
    columns[:, 2:4] = (_scaled(np.array([generated, copied])) * is_name).T
    columns[:, 6] = [word in known for word in words]
    return total


def compare(likelihoods: Floats, columns: Floats) -> None:
    """Fills the columns that depend on which other words are candidates."""
    relative = log_softmax(likelihoods)
    columns[:, 1], columns[:, 5] = _scaled(relative), np.exp(relative)


def _scaled(logs: Floats) -> Floats:
    return 1 + np.maximum(logs, -20) / 10


def describe_distribution(forecast: Distribution) -> list[float]:
    chances = np.exp(forecast.classes)
    return [chances[NAME_CLASS], chances[: len(PLACEHOLDERS)].sum(), sum(forecast.copied.values())]
