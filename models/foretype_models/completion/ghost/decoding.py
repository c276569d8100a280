"""Greedy decoding of a line, token by token."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foretype_models.completion.items import needed_import
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.experts import Experts
from foretype_models.experts.name_generation import generate_names
from foretype_models.java.syntax.declarations import Import
from foretype_models.ranking.features import CandidateFeatures
from foretype_models.ranking.session import DocumentSession
from foretype_models.tensors.arrays import Floats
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
    session: DocumentSession,
    context: CompletionContext,
    weigh: Callable[[CandidateFeatures], Floats],
    threshold: float,
    given: list[str],
) -> list[DecodedToken]:
    """`given` tokens are taken as certain: the user has selected them in the list."""
    steps: list[DecodedToken] = []
    certain, confidence, layout = list(given), 1.0, context.layout
    while len(steps) < _MOST_TOKENS:
        extra = [step.token for step in steps]
        previous = (extra or context.above or [START])[-1]
        gaps = layout.after(previous)  # [kind of the next token, gap]
        if certain and not is_name(certain[0]):
            token = certain.pop(0)
            gap = layout.between(previous, token) if len(steps) >= max(len(given), 1) else ""
            steps.append(DecodedToken(token, gap, confidence))
            continue
        has_word = offers_a_word(steps[len(given) :], "" if given else context.typed)
        bar = max(threshold, confidence * surely(threshold) * has_word)
        if steps and confidence * (1 - gaps[:, NEW_LINE].min()) < bar:
            break
        hearing = session.consult(context, extra)
        experts = hearing.experts
        if certain:
            token = certain.pop(0)
        elif evidence := hearing.evidence("" if steps else context.typed):
            chances = weigh(evidence)
            if steps:
                chances = chances * (1 - gaps[evidence.kinds, NEW_LINE])
            else:
                chances = layout.given_the_gap(chances, evidence.kinds, context.typed)
                chances = chances * (evidence.match_scores == EXACT)
            token, confidence = (
                evidence.words[int(chances.argmax())],
                confidence * _calibrated(float(chances.max())),
            )
            if confidence < bar or confidence == 0 or _is_guessed_package(token, experts):
                break
        else:
            break
        needed = needed_import(token, context, experts.semantics) if is_name(token) else None
        steps.append(
            DecodedToken(token, layout.between(previous, token) if steps else "", confidence, needed)
        )
        certain = certain or _call_of(token, experts)
    return steps


def _calibrated(chance: float) -> float:
    likely, unlikely = math.pow(chance, _SLOPE) * math.exp(_SHIFT), math.pow(max(1 - chance, 0), _SLOPE)
    return likely / (likely + unlikely)


def _call_of(token: str, experts: Experts) -> list[str]:
    """The brackets that must follow a name declared as a method. The networks cannot know of those."""
    semantics = experts.semantics
    visible = semantics.names.get(token) if is_name(token) else None
    if not visible or semantics.place != "code" or semantics.declaring or token in semantics.called_for:
        return []
    if experts.above[-1:] in (["::"], ["@"]) or any(symbol.kind != "method" for symbol in visible.symbols):
        return []
    takes_nothing = semantics.exhaustive and not any(symbol.parameters for symbol in visible.symbols)
    return ["(", ")"] if takes_nothing else ["("]


def _is_guessed_package(token: str, experts: Experts) -> bool:
    """The network knows the packages that it was trained on, which are nobody else's."""
    semantics, project = experts.semantics, experts.project
    if semantics.place != "import" or not is_name(token):
        return False
    is_used = experts.file.has(token) or (project and project.view.has(token))
    return not (
        is_used or token in semantics.names or token in generate_names(semantics, experts.above, experts.key)
    )
