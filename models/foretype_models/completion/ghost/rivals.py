"""The tokens that compete for one place of ghost text: the pretrained model's, and the mixer's best."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from foretype_models.completion.ghost.calibration import calibrated, follows_a_statement
from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.ghost.decoding import (
    LITERALS,
    DecodedToken,
    Step,
    likeliest_tokens,
    text_of,
    token_probabilities,
)
from foretype_models.pretrained.draft_text import DraftText
from foretype_models.ranking.ranker import Ranker
from foretype_models.tensors.arrays import Floats
from foretype_models.text.language import Language
from foretype_models.text.tokens import is_name, is_word

_MIXERS_TOKENS = 3
_NEVER_GROW = frozenset("()[]{};,")  # so the piece after them need not be waited for
_LOOKED_AHEAD = 24  # tokens
_LEAST = 1e-3
_LONG = 8  # tokens or letters, past which more tell nothing


class Rivals(NamedTuple):
    tokens: list[DecodedToken]
    features: Floats  # [tokens, FEATURE_NAMES]
    is_first_drafted: bool


def drafted_token(draft: DraftText, start: int, language: Language) -> DecodedToken | None:
    """The draft's next token, waited for until it is whole. None at a comment, or at the draft's end."""
    while True:
        text = draft.text[start:]
        kind, first, end = next(language.scan(text), ("", len(text), len(text)))
        if text[:first].strip():
            return None
        if end < len(text) or kind in _NEVER_GROW or not draft.extend():
            break
    is_whole = end < len(text) or not language.is_open(text, 0, end)
    return DecodedToken(kind, text[first:end], 0.0, text[:first]) if kind and is_whole else None


def _drafted_after(step: Step, draft: DraftText, token: DecodedToken) -> list[str]:
    """What follows a list of names that starts with the token. An arrow there makes them parameters."""
    written, language = [*step.written, token], step.context.query.language
    following: list[str] = []
    while len(following) < _LOOKED_AHEAD and (found := drafted_token(draft, len(text_of(written)), language)):
        written.append(found)
        following.append(found.kind)
        if not is_name(found.kind) and found.kind not in (",", ")"):
            break
    return [*following, *step.context.below]


def rivals_at(ranker: Ranker, step: Step, draft: DraftText) -> Rivals:
    """Those that the language allows, each described by what both models make of it."""
    context, start = step.context, len(text_of(step.written))
    language = context.query.language
    drafted, checker = drafted_token(draft, start, language), language.service(GhostChecker)
    mixed = {_identity(it): it for it in islice(likeliest_tokens(ranker, step), _MIXERS_TOKENS)}
    by_kind = token_probabilities(ranker, step)
    gap = drafted.gap if drafted else ""
    breaks = draft.chance(start, "\n").least if "\n" in gap else 1.0
    start += gap.rfind("\n") + 1
    tokens = {_identity(drafted): drafted} if drafted else {}
    for text, token in mixed.items():
        tokens.setdefault(text, token._replace(gap=gap) if "\n" in gap else token)
    allowed = [
        it
        for it in tokens.values()
        if checker.may_write(context, it.kind)
        or (it is drafted and checker.may_write(context.before(_drafted_after(step, draft, it)), it.kind))
    ]

    drafts_best = draft.chance(start, drafted.text).least if drafted else 0.0
    mixers_best = next(iter(mixed.values()), DecodedToken("", "", 0.0))
    place = {
        "draft's best": _log_odds(drafts_best),
        "mixer's best": _log_odds(mixers_best.probability),
        "no candidate": _log_odds(1 - sum(by_kind.values())),
        "draft is refused": bool(drafted) and drafted not in allowed,
        "line break": "\n" in gap,
        "doubt of the line break": 1 - breaks,
        "begun": bool(step.typed),
        "tokens written": min(len(step.written), _LONG) / _LONG,
        "first token": not step.written,
        "starts a statement": follows_a_statement(context),
        "replaces text": bool(context.edits.deleted.changed),
        "length of the edit": math.log1p(context.edits.typed),
    }
    rows = []
    for token in allowed:
        kind, name, chance = token.kind, _identity(token), draft.chance(start, token.text)
        mixers = mixed[name].probability if name in mixed else by_kind.get(name, 0.0)
        features = place | {
            "drafted": token is drafted,
            "mixer's first": name == _identity(mixers_best),
            "draft, at least": _log_odds(chance.least),
            "draft, at most": _log_odds(chance.most),
            "mixer": _log_odds(mixers),
            "mixer, calibrated": _log_odds(calibrated(context, kind, mixers)),
            "mixer, of its kind": _log_odds(by_kind.get(kind, 0.0)),
            "word": is_word(kind),
            "name": is_name(kind),
            "unknown name": is_name(kind) and not context.is_in_use(kind),
            "literal": kind in LITERALS,
            "blank": kind.isspace(),
            "closes a block": kind == "}",
            "length": math.log(min(len(token.text), _LONG**2)),
            "was deleted": kind in context.edits.deleted.changed,
            "follows the cursor": context.below[:1] == [kind],
        }
        rows.append([features[it] for it in FEATURE_NAMES])
    return Rivals(allowed, np.array(rows, np.float32).reshape(-1, len(FEATURE_NAMES)), drafted in allowed)


FEATURE_NAMES = (
    *("drafted", "mixer's first", "draft, at least", "draft, at most", "mixer", "mixer, calibrated"),
    *("mixer, of its kind", "word", "name", "unknown name", "literal", "blank", "closes a block", "length"),
    *(
        "was deleted",
        "follows the cursor",
        "draft's best",
        "mixer's best",
        "no candidate",
        "draft is refused",
    ),
    *("line break", "doubt of the line break", "begun", "tokens written", "first token"),
    *("starts a statement", "replaces text", "length of the edit"),
)


def _identity(token: DecodedToken) -> str:
    """Two literals differ by their text, whereas two line breaks are one whatever their indent."""
    return token.text if token.kind in LITERALS else token.kind


def _log_odds(probability: float) -> float:
    return math.log(max(probability, _LEAST) / max(1 - probability, _LEAST))
