"""Breaks and indents the lines of ghost text as the file does."""

import re
from functools import cached_property

from foretype_models.experts.context import CompletionContext
from foretype_models.text.lexer import START, is_word, newline_of
from foretype_models.text.spacing import NEW_LINE, kind_of

STATEMENT_ENDS = (";", "{", "}")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_INDENT = re.compile(r"[ \t]*")
_DEFAULT_UNIT = "    "
_REACH = 400  # tokens that are searched for the file's unit of indentation


def breaks_line(text: str) -> bool:
    return "\n" in text or "\r" in text


class Lines:
    """The tokens above the cursor and those written after them, each with the indentation of its line."""

    def __init__(self, context: CompletionContext) -> None:
        self.tokens = context.above[:]
        self._context, self._text = context, context.query.text
        self._written: list[str] = []  # the indentation of each token written
        self._indent = self._indent_of_line(context.cursor.start)

    def gap_before(self, token: str) -> str:
        """The blank space that this file would put between the last token and this one."""
        previous, layout = (self.tokens or [START])[-1], self._context.layout
        if token == ":" and self._is_in_label(len(self.tokens)):
            return ""  # the layout cannot tell a label's colon from a conditional's
        breaks = layout.after(previous)[kind_of(token), NEW_LINE] > 0.5
        if previous == ";" and self.is_in_header:
            return " " * (token != ")")
        if breaks or (token != "{" and self._ends_a_label(len(self.tokens) - 1)):
            return newline_of(self._text) + self._indent_for(token)
        return layout.between(previous, token)

    def append(self, token: str, gap: str) -> None:
        if breaks_line(gap):
            self._indent = gap.lstrip("\r\n")
        self.tokens.append(token)
        self._written.append(self._indent)

    @property
    def is_in_header(self) -> bool:
        """Whether the last token is inside round brackets, where a `;` ends no statement."""
        opener = self._opener(len(self.tokens))
        return opener is not None and self.tokens[opener] == "("

    def statement_start(self, end: int) -> int:
        """The first token of the statement, or the part of one, that goes on to tokens[end]."""
        while end and self.tokens[end - 1] not in STATEMENT_ENDS and not self._ends_a_label(end - 1):
            end -= 1
        return end

    def _indent_for(self, token: str) -> str:
        last = len(self.tokens) - 1
        previous, start = self.tokens[last], self.statement_start(last)
        statement = self._indent_of(start)
        if token == "}" and (opener := self._opener(last + 1)) is not None:
            return self._indent_of_block(opener)
        if token in ("case", "default") and (label := self._earlier_label()) is not None:
            return self._indent_of(label)
        if previous == "{":
            return self._indent_of_block(last) + self._unit
        if self._ends_a_label(last):
            return statement + self._unit
        if previous == "}":
            return self._indent
        if (
            previous == ";"
            or token == "{"
            or (self.tokens[start] == "@" and (token == "@" or is_word(token)))
        ):
            return statement
        if self._indent != statement:
            return self._indent
        return statement + self._unit * (1 if is_word(token) and previous in (")", "else") else 2)

    def _indent_of_block(self, brace: int) -> str:
        """That of a lambda or an anonymous class is its own line's. Any other is its statement's."""
        start = self.statement_start(brace)
        while self._ends_a_header_part(start - 1):
            start = self.statement_start(start - 1)
        is_expression = self.tokens[brace - 1 : brace] == ["->"] or "new" in self.tokens[start:brace]
        return self._indent_of(brace if is_expression else start)

    def _ends_a_header_part(self, at: int) -> bool:
        opener = self._opener(at) if at >= 0 and self.tokens[at] == ";" else None
        return opener is not None and self.tokens[opener] == "("

    def _ends_a_label(self, at: int) -> bool:
        return self.tokens[at : at + 1] == [":"] and self._is_in_label(at)

    def _is_in_label(self, at: int) -> bool:
        before = (
            it
            for it in reversed(self.tokens[:at])
            if it in (*STATEMENT_ENDS, "?", ":", "->", "case", "default")
        )
        return next(before, "") in ("case", "default")

    def _earlier_label(self) -> int | None:
        opener = self._opener(len(self.tokens))
        return opener + 1 if opener is not None and self.tokens[opener + 1 : opener + 2] == ["case"] else None

    def _opener(self, end: int) -> int | None:
        """The innermost bracket that is open before tokens[end]."""
        depth = 0
        for at in range(end - 1, -1, -1):
            depth += (self.tokens[at] in _CLOSERS) - (self.tokens[at] in _OPENERS)
            if depth < 0:
                return at
        return None

    @cached_property
    def _unit(self) -> str:
        """One level of indentation, as the nearest block above has it."""
        for at in range(len(self.tokens) - 2, max(len(self.tokens) - _REACH, -1), -1):
            if self.tokens[at] == "{":
                outer, inner = self._indent_of_block(at), self._indent_of(at + 1)
                if len(inner) > len(self._indent_of(at)) and inner.startswith(outer):
                    return inner[len(outer) :]
        return "\t" if "\t" in self._indent else _DEFAULT_UNIT

    def _indent_of(self, at: int) -> str:
        back = len(self._context.above) - at
        if back <= 0:
            return self._written[-back]
        return self._indent_of_line(int(self._context.buffer.starts[self._context.cursor.above - back]))

    def _indent_of_line(self, offset: int) -> str:
        start = self._text.rfind("\n", 0, offset) + 1
        start = max(start, self._text.rfind("\r", start, offset) + 1)
        match = _INDENT.match(self._text, start, offset)
        return match[0] if match else ""
