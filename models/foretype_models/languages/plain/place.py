"""What the experts and the list read of a place in a plain file, besides its tokens."""

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.plain.scanner import PlainScanner
from foretype_models.languages.plain.syntax import Region, Syntax

_MOST_CHARACTERS = 100_000


def syntax_of(context: CompletionContext) -> Syntax | None:
    language = context.query.language
    return language.syntax if isinstance(language, PlainScanner) else None


def text_before(context: CompletionContext) -> str:
    """The text up to the token, with the ghost text so far. Of a large file, only the end."""
    start = context.cursor.start
    return context.query.text[max(start - _MOST_CHARACTERS, 0) : start] + "".join(context.generated)


def region_at(context: CompletionContext) -> Region:
    syntax = syntax_of(context)
    return syntax.region_after(context.cached(text_before)) if syntax else Region.VALUE
