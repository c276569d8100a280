"""Indents the lines of a proposal as the open file does."""

import re
from functools import cached_property

from foretype_models.languages.java.checking.proposal import Proposal
from foretype_models.text.tokens import is_word

_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r"\{[ \t]*[\r\n]+([ \t]+)[\w@/]")
_DEFAULT_UNIT = "    "
_REACH = 400  # tokens that are searched for the file's unit of indentation


class Indentation:
    """Knows the indentation of each token's line. The proposal's lines must be begun in order."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._context, self._code = proposal, proposal.context, proposal.code
        self._lines: dict[int, str] = {}  # the proposal's, by their first token

    def begin_line(self, at: int) -> str:
        self._lines[at] = self._indent_for(at)
        return self._lines[at]

    def missing(self) -> str | None:
        """What the cursor's line lacks, if the proposal begins it and it is not indented within its block."""
        start, first = self._context.cursor.start, self._proposal.first
        line = self._context.query.text[self._line_start(start) : start]
        if line.strip() or not first:
            return None
        block = self._code.parent[first]
        is_short = block < 0 or len(line) <= len(self._indent_of_block(block))
        due = self._indent_for(first) if is_short and self._proposal.ends_a_statement(first - 1) else line
        self._lines[first] = due if due.startswith(line) else line
        return self._lines[first].removeprefix(line)

    def starts_line(self, at: int) -> bool:
        buffer, cursor, back = self._context.buffer, self._context.cursor, self._proposal.first - at
        if back < 0 or at in self._lines:
            return at in self._lines
        start = int(buffer.starts[cursor.above - back]) if back else cursor.start
        return not buffer.text[self._line_start(start) : start].strip()

    def ends_a_label(self, at: int) -> bool:
        return self._code.tokens[at] == ":" and self._proposal.blocks.is_case_label(at)

    def _indent_for(self, at: int) -> str:
        tokens, last, opener = self._code.tokens, at - 1, self._code.parent[at]
        token, previous, start = tokens[at], tokens[last], self._statement_start(last)
        statement = self._indent_of(start)
        if token == "}" and opener >= 0:
            return self._indent_of_block(opener)
        if token in ("case", "default") and opener < last and tokens[opener + 1] == "case":
            return self._indent_of(opener + 1)
        if previous == "{":
            return self._indent_of_block(last) + self._unit
        if self.ends_a_label(last):
            return self._indent_of(self._code.statement_start(last)) + self._unit
        if previous == "}":
            return self._indent_of(last)
        if previous == ";" and opener >= 0 and self._proposal.ends_a_statement(last):
            block = self._indent_of_block(opener)
            return statement if len(statement) > len(block) else block + self._unit
        if token == "{":
            return self._indent_of_block(at)
        if previous == ";" or (
            tokens[start] == "@" and self._code.past_modifiers(start) >= at and start > opener
        ):
            return statement
        return self._continuation(at, start if self._proposal.holds_statements(opener) else opener)

    def _continuation(self, at: int, start: int) -> str:
        """Inside the statement or the bracket at `start`: like its last item, or this one's last line."""
        code, token, previous = self._code, self._code.tokens[at], self._code.tokens[at - 1]
        if token in (")", "]"):
            return self._indent_of(start)
        if previous != "," and start < at - 1:
            start = max(start, code.after_last((",",), at))
        if begun := [it for it in code.level(start + 1, at) if self.starts_line(it)]:
            return self._indent_of(begun[-1])
        return self._indent_of(start) + self._unit * (
            1 if is_word(token) and previous in (")", "else") else 2
        )

    def _statement_start(self, at: int) -> int:
        """The first token of the statement that holds a position, after any label."""
        code = self._code
        at = code.opener.get(at, at)
        while not self._proposal.holds_statements(code.parent[at]):
            at = code.parent[at]
        start = code.statement_start(at)
        return next((it + 1 for it in reversed(code.level(start, at)) if self.ends_a_label(it)), start)

    def _indent_of_block(self, brace: int) -> str:
        """A lambda, an array or an anonymous class has that of its line. Others have their statement's."""
        blocks = self._proposal.blocks
        is_expression = blocks.role(brace) in ("lambda", "array") or blocks.anonymous_base(brace)
        return self._indent_of(
            brace - 1 if is_expression else min(self._statement_start(brace), max(brace - 1, 0))
        )

    @cached_property
    def _unit(self) -> str:
        """One level of indentation, as the nearest block above has it, or else the file's first."""
        first = self._proposal.first
        for at in range(first - 2, max(first - _REACH, -1), -1):
            if self._code.tokens[at] == "{":
                outer, inner = self._indent_of_block(at), self._indent_of(at + 1)
                if self.starts_line(at + 1) and inner != outer and inner.startswith(outer):
                    return inner[len(outer) :]
        found = _FIRST_INDENT.search(self._context.query.text)
        return found[1] if found else self._indent_of(first) or _DEFAULT_UNIT

    def _indent_of(self, at: int) -> str:
        buffer, cursor, back = self._context.buffer, self._context.cursor, self._proposal.first - at
        if begun := [indent for start, indent in self._lines.items() if start <= at]:
            return begun[-1]
        offset = int(buffer.starts[cursor.above - back]) if back > 0 else cursor.start
        match = _INDENT.match(buffer.text, self._line_start(offset), offset)
        return match[0] if match else ""

    def _line_start(self, offset: int) -> int:
        text = self._context.query.text
        start = text.rfind("\n", 0, offset) + 1
        return max(start, text.rfind("\r", start, offset) + 1)
