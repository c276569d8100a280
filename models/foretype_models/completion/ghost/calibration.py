"""Turns the ranker's probability of a token into the chance that ghost text which holds it is right.

It is a logistic regression, fitted on real changes. The mixer weighs the candidates against each other. This
also knows that the user may be done once a statement ends, and which kinds of evidence hold up in new code.
"""

import math

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.experts.analogy.expert import share_of_the_vote
from foretype_models.experts.context import CompletionContext
from foretype_models.text.language import Language
from foretype_models.text.tokens import is_word

# Fitted by `foretype-train calibration`.
WEIGHTS = {
    "any token": -0.02,
    "log odds": 0.79,
    "word": -0.35,
    "log odds of a word": -0.06,
    "statement": -0.3,
    "log odds of a statement": -0.39,
    "analogy": 0.13,
    "template": 0.2,
}
_LEAST = 1e-4


def calibration_features(context: CompletionContext, token: str, probability: float) -> list[float]:
    """In the order of `WEIGHTS`."""
    log_odds = math.log(max(probability, _LEAST) / max(1 - probability, _LEAST))
    language = context.query.language
    is_template, word = language.service(GhostChecker).follows_a_template(context, token), is_word(token)
    # A new statement may be one too many, unless the block lacks it.
    statement = _starts_a_statement(context.generated, language) and token != "}" and not is_template
    return [
        *(1, log_odds, word, word * log_odds, statement, statement * log_odds),
        *(share_of_the_vote(context, token), is_template),
    ]


def _starts_a_statement(generated: tuple[str, ...], language: Language) -> bool:
    """Outside any block or loop header that the ghost text has opened."""
    is_outside = all(generated.count(opener) <= generated.count(closer) for opener, closer in ("{}", "()"))
    return bool(generated) and generated[-1] in language.statement_ends and is_outside


def calibrated(context: CompletionContext, token: str, probability: float) -> float:
    if context.query.language.is_plain:  # their mixer is fitted on real changes alone
        return probability
    features = calibration_features(context, token, probability)
    return 1 / (
        1 + math.exp(-sum(it * weight for it, weight in zip(features, WEIGHTS.values(), strict=True)))
    )
