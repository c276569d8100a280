"""What a network says about each candidate."""

import numpy as np

from foretype_models.arrays import Floats
from foretype_models.lexer import FIXED_TOKENS, PLACEHOLDERS
from foretype_models.network.runtime import Forecast, log_softmax
from foretype_models.network.vocabulary import FIXED_INDEX, NAME_CLASS
from foretype_models.word_list import WordList

COLUMNS = 7
CONTEXT_COLUMNS = 3
_FIXED = WordList(FIXED_TOKENS[len(PLACEHOLDERS) :])
_FIXED_ORDER = np.array([FIXED_INDEX[token] for token in _FIXED.words])


def propose_likely(forecast: Forecast, typed: str) -> list[str]:
    copied = sorted(forecast.copied, key=forecast.copied.__getitem__, reverse=True)
    if typed:
        initial = typed[0].lower()
        copied = [name for name in copied if name[0].lower() == initial]
    generated = forecast.weights.lexicon.best(forecast.generated, typed, 14)
    return [*_FIXED.best(forecast.classes[_FIXED_ORDER], typed, 10), *generated, *copied[:12]]


def describe_likelihood(forecast: Forecast, words: list[str]) -> tuple[Floats, Floats]:
    """Each word's log-probability, and [words, COLUMNS]."""
    classes = np.array([FIXED_INDEX.get(word, NAME_CLASS) for word in words])
    is_name = classes == NAME_CLASS
    generated, copied = forecast.score(words)
    total = forecast.classes[classes] + is_name * np.logaddexp(generated, copied)
    relative = log_softmax(total)
    known = forecast.weights.lexicon.index
    logs = 1 + np.maximum(np.array([total, relative, generated, copied]), -20) / 10
    logs[2:] *= is_name
    columns = [*logs, np.exp(total), np.exp(relative), [word in known for word in words]]
    return total, np.array(columns, np.float32).T


def describe_forecast(forecast: Forecast) -> list[float]:
    chances = np.exp(forecast.classes)
    return [chances[NAME_CLASS], chances[: len(PLACEHOLDERS)].sum(), sum(forecast.copied.values())]
