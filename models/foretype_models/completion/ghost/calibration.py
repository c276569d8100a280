"""Turns the ranker's probability of a token into the chance that ghost text which holds it is right.

It is a logistic regression, fitted on real changes. The mixer weighs the candidates against each other. This
also knows that the user may be done once a statement ends, and which kinds of evidence hold up in new code.
"""

import math
from itertools import takewhile

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.experts.analogy.expert import share_of_the_vote
from foretype_models.experts.context import CompletionContext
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
_LONGEST_HEADER = 60  # tokens


def calibration_features(context: CompletionContext, token: str, probability: float) -> list[float]:
    """In the order of `WEIGHTS`."""
    log_odds = math.log(max(probability, _LEAST) / max(1 - probability, _LEAST))
    language = context.query.language
    is_template, word = language.service(GhostChecker).follows_a_template(context, token), is_word(token)
    # A new statement may be one too many, unless the block lacks it or the ghost text has opened one.
    is_outside = context.generated.count("{") <= context.generated.count("}")
    statement = follows_a_statement(context) and is_outside and token != "}" and not is_template
    return [
        *(1, log_odds, word, word * log_odds, statement, statement * log_odds),
        *(share_of_the_vote(context, token), is_template),
    ]


def follows_a_statement(context: CompletionContext) -> bool:
    """Whether the ghost text so far ends one. A `;` in the header of a loop does not."""
    if not context.generated or context.generated[-1] not in context.query.language.statement_ends:
        return False
    near = list(takewhile(lambda it: it not in ("{", "}"), reversed(context.above[-_LONGEST_HEADER:])))
    return near.count("(") <= near.count(")")


def calibrated(context: CompletionContext, token: str, probability: float) -> float:
    if context.query.language.is_plain:  # their mixer is fitted on real changes alone
        return probability
    features = calibration_features(context, token, probability)
    return 1 / (
        1 + math.exp(-sum(it * weight for it, weight in zip(features, WEIGHTS.values(), strict=True)))
    )
