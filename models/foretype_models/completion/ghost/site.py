"""Finds what ghost text would replace: the word or the literal that is being typed, or nothing."""

from dataclasses import replace
from typing import NamedTuple

from foretype_models.completion.literals.cursor import open_literal
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.ranking.session import DocumentSession


class Site(NamedTuple):
    context: CompletionContext  # its text has blanks in place of a literal
    text: str  # the document's
    typed: str
    start: int  # offsets in the document
    end: int
    shift: int = 0  # from an offset after the cursor in the context's text to that in the document


def site_at(session: DocumentSession, query: Query) -> Site | None:
    """None in a comment, or in the middle of a word or a literal."""
    if context := session.locate(query):
        cursor = context.cursor
        return (
            Site(context, query.text, context.typed, cursor.start, cursor.end)
            if cursor.end == cursor.offset
            else None
        )
    if not (literal := open_literal(session.buffer, query.offset)):
        return None
    # Blanks take the literal's place, so that all that is typed of it shares one context.
    blanked = f"{query.text[: literal.start]}  {query.text[literal.end :]}"
    context = session.locate(replace(query, text=blanked, offset=literal.start + 1))
    shift = len(query.text) - len(blanked)
    return Site(context, query.text, literal.typed, literal.start, literal.end, shift) if context else None
