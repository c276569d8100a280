"""Makes the ghost text for a query: decodes tokens, lays them out, and chooses where to stop."""

from collections.abc import Callable
from dataclasses import replace

from foretype_models.completion.ghost.choice import best_ending
from foretype_models.completion.ghost.decoding import decode
from foretype_models.completion.ghost.draft import Draft, Ending
from foretype_models.completion.ghost.indentation import breaks_line
from foretype_models.completion.literals.cursor import open_literal
from foretype_models.completion.suggestion import Suggestion, TextEdit, with_import_edits
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.ranking.ranker import Ranker
from foretype_models.ranking.session import DocumentSession

_LEAST_FOR_A_NEW_LINE = 0.95  # the user may be done, which the mixer cannot know


def ghost_text(
    session: DocumentSession,
    query: Query,
    threshold: float,
    selected: str,
    between_tokens: Callable[[], None],
) -> Suggestion | None:
    """Its edit lies on the cursor's line. It replaces what is typed, and the closers that it repeats."""
    context, literal = session.locate(query), None
    if context is None and not selected and (literal := open_literal(session.buffer, query.offset)):
        # Blanks take the literal's place, so that all that is typed of it shares one context.
        blanked = f"{query.text[: literal.start]}  {query.text[literal.end :]}"
        context = session.locate(replace(query, text=blanked, offset=literal.start + 1))
    if context is None or context.cursor.end > context.cursor.offset:
        return None
    typed = literal.typed if literal else context.typed
    endings = _endings(session.ranker, context, threshold, selected, typed, between_tokens)
    ending = best_ending([it for it in endings if it.text.startswith(selected)])
    if ending is None:
        return None
    start, end = (literal.start, literal.end) if literal else (context.cursor.start, query.offset)
    if ending.repeated:
        last_closer = int(context.buffer.ends[context.cursor.below + ending.repeated - 1])
        end = last_closer + len(query.text) - len(context.query.text)
    edits = with_import_edits(TextEdit(start, end, ending.text), ending.imports, context.buffer)
    return Suggestion(edits=edits, confidence=ending.confidence, imports=ending.imports)


def _endings(
    ranker: Ranker,
    context: CompletionContext,
    threshold: float,
    selected: str,
    typed: str,
    between_tokens: Callable[[], None],
) -> list[Ending]:
    draft, written = Draft(context, selected or typed), ""
    for token in decode(ranker, context, selected, "" if context.typed else typed):
        is_selected = len(written) < len(selected)
        gap = (
            selected[len(written) :].partition(token.text)[0] if is_selected else draft.gap_before(token.kind)
        )
        if gap and written == context.typed and not selected:
            break  # the word may not be finished, and a space will say that it is
        if breaks_line(gap) and not is_selected and token.probability < _LEAST_FOR_A_NEW_LINE:
            break
        if draft.confidence * token.probability < threshold or not draft.add(token, gap):
            break
        written += gap + token.text
        between_tokens()
    return [it for it in draft.endings if it.confidence >= threshold]
