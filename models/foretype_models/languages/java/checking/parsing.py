"""Parses a proposal as the rest of the statement that the cursor is in."""

from collections.abc import Sequence
from itertools import chain

from foretype_models.languages.java.checking.proposal import Proposal
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.grammar import viable_length
from foretype_models.text.tokens import is_word

_CONTINUE_A_STATEMENT = ("else", "catch", "finally", "while")
_BODY = "class X { X() {"
# What a statement can stand in, by the role of the brace around it.
_SURROUNDINGS = {
    "type": ("class X {", "enum X {", "@interface X {"),
    "switch": (f"{_BODY} switch (x) {{", f"{_BODY} switch (x) {{ default:"),
}


class StatementParser:
    """Leaves out all but the last statement above, so that it is quick, and mistakes there do no harm."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, code = proposal, proposal.code
        holder = code.parent[proposal.first]
        while not proposal.holds_statements(holder) or code.closer[holder] < code.end:
            holder = code.parent[holder]
        at_top = holder < 0 and proposal.first == proposal.context.cursor.above
        around = ("",) if at_top else _SURROUNDINGS.get(proposal.blocks.role(holder), (_BODY, "module x {"))
        statement = self._statement_in(holder)
        self._heads = [[*lex(it), *statement] for it in around]

    def reach(self, tokens: Sequence[str]) -> int:
        """How many of these parse after the cursor. All of them, if the code before it does not parse."""
        furthest = -1
        for head in self._heads:
            if furthest < len(tokens):
                furthest = max(furthest, viable_length([*head, *tokens]) - len(head))
        return furthest if furthest >= 0 else len(tokens)

    def _statement_in(self, holder: int) -> list[str]:
        code, first = self._proposal.code, self._proposal.first
        inner = next(
            it for it in chain([first], self._proposal.blocks.around(first)) if code.parent[it] == holder
        )
        start = code.statement_start(inner)
        while start > holder + 1 and (
            start == first or code.tokens[start] in _CONTINUE_A_STATEMENT or not is_word(code.tokens[start])
        ):
            start = code.statement_start(code.opener.get(start - 1, start - 1))
        tokens = []
        while start < first:
            tokens.append(code.tokens[start])
            is_closed_block = code.tokens[start] == "{" and start < code.closer[start] < first
            start = code.closer[start] if is_closed_block else start + 1
        return tokens
