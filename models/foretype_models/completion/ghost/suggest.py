"""Makes the ghost text for a query: decodes tokens, chooses where to stop, and checks the text."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.ghost.choice import best_length
from foretype_models.completion.ghost.decoding import DecodedToken, decode
from foretype_models.completion.ghost.site import Site, site_at
from foretype_models.completion.suggestion import Suggestion
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.ranking.ranker import Ranker
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.spacing import NEW_LINE, kind_of

_AFTER_A_BLOCK = ("else", "catch", "finally", ")", ";", ",")
_LEAST_KEYS = 2  # or Tab would save none


def ghost_text(
    session: DocumentSession,
    query: Query,
    threshold: float,
    selected: str,
    between_tokens: Callable[[], None],
) -> Suggestion | None:
    """Its edit lies on the cursor's line. It replaces what is typed, and the closers that it repeats."""
    site = site_at(session, query)
    if site is None or (selected and site.typed != site.context.typed):
        return None
    given = selected or site.typed
    draft = list(_draft(session.ranker, site, threshold, selected, between_tokens))
    draft = draft[: best_length([token for token, _ in draft], _keys(given), threshold)]
    text = "".join(piece for _, piece in draft)
    text = text if "{" in text else text.rstrip("} \n")  # most editors close a block by themselves
    checker = query.language.service(GhostChecker)
    if _keys(text) - _keys(given) < _LEAST_KEYS or not (checked := checker.longest_valid_start(site, text)):
        return None
    edit = checked.suggestion.edits[0]
    saved = _keys(edit.text) - _keys(given) - _keys(query.text[query.offset : edit.end])
    if saved < _LEAST_KEYS or not edit.text.lstrip().startswith(selected):
        return None
    ends = accumulate(len(piece) for _, piece in draft)
    kept = (token.probability for (token, _), end in zip(draft, ends, strict=True) if end <= checked.length)
    return replace(checked.suggestion, confidence=math.prod(kept))


def _draft(
    ranker: Ranker, site: Site, threshold: float, selected: str, between_tokens: Callable[[], None]
) -> Iterator[tuple[DecodedToken, str]]:
    """The tokens that are likely enough together, each with its text and the space before it."""
    context, text, tokens, confidence = site.context, "", list[str](), 1.0
    for token in decode(ranker, context, selected, "" if context.typed else site.typed):
        if len(text) < len(selected):
            gap = selected[len(text) :].partition(token.text)[0]
        else:
            gap = _gap(context, tokens[-1], token.kind) if tokens else ""
        confidence *= token.probability
        if confidence < threshold or _follows_a_block(tokens, token.kind):
            return
        if gap and text == context.typed and not selected:
            return  # the word may not be finished, and a space will say that it is
        yield token, gap + token.text
        text += gap + token.text
        tokens.append(token.kind)
        between_tokens()


def _gap(context: CompletionContext, previous: str, token: str) -> str:
    if context.query.language.is_plain:
        return ""
    if previous == ";":  # the layout will break the line, unless this is the header of a loop
        return " " * (token != ")")
    breaks = context.layout.after(previous)[kind_of(token), NEW_LINE] > 0.5
    return "\n" if breaks else context.layout.between(previous, token)


def _follows_a_block(tokens: list[str], token: str) -> bool:
    """One block or member is written at a time."""
    return tokens[-1:] == ["}"] and tokens.count("}") >= tokens.count("{") and token not in _AFTER_A_BLOCK


def _keys(text: str) -> int:
    return len("".join(text.split()))
