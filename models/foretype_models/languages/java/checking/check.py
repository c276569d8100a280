"""Cuts a text that any model proposes at the cursor down to what can be shown as ghost text.

Take `this.host = host; this.tags = tags;`, where the parameter `tags` is a List and the field a Set. It all
parses, every name is known, and nothing after the cursor is in its way. But the second value has the wrong
type, so the text is cut before it. What is left has two lines and an unfinished statement, so it is cut
again, to `this.host = host;`.
"""

from foretype_models.completion.ghost.checker import Checked
from foretype_models.completion.ghost.site import Site
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.errors import TooDeepError
from foretype_models.languages.java.checking.code_after import CLOSING_BRACKETS, CodeAfter
from foretype_models.languages.java.checking.layout import Layout, breaks_line
from foretype_models.languages.java.checking.meanings import (
    first_type_error,
    is_misused,
    lacks_the_next_member,
    meanings,
)
from foretype_models.languages.java.checking.parsing import StatementParser
from foretype_models.languages.java.checking.proposal import Proposal
from foretype_models.languages.java.checking.statements import misplaced_statements, repeated_labels
from foretype_models.languages.java.imports.edits import with_import_edits

_OPERANDS = ((), ("x",), ("x", "(", ")"))  # with one of these, the code after the cursor may be sound


def longest_valid_start(site: Site, text: str) -> Checked | None:
    """The longest start of `text` that parses, type-checks and fits the code after the cursor.

    `text` begins with what is typed of the word or literal. It may hold comments, and have any layout. The
    result is laid out as the open file is, and has its imports.
    """
    try:
        return _Checker(site, text).longest_start()
    except (TooDeepError, RecursionError):
        return None


class _Checker:
    def __init__(self, site: Site, text: str) -> None:
        self._site, self._proposal = site, (proposal := Proposal(site.context, text))
        self._parser, self._after = StatementParser(proposal), CodeAfter(proposal)
        first, tokens = proposal.first, proposal.tokens
        end = first + self._parser.reach(tokens[first : self._after.limit])
        self._meanings = list(meanings(proposal, end, self._below(end)))
        self._end = first + len(self._meanings)
        self._layout = Layout(proposal, self._end)

    def longest_start(self) -> Checked | None:
        if comments := self._proposal.only_comments():
            return self._commented(comments)
        for end in range(self._first_error(), self._proposal.first, -1):
            if self._is_balanced(end) and self._joins_the_rest(end):
                return self._checked(end)
        return None

    def _below(self, end: int) -> list[str]:
        return self._site.context.below[self._after.replaced(end) :]

    def _first_error(self) -> int:
        proposal, end, below = self._proposal, self._end, self._below(self._end)
        is_closed = not self._after.lacks_a_brace(proposal.first)
        misused = (
            at for at in range(proposal.first, end - 1) if self._is_misused(at, proposal.tokens[at + 1])
        )
        end = min(
            [end, *misused, *misplaced_statements(proposal, below, is_closed), *repeated_labels(proposal)]
        )
        error = first_type_error(proposal, end, [], below) if end > proposal.first else None
        return end if error is None else error

    def _is_misused(self, at: int, following: str) -> bool:
        proposal = self._proposal
        is_import = proposal.tokens[proposal.code.statement_start(at)] == "import"
        return not is_import and is_misused(
            self._meanings[at - proposal.first], proposal.tokens[at - 1], following
        )

    def _is_balanced(self, end: int) -> bool:
        """One line may end anywhere, unless its bracket would capture something. Several must be whole."""
        proposal, after = self._proposal, self._after
        is_open, has_rest = proposal.is_in_own_bracket(end), bool(after.rest(end))
        if proposal.tokens[end - 1] == "}" and self._closes_too_much(end):
            return False
        if breaks_line(self._layout.text_up_to(end)):
            return (has_rest or proposal.ends_a_statement(end - 1)) and not (is_open or after.has_comment)
        # On a later line the rest may have the closer, which the parser will find out.
        captures = has_rest and (not after.is_below(end) or after.rest(end)[0] in CLOSING_BRACKETS)
        return not (is_open and (captures or (after.has_comment and proposal.tokens[end - 1] == "{")))

    def _closes_too_much(self, end: int) -> bool:
        """The brace of `} else {` is right only with the rest."""
        proposal, after = self._proposal, self._after
        is_taken_over = after.replaced(end) > after.replaced(end - 1)
        return not (proposal.is_in_own_bracket(end - 1) or is_taken_over or after.lacks_a_brace(end - 1))

    def _joins_the_rest(self, end: int) -> bool:
        """Before closing brackets the user goes on typing, after a whole operand. Other code must join it."""
        proposal, rest = self._proposal, self._after.rest(end)
        if not rest:
            return True
        if rest[0] in CLOSING_BRACKETS and set(rest) <= {*CLOSING_BRACKETS, ";", "{"}:
            return rest[0] != ")" or not (proposal.tokens[end - 1] == "." or self._is_misused(end - 1, ")"))
        written, whole = proposal.tokens[proposal.first : end], self._after.rest(0)
        if unparsed := len(written) + len(rest) - self._parser.reach([*written, *rest]):
            before = (len(it) + len(whole) - self._parser.reach([*it, *whole]) for it in _OPERANDS)
            return all(unparsed <= it for it in before)
        below = self._below(end)[len(rest) :]
        if self._is_misused(end - 1, rest[0]) or lacks_the_next_member(proposal, end, rest):
            return False
        return first_type_error(proposal, end, rest, below) is None

    def _commented(self, comments: str) -> Checked | None:
        """Only where the line ends, since a comment could swallow the code after it."""
        site = self._site
        if site.typed or self._after.has_comment or not self._after.is_below(0):
            return None
        edit = TextEdit(site.start, site.end, self._layout.first_gap(comments).rstrip())
        return Checked(Suggestion(edits=(edit,)), len(comments))

    def _checked(self, end: int) -> Checked:
        site, proposal, buffer = self._site, self._proposal, self._site.context.buffer
        text, length, last = self._layout.text_up_to(end), proposal.length_up_to(end), site.end
        if end == proposal.code.end and not (self._after.rest(end) or self._after.has_comment):
            comment = proposal.last_comment()
            text, length = text + comment, length + len(comment)
        if replaced := self._after.replaced(end):
            last = int(buffer.ends[site.context.cursor.below + replaced - 1]) + site.shift
        needed = (it.needs_import for it in self._meanings[: end - proposal.first])
        imports = tuple(dict.fromkeys(filter(None, needed)))
        edits = with_import_edits(TextEdit(site.start, last, text), imports, buffer)
        return Checked(Suggestion(edits=edits, imports=imports), length)
