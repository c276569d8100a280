"""Reads a proposed text as the tokens that follow those above the cursor."""

import re
from itertools import islice, takewhile

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.lexer import QUOTED, scan
from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.limits import MAX_GHOST_TOKENS
from foretype_models.text.tokens import CHARACTER, STRAY, STRING

STATEMENT_ENDS = (";", "{", "}")
AFTER_A_BLOCK = ("else", "catch", "finally")
_COMMENTS = re.compile(r"(?:\s*+(?://[^\r\n]*+|/\*.*?\*/))++", re.DOTALL)
_LAST_COMMENT = re.compile(r"[ \t]*(?://[^\r\n]*|/\*[^\r\n]*?\*/)")


class Proposal:
    """Positions are those of `code`, in which the text's own tokens run from `first` to `code.end`."""

    def __init__(self, context: CompletionContext, text: str) -> None:
        scanned = islice(scan(text), MAX_GHOST_TOKENS)
        self._spans = list(takewhile(lambda it: _is_whole(text, *it[:2]), scanned))
        self.context, self.text, self.first = context, text, len(context.above)
        self.code = Code([*context.above, *(token for token, _, _ in self._spans)])
        self.tokens, self.blocks = self.code.tokens, Blocks(self.code, "")

    def length_up_to(self, end: int) -> int:
        """The characters of the text that hold its tokens before a position."""
        return self._spans[end - self.first - 1][2] if end > self.first else 0

    def spelling(self, at: int) -> str:
        buffer, index = self.context.buffer, self.context.cursor.above + at - self.first
        if at < self.first:
            return buffer.text[buffer.starts[index] : buffer.ends[index]]
        _, start, end = self._spans[at - self.first]
        return self.text[start:end]

    def gap_before(self, at: int) -> str:
        """The blank space and the comments before a token."""
        return self.text[self.length_up_to(at) : self._spans[at - self.first][1]]

    def last_comment(self) -> str:
        """The comment that follows its last token on the same line, with the space before it."""
        found = _LAST_COMMENT.match(self.text, self.length_up_to(self.code.end))
        return found[0].rstrip() if found else ""

    def only_comments(self) -> str:
        """Its whole comments, if it has no code."""
        found = None if self._spans else _COMMENTS.match(self.text)
        return found[0].rstrip() if found else ""

    def is_in_own_bracket(self, at: int) -> bool:
        return self.code.parent[at] >= self.first

    def holds_statements(self, opener: int) -> bool:
        """Whether a bracket is around statements or members, as the whole file is."""
        return opener < 0 or (self.tokens[opener] == "{" and self.blocks.role(opener) != "array")

    def ends_a_statement(self, at: int) -> bool:
        """Whether a token is a block's brace, or a `;` outside the header of a `for` or a `try`."""
        token = self.tokens[at]
        return token in STATEMENT_ENDS and self.holds_statements(at if token == "{" else self.code.parent[at])


def _is_whole(text: str, token: str, start: int) -> bool:
    quoted = QUOTED.match(text, start) if token in (STRING, CHARACTER) else None
    return bool(quoted[f"{quoted.lastgroup}_end"]) if quoted else token != STRAY
