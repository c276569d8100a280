"""Makes the ghost text for a query: decodes tokens, chooses where to stop, and checks the text."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, chain, islice

from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.ghost.choice import LEAST_KEYS, best_length, costs_of, keys_in
from foretype_models.completion.ghost.decoding import (
    MOST_TOKENS,
    Choose,
    DecodedToken,
    Step,
    calibrated_token,
    decode,
    likeliest_tokens,
    text_of,
)
from foretype_models.completion.ghost.drafting import Drafting
from foretype_models.completion.ghost.extent import in_time, likely_start, line_or_body
from foretype_models.completion.ghost.history import Around, GhostHistory, PlacedTokens
from foretype_models.completion.ghost.prose import has_room_for_words, prose_text, typed_in_prose
from foretype_models.completion.ghost.site import Site, site_at
from foretype_models.completion.ghost.steering import Steering
from foretype_models.completion.suggestion import Suggestion
from foretype_models.experts.context import Query
from foretype_models.ranking.ranker import Ranker
from foretype_models.ranking.session import DocumentSession

GHOST_THRESHOLD = 0.4
_SURE = 0.9  # a statement that the mixer finds likelier is not put to the pretrained model
_WORTH_GUESSING = 0.3
_OTHER_STARTS = 3


@dataclass(frozen=True)
class GhostRequest:
    threshold: float = GHOST_THRESHOLD
    selected: str = ""  # the text of the list's selected item, with which it must start
    is_invoked: bool = False  # by hand: the best line or body, however unsure
    was_last_read: bool = True  # false if the user typed on without stopping at the last text
    drafting: Drafting | None = None
    history: GhostHistory = field(default_factory=GhostHistory)
    give_way: Callable[[], None] = lambda: None  # may raise; the same query then resumes where it stopped
    while_waiting: Callable[[], None] = lambda: None  # likewise, but called while the model is waited for


def ghost_text(session: DocumentSession, query: Query, request: GhostRequest) -> Suggestion | None:
    """Its edit lies on the cursor's line. It replaces what is typed, and the closers that it repeats."""
    if request.was_last_read:
        request.history.note_reading(query.offset)
    site, drafting = site_at(session, query), request.drafting
    if request.selected and (site is None or site.typed != site.context.typed):
        return None
    if not (drafting and drafting.drafter.is_ready):
        return site and _code(session.ranker, site, request, None)
    typed = site.typed if site else typed_in_prose(query)
    if typed is None:
        return None
    drafting.begin(query, len(typed), request.is_invoked)
    found = site and _code(session.ranker, site, request, drafting)
    # A string's next words may be sure though its end is not.
    is_prose = not site or (typed.startswith('"') and len(typed) > 1)
    if not found and is_prose and has_room_for_words(query):
        draft = drafting.draft(typed, "", request.while_waiting)
        threshold = 0 if request.is_invoked else request.threshold
        found = prose_text(draft, query, threshold, request.history.prose)
    drafting.end()
    return found


def _code(ranker: Ranker, site: Site, request: GhostRequest, drafting: Drafting | None) -> Suggestion | None:
    choose: Choose = partial(calibrated_token, ranker)
    guess: list[DecodedToken] = []
    if drafting:
        guess, is_sure = _guess(site, request, choose)
        if request.is_invoked or not is_sure:
            choose = Steering(ranker, drafting, text_of(guess), request.while_waiting)
    if request.is_invoked:
        return _invoked(ranker, site, request, choose)
    history, place = request.history, Around.of(site.text, site.start, site.end)
    decoded = history.code.doubted(place, decode(site, request.selected, choose, request.give_way))
    if isinstance(choose, Steering):
        decoded = in_time(decoded, guess, choose.is_overdue)
    likely, doubtful = likely_start(site, decoded, request.threshold, bool(request.selected))
    given = keys_in(request.selected or site.typed)
    is_drafted = isinstance(choose, Steering) and choose.has_drafted
    costs = costs_of(site.context.query.language, is_drafted)
    found, kept = _checked(site, request, likely[: best_length(likely, given, request.threshold, costs)])
    # What the rules leave may no longer be worth its risk.
    if (length := best_length(likely[:kept], given, request.threshold, costs)) < kept:
        found, kept = _checked(site, request, likely[:length])
    history.code.remember(place, likely[:kept])
    history.drafted = PlacedTokens(place, [*likely, *doubtful] if is_drafted else [])
    return found


def _invoked(ranker: Ranker, site: Site, request: GhostRequest, choose: Choose) -> Suggestion | None:
    """If the rules leave nothing of the best text, such as a `}` that is there, it is begun otherwise."""
    others = (
        it.text for it in islice(likeliest_tokens(ranker, Step(site.context, site.typed)), _OTHER_STARTS)
    )
    for start in chain([request.selected], () if request.selected else others):
        decoded = decode(site, start, choose, request.give_way)
        tokens = line_or_body(site, decoded, may_fill_body=isinstance(choose, Steering))
        if found := _checked(site, request, tokens)[0]:
            return found
    return None


def _guess(site: Site, request: GhostRequest, choose: Choose) -> tuple[list[DecodedToken], bool]:
    """The mixer's own text up to the end of the statement, and whether it is sure of all that."""
    tokens, confidence = list[DecodedToken](), 1.0
    for token in islice(decode(site, request.selected, choose, request.give_way), MOST_TOKENS):
        tokens.append(token)
        confidence *= token.probability
        if confidence < _WORTH_GUESSING or token.kind in site.context.query.language.statement_ends:
            return tokens, confidence >= _SURE
    return tokens, False


def _checked(site: Site, request: GhostRequest, tokens: list[DecodedToken]) -> tuple[Suggestion | None, int]:
    """What the language's rules leave of the tokens, if that saves keys, and how many tokens that is."""
    query, text = site.context.query, text_of(tokens)
    given, least = keys_in(request.selected or site.typed), 1 if request.is_invoked else LEAST_KEYS
    if keys_in(text) - given < least:
        return None, 0
    if not (checked := query.language.service(GhostChecker).longest_valid_start(site, text)):
        return None, 0
    edit, cursor = checked.suggestion.edits[0], site.start + len(site.typed)
    saved = keys_in(edit.text) - given - keys_in(site.text[cursor : edit.end])
    if saved < least or not edit.text.lstrip().startswith(request.selected):
        return None, 0
    kept = sum(end <= checked.length for end in accumulate(len(it.gap + it.text) for it in tokens))
    return replace(checked.suggestion, confidence=math.prod(it.probability for it in tokens[:kept])), kept
