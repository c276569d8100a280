"""Greedy decoding of a line, token by token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from foretype_models.completion.call_brackets import certain_brackets
from foretype_models.completion.legality import sure_meaning
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.name_generation import generate_names
from foretype_models.java.syntax.declarations import Import
from foretype_models.ranking.ranker import Ranker
from foretype_models.text.lexer import START, is_name, is_word
from foretype_models.text.spacing import NEW_LINE
from foretype_models.text.word_list import EXACT

_MOST_TOKENS = 20
_LATER_DOUBT = 0.085  # 0.97 at the default threshold
_SLOPE, _SHIFT = 0.89, -0.25  # in log-odds: on projects unlike its own, the mixer is a little too sure


@dataclass(frozen=True)
class DecodedToken:
    token: str
    gap: str
    confidence: float  # that the line is right up to and including this token
    needs_import: Import | None = None


def surely(threshold: float) -> float:
    """The bar for a token that saves little or risks much: punctuation alone, or what follows the first word.

    A doubtful token there would spoil a sure start, and is offered anyway once that start is accepted.
    """
    return math.pow(threshold, _LATER_DOUBT)


def offers_a_word(steps: Sequence[DecodedToken], typed: str) -> bool:
    return any(is_word(step.token) for number, step in enumerate(steps) if number or step.token != typed)


def decode(
    ranker: Ranker, context: CompletionContext, threshold: float, given: list[str]
) -> list[DecodedToken]:
    """`given` tokens are taken as certain: the user has selected them in the list."""
    steps: list[DecodedToken] = []
    certain, confidence, layout, typed = list(given), 1.0, context.layout, context.typed
    while len(steps) < _MOST_TOKENS:
        if steps:
            context = context.followed_by(steps[-1].token)
        previous = (context.above or [START])[-1]
        gaps = layout.after(previous)  # [kind of the next token, gap]
        if certain and not is_name(certain[0]):
            token = certain.pop(0)
            gap = layout.between(previous, token) if len(steps) >= max(len(given), 1) else ""
            steps.append(DecodedToken(token, gap, confidence))
            continue
        has_word = offers_a_word(steps[len(given) :], "" if given else typed)
        bar = max(threshold, confidence * surely(threshold) * has_word)
        if steps and confidence * (1 - gaps[:, NEW_LINE].min()) < bar:
            break
        if certain:
            token = certain.pop(0)
        elif ranking := ranker.rank(context):
            if steps:
                chances = ranking.probabilities * (1 - gaps[ranking.kinds, NEW_LINE])
            else:
                chances = ranking.given_spacing(context).probabilities * (ranking.match_scores == EXACT)
            token = ranking.words[int(chances.argmax())]
            confidence *= _calibrated(float(chances.max()))
            if confidence < bar or confidence == 0 or _is_guessed_package(token, context):
                break
            if not sure_meaning(context, token):
                break
        else:
            break
        needed = meaning.needs_import if (meaning := sure_meaning(context, token)) else None
        steps.append(
            DecodedToken(token, layout.between(previous, token) if steps else "", confidence, needed)
        )
        certain = certain or certain_brackets(token, context)
    return steps


def _calibrated(chance: float) -> float:
    likely, unlikely = math.pow(chance, _SLOPE) * math.exp(_SHIFT), math.pow(max(1 - chance, 0), _SLOPE)
    return likely / (likely + unlikely)


def _is_guessed_package(token: str, context: CompletionContext) -> bool:
    """The network knows the packages that it was trained on, which are nobody else's."""
    if context.semantics.place != "import" or not is_name(token):
        return False
    return not (
        context.is_in_use(token) or token in context.semantics.names or token in generate_names(context)
    )
