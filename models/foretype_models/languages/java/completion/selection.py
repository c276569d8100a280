"""Chooses and orders the list: the likeliest words that Java allows."""

from collections import Counter
from itertools import chain, islice
from typing import NamedTuple

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.context import rules_at
from foretype_models.languages.java.rules.cursor_rules import CursorRules
from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.ranking.ranker import Ranking
from foretype_models.text.tokens import is_name, is_word
from foretype_models.text.word_list import EXACT, HUMPS, NO_MATCH, match_score


class Selected(NamedTuple):
    word: str
    meaning: Meaning
    probability: float


def select(context: CompletionContext, ranking: Ranking | None, count: int) -> list[Selected]:
    """By probability. The word as typed comes first; what is deprecated, or fits only by its humps, last."""
    rules, typed = rules_at(context), context.typed
    probabilities = dict(ranking.best_words()) if ranking else {}
    shortcuts = _shortcuts(rules, typed, probabilities)

    def is_usable(word: str) -> bool:
        fit = match_score(typed, word)
        # A new name is the user's own: only a word that continues it may take its place.
        return (fit == EXACT if rules.is_new_name(word) else fit > NO_MATCH) and bool(rules.meanings(word))

    def is_as_typed(word: str, meaning: Meaning) -> bool:
        if word != typed:
            return False
        # Almost any one letter is a name somewhere, so it has to be declared.
        is_known = bool(meaning.symbols) or not is_name(word) or (len(word) > 1 and context.is_in_use(word))
        return meaning.share == 1 and is_known

    def order(entry: Selected, deprecated_last: bool) -> tuple[bool, bool, bool, float]:
        word, meaning, probability = entry
        is_last = deprecated_last and rules.is_discouraged(word, meaning)
        return not is_as_typed(word, meaning), match_score(typed, word) <= HUMPS, is_last, -probability

    further = (word for word in rules.further_types(typed) if word not in probabilities)
    words = [*islice(filter(is_usable, chain(probabilities, further)), count), *filter(is_usable, shortcuts)]
    if typed and is_word(typed) and any(is_as_typed(typed, it) for it in rules.meanings(typed)):
        words.append(typed)
    entries = [
        Selected(word, meaning, shortcuts.get(word, probabilities.get(word, 0.0)) * meaning.share)
        for word in dict.fromkeys(words)
        for meaning in rules.meanings(word)
    ]
    # What is deprecated moves down, not out: the user may be looking for it.
    kept = sorted(entries, key=lambda it: order(it, False))[:count]
    return sorted(kept, key=lambda it: order(it, True))


def _shortcuts(rules: CursorRules, typed: str, probabilities: dict[str, float]) -> dict[str, float]:
    """An item such as `Level.HIGH` shares in the probability of the token that it starts with."""
    starts = rules.shortcuts(typed)
    sharers = Counter(starts.values())
    return {
        word: probabilities.get(word, 0.0) + probabilities.get(first, 0.0) / (sharers[first] + 1)
        for word, first in starts.items()
    }
