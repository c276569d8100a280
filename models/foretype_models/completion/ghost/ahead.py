"""Reads the text after the cursor, which ghost text must neither double nor damage."""

from dataclasses import dataclass

from foretype_models.experts.context import CompletionContext
from foretype_models.text.lexer import OPERATORS, end_of_line, lex

_CLOSERS = (")", "]", "}", ">", ";", ",", "{")
_GOES_ON = frozenset(OPERATORS) - {"}", "@", "++", "--"}  # on a later line, these continue the statement


@dataclass(frozen=True)
class Ahead:
    closers: list[str]  # on the cursor's line, before any comment: ghost text may replace them with its own
    blocker: str  # the next token after those, if the statement goes on where ghost text cannot reach
    has_comment: bool  # on the cursor's line, from which a line break would part it

    @staticmethod
    def of(context: CompletionContext) -> "Ahead":
        text, offset = context.query.text, context.cursor.offset
        rest = text[offset : end_of_line(text, offset)]
        on_the_line, closers = lex(rest), lex(rest.partition("/")[0])
        if any(token not in _CLOSERS for token in on_the_line):
            return Ahead([], on_the_line[0], False)
        later = context.below[len(closers) :][:1] if closers[-1:] not in ([";"], ["{"]) else []
        is_hidden = closers != on_the_line
        return Ahead(closers, later[0] if later and (later[0] in _GOES_ON or is_hidden) else "", "/" in rest)
