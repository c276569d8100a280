"""Fits a proposal to the code after the cursor, which it must neither double nor damage."""

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.checking.proposal import AFTER_A_BLOCK, STATEMENT_ENDS, Proposal
from foretype_models.languages.java.lexer import lex, scan
from foretype_models.text.lines import end_of_line
from foretype_models.text.spacing import NEW_LINE, gap_between
from foretype_models.text.tokens import OPERATORS

CLOSING_BRACKETS = (")", "]", "}", ">")
_CLOSERS = (*CLOSING_BRACKETS, ";", ",", "{")
# On a later line, these continue the statement.
_GOES_ON = frozenset(OPERATORS) - {"}", "@", "++", "--", "<"} | {
    *AFTER_A_BLOCK,
    *("throws", "extends", "implements", "instanceof"),
}
_LONGEST_REST = 40  # tokens


class CodeAfter:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal, context = proposal, proposal.context
        text, offset = context.query.text, context.cursor.offset
        line = text[offset : end_of_line(text, offset)]
        on_the_line, closers = lex(line), lex(line.partition("/")[0])
        self.has_comment = line.count("/") > on_the_line.count("/")
        self._on_the_line = len(on_the_line)
        self._rest = _rest_of_statement(context, len(on_the_line))
        # Closers that end the line are an editor's, and the proposal may replace them with its own.
        self._closers = closers if all(it in _CLOSERS for it in on_the_line) else []
        self._replacing: list[int] = []
        self.limit = next(filter(self._clashes, range(proposal.first, proposal.code.end)), proposal.code.end)
        """The position of the first token that doubles what follows."""

    def replaced(self, end: int) -> int:
        """How many tokens after the cursor are replaced by the proposal's before a position."""
        return sum(at < end for at in self._replacing)

    def rest(self, end: int) -> list[str]:
        """What is then left of the statement."""
        return self._rest[self.replaced(end) :]

    def is_below(self, end: int) -> bool:
        """Whether all that is then left of the statement is on later lines."""
        return self.replaced(end) == self._on_the_line

    def _clashes(self, at: int) -> bool:
        proposal, taken = self._proposal, len(self._replacing)
        token, waiting = proposal.tokens[at], self._rest[taken : taken + 1]
        if self._closers[taken - 1 : taken] == ["{"]:  # that block has its body and its end already
            return True
        if proposal.is_in_own_bracket(at):
            return False
        if self._closers[taken : taken + 1] == [token]:
            self._replacing.append(at)
            return False
        if waiting == [token] and (taken < self._on_the_line or self._repeats_next_line(at)):
            return True
        if (token, *waiting) == ("[", "..."):  # both make an array of a type
            return True
        is_due = token == "}" and (self.lacks_a_brace(at) or proposal.tokens[at + 1] in AFTER_A_BLOCK)
        return token == "}" and (proposal.code.parent[at] < 0 or not is_due)

    def _repeats_next_line(self, at: int) -> bool:
        """A line that only starts as the next one does, as with `.` or `+`, is another link of a chain."""
        proposal, buffer = self._proposal, self._proposal.context.buffer
        start = int(buffer.starts[proposal.context.cursor.below + self._on_the_line])
        line = buffer.text[start : end_of_line(buffer.text, start)]
        theirs = (line[first:last] for _, first, last in scan(line))
        return all(
            proposal.spelling(it) == other
            for it, other in zip(range(at, proposal.code.end), theirs, strict=False)
        )

    def lacks_a_brace(self, end: int) -> bool:
        """Whether the file leaves a block open, with the proposal's tokens before a position."""
        proposal = self._proposal
        written = proposal.tokens[proposal.first : end]
        tokens = [*proposal.context.buffer.tokens, *written]
        return tokens.count("{") > tokens.count("}")


def _rest_of_statement(context: CompletionContext, on_the_line: int) -> list[str]:
    """The tokens on the cursor's line, and those on later lines that belong to the same statement."""
    buffer, rest = context.buffer, context.below[:on_the_line]
    for at, token in enumerate(context.below[on_the_line:_LONGEST_REST], context.cursor.below + on_the_line):
        gap = gap_between(buffer.text, int(buffer.ends[at - 1]), int(buffer.starts[at])) if rest else NEW_LINE
        if (rest and rest[-1] in STATEMENT_ENDS) or (gap == NEW_LINE and token not in _GOES_ON):
            break
        rest.append(token)
    return rest[:_LONGEST_REST]
