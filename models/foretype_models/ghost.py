"""Ghost text: the rest of the line, for as many tokens as the mixer is sure of."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from foretype_models.arrays import Floats
from foretype_models.context import FileContext, Site
from foretype_models.lexer import PLACEHOLDERS, START, STRING, is_word, lex
from foretype_models.mixer.evidence import Evidence, gather
from foretype_models.network.vocabulary import NAME_CLASS
from foretype_models.spacing import (
    NEW_LINE,
    SPACE,
    TOUCHING,
    count_gaps,
    gap_between,
    gap_chances,
    gaps_before,
    kind_of,
)
from foretype_models.word_list import EXACT

_MOST_TOKENS = 20
_OWN_STYLE_TOKENS = 1500
_GAP_NOT_TYPED_YET = 0.05  # likelihood that a cursor touching a token still has a space to come
_PUNCTUATION_DOUBT = 0.25  # punctuation alone saves little, so it is allowed this share of the usual doubt
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_REST_OF_LINE = re.compile(r"[^\r\n]*")


@dataclass(frozen=True)
class Ghost:
    """`text` replaces the document's [start:end], which holds the typed word and closers that it repeats."""

    start: int
    end: int
    text: str
    confidence: float


@dataclass(frozen=True)
class Step:
    token: str
    gap: str
    confidence: float  # that the line is right up to and including this token


def continue_line(
    context: FileContext,
    site: Site,
    weigh: Callable[[Evidence], Floats],
    usual_gaps: Floats,
    threshold: float,
    selected: str,
) -> Ghost | None:
    text, cursor = site.query.text, site.cursor
    rest = _REST_OF_LINE.match(text, cursor.offset)
    ahead = lex(rest[0]) if rest else []
    if any(token not in (")", "]", "}", ">", ";", ",", "{") for token in ahead):
        return None  # code follows on this line, and a continuation would collide with it
    steps = _extend(context, site, weigh, _spacing(context, site, usual_gaps), threshold, lex(selected))
    steps, repeated = _fit_before(steps, ahead)
    if not any(is_word(step.token) for step in steps if step is not steps[0] or step.token != site.typed):
        steps = [step for step in steps if 1 - step.confidence <= _PUNCTUATION_DOUBT * (1 - threshold)]
        steps, repeated = _fit_before(steps, ahead)
    written = "".join(step.gap + step.token for step in steps)
    if len(written) - len(site.typed) - repeated < 2 or not written.startswith(selected):
        return None
    end = int(context.buffer.ends[cursor.below + repeated - 1]) if repeated else cursor.offset
    return Ghost(cursor.start, end, written, steps[-1].confidence)


def _extend(
    context: FileContext,
    site: Site,
    weigh: Callable[[Evidence], Floats],
    spacing: Callable[[int], Floats],
    threshold: float,
    given: list[str],
) -> list[Step]:
    """Greedy decoding. `given` tokens are taken as certain: the user has selected them in the list."""
    steps = [Step(token, "", 1.0) for token in given[:_MOST_TOKENS]]
    while len(steps) < _MOST_TOKENS:
        extra = [step.token for step in steps]
        previous = (extra or site.above or [START])[-1]
        gaps = spacing(kind_of(previous))  # [kind of the next token, gap]
        sure = steps[-1].confidence if steps else 1.0
        if steps and sure * (1 - gaps[:, NEW_LINE].min()) < threshold:
            break
        evidence = gather(context.consult(site, extra), "" if steps else site.typed)
        if evidence is None:
            break
        unlisted = gaps[[NAME_CLASS, kind_of(STRING)]].mean(0)  # what is no candidate is a name or a literal
        chances, gaps = weigh(evidence), gaps[evidence.kinds]
        if steps:
            chances = chances * (1 - gaps[:, NEW_LINE])
        else:
            chances = _given_the_gap(chances, gaps, unlisted, context, site) * (evidence.affinities == EXACT)
        best = int(chances.argmax())
        token, confidence = evidence.words[best], sure * float(chances[best])
        if confidence < threshold or confidence == 0:
            break
        spaced = gaps[best, SPACE] > gaps[best, TOUCHING] or (
            previous not in PLACEHOLDERS and lex(previous + token) != [previous, token]
        )
        steps.append(Step(token, " " if steps and spaced else "", confidence))
    return steps


def _given_the_gap(
    chances: Floats, gaps: Floats, unlisted: Floats, context: FileContext, site: Site
) -> Floats:
    """Bayes' rule: the space or line break before the cursor tells which token is coming."""
    above = site.cursor.above
    if not above:
        return chances
    gap = gap_between(site.query.text, int(context.buffer.ends[above - 1]), site.cursor.start)
    joint = chances * gaps[:, gap]
    total = float(joint.sum() + (1 - chances.sum()) * unlisted[gap])
    pending = _GAP_NOT_TYPED_YET * (1 - total) if gap == TOUCHING and not site.typed else 1e-6
    return joint / (total + pending)


def _spacing(context: FileContext, site: Site, usual_gaps: Floats) -> Callable[[int], Floats]:
    """Gap chances after a kind of token: this file's way, else the project's, else the usual one."""
    buffer, above = context.buffer, site.cursor.above
    first = max(above - _OWN_STYLE_TOKENS, 0)
    ids = context.numbering.ids("above", site.above)[first - site.first :]
    gaps = gaps_before(buffer.text, buffer.starts[first:above], buffer.ends[first:above])
    scopes = [site.query.knowledge.counts.gap_counts, count_gaps(context.numbering.kinds[ids], gaps)]
    return lambda kind: gap_chances(usual_gaps[kind], [counts[kind] for counts in scopes])


def _fit_before(steps: list[Step], ahead: list[str]) -> tuple[list[Step], int]:
    """The longest start of `steps` that can stand before the closers `ahead`, and how many it repeats.

    With closers ahead, a bracket that the ghost text opens and does not close would capture one of them.
    """
    if not ahead:
        return steps, 0
    opened: list[str] = []
    repeated = 0
    fitting: tuple[list[Step], int] = [], 0
    for length, step in enumerate(steps, 1):
        token = step.token
        if token in _CLOSER_OF:
            opened.append(_CLOSER_OF[token])
        elif opened and token == opened[-1]:
            opened.pop()
        elif not opened and ahead[repeated : repeated + 1] == [token]:
            repeated += 1
        elif token in (")", "]", "}", ";") and (opened or repeated < len(ahead)):
            break
        if token == "{" and repeated < len(ahead):
            break
        if not opened or repeated == len(ahead):
            fitting = steps[:length], repeated
    return fitting
