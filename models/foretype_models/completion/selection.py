"""Chooses and orders the list: the ranking's best words that Java allows, and those that it asks for."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from foretype_models.completion.legality import rules_at
from foretype_models.experts.context import CompletionContext
from foretype_models.java.rules.cursor_rules import Choice
from foretype_models.java.rules.meaning import Meaning
from foretype_models.java.rules.preferences import FILLER, LAST, ORDINARY
from foretype_models.ranking.ranker import Ranking
from foretype_models.text.lexer import is_name
from foretype_models.text.word_list import EXACT, HUMPS, NO_MATCH, match_score

_ASKED_FOR = 0.02  # a word that the place asks for ranks as if it were at least this likely
_EXPECTED_ENUM = 0.15  # the same for the expected enum, and for its constants from their second letter on
_MOST_ASKED_FOR = 40
_MOST_GUESSES, _LEAST_GUESS = 7, 0.005


class Selected(NamedTuple):
    word: str
    meaning: Meaning
    probability: float


def select(context: CompletionContext, ranking: Ranking | None, count: int) -> list[Selected]:
    """Words that start with what is typed come first, then by tier, then by probability."""
    rules, typed = rules_at(context), context.typed
    probabilities = dict(ranking.best_words()) if ranking else {}
    guesses: dict[str, int] = {}  # each with its place among them

    def is_usable(word: str) -> bool:
        fit = match_score(typed, word) if typed else EXACT
        # A new name is the user's own: only a word that continues it may take its place.
        return (fit == EXACT if rules.is_new_name(word) else fit > NO_MATCH) and bool(rules.choices(word))

    def choices_of(word: str) -> list[Choice]:
        """A guess is a name that nothing here holds. All but the likeliest few only fill spare room."""
        choices = rules.choices(word)
        is_held = choices[0].meaning.symbols or not is_name(word) or word in asked_for
        if is_held or rules.is_new_name(word) or context.is_in_use(word):
            return choices
        is_early = guesses.setdefault(word, len(guesses)) < _MOST_GUESSES
        is_likely = is_early and probabilities.get(word, 0.0) >= _LEAST_GUESS
        return choices if is_likely else [it._replace(tier=FILLER) for it in choices]

    def candidates() -> Iterator[str]:
        yield from probabilities
        yield from (word for word in dict.fromkeys(rules.further_types(typed)) if word not in probabilities)

    def best() -> Iterator[str]:
        room = count
        for word in filter(is_usable, candidates()):
            yield word
            room -= choices_of(word)[0].tier != FILLER
            if room <= 0:
                return

    asked_for = list(islice(filter(is_usable, rules.asked_for(typed)), _MOST_ASKED_FOR))
    entries = []
    for word in dict.fromkeys((*best(), *asked_for)):
        probability, fit = probabilities.get(word, 0.0), match_score(typed, word) if typed else EXACT
        weight, choices = probability, choices_of(word)
        if fit == EXACT and word in asked_for:
            kind = next((each.kind for each in choices[0].meaning.symbols), "")
            is_enum = kind == "enum" or (kind == "enum_constant" and len(typed) > 1)
            weight = max(probability, _EXPECTED_ENUM if is_enum else _ASKED_FOR)
        for meaning, tier in choices:
            tier = tier if fit == EXACT else max(tier, ORDINARY)
            key = (fit <= HUMPS, tier, -weight * meaning.share)
            entries.append((key, Selected(word, meaning, probability * meaning.share)))
    # A word in the last tier is moved down, not out: the user may be looking for it.
    kept = sorted(entries, key=lambda it: (it[0][0], ORDINARY if it[0][1] == LAST else it[0][1], it[0][2]))[
        :count
    ]
    return [selected for _, selected in sorted(kept, key=lambda it: it[0])]
