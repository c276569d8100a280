"""Lays decoded tokens out as text, and notes each place where that text could end."""

from typing import NamedTuple

from foretype_models.completion.ghost.ahead import Ahead
from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.completion.ghost.indentation import STATEMENT_ENDS, Lines, breaks_line
from foretype_models.experts.context import CompletionContext
from foretype_models.java.syntax.declarations import Import
from foretype_models.text.spacing import TYPE_NAME, kind_of

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}
_ENDINGS = (")", "]", "}", ";", "{")
_AFTER_A_BLOCK = ("else", "catch", "finally", ")", ";", ",")


class Ending(NamedTuple):
    """A start of the ghost text that could be shown by itself."""

    text: str
    keys: int  # characters that it spares the user, blank space aside
    confidence: float  # that all of it is right
    repeated: int  # how many of the closers after the cursor it replaces
    imports: tuple[Import, ...]
    is_whole: bool  # it ends a statement, and closes all that it opens


class Draft:
    def __init__(self, context: CompletionContext, given: str) -> None:
        """`given` is the start that the user has typed or selected, and so is spared no keys of."""
        self.endings: list[Ending] = []
        self.confidence = 1.0
        self._context, self._ahead, self._lines = context, Ahead.of(context), Lines(context)
        self._text, self._keys, self._repeated = "", -len(given.replace(" ", "")), 0
        self._imports: dict[Import, None] = {}
        self._awaited: list[str] = []  # the closers of the brackets that it has opened
        self._is_worth_its_lines = False
        self._first_of_statement = 0  # of `endings`

    def gap_before(self, token: str) -> str:
        return self._lines.gap_before(token) if self._text else ""

    def add(self, token: DecodedToken, gap: str) -> bool:
        """Appends a token. False if nothing more can follow."""
        kind, is_new_line = token.kind, breaks_line(gap)
        if is_new_line and (self._is_waited_on or self._ahead.has_comment):
            return False
        previous = self._lines.tokens[-1] if self._lines.tokens else ""
        if self._text and previous == "}" and not self._awaited and kind not in _AFTER_A_BLOCK:
            return False  # one block or member at a time
        if is_new_line and previous in STATEMENT_ENDS:
            self._first_of_statement = len(self.endings)
        repeated = self._repeated
        if not self._pair_brackets(kind, previous):
            return False
        self._lines.append(kind, gap)
        self._text += gap + token.text
        self._is_worth_its_lines |= kind == "{" or (breaks_line(self._text) and kind != "}")
        self._keys += len(token.text.replace(" ", "")) - (self._repeated - repeated)
        self.confidence *= token.probability
        if token.needs_import:
            self._imports[token.needs_import] = None
        ends_statement = kind in STATEMENT_ENDS and not self._lines.is_in_header
        if ends_statement and self._repeats_the_code_below():
            del self.endings[self._first_of_statement :]
            return False
        if self._may_end(ends_statement):
            self.endings.append(
                Ending(
                    self._text,
                    self._keys,
                    self.confidence,
                    self._repeated,
                    tuple(self._imports),
                    ends_statement and not self._awaited,
                )
            )
        return True

    @property
    def _is_waited_on(self) -> bool:
        """Whether code after the cursor belongs to the statement being written."""
        return self._repeated < len(self._ahead.closers) or bool(self._ahead.blocker)

    @property
    def _below(self) -> list[str]:
        return self._context.below[self._repeated :]

    def _pair_brackets(self, token: str, previous: str) -> bool:
        """False if the token would double, or take the place of, one that follows the cursor."""
        awaited, ahead = self._awaited, self._ahead
        if not awaited and ahead.closers[self._repeated : self._repeated + 1] == [token]:
            self._repeated += 1
        elif awaited and token == awaited[-1]:
            awaited.pop()
        elif (
            (not awaited and token == ahead.blocker)
            or (
                token in _ENDINGS
                and self._is_waited_on
                and "}" not in awaited
                and (token != "{" or previous != "->")
            )
            or (token in (")", "]", "}") and (awaited or (token == "}" and not self._is_brace_missing())))
        ):
            return False
        elif token in _CLOSER_OF and (token != "<" or (previous and kind_of(previous) == TYPE_NAME)):
            awaited.append(_CLOSER_OF[token])
        return True

    def _is_brace_missing(self) -> bool:
        tokens = [*self._context.buffer.tokens, *self._lines.tokens[len(self._context.above) :]]
        return tokens.count("{") > tokens.count("}")

    def _repeats_the_code_below(self) -> bool:
        tokens = self._lines.tokens
        statement = tokens[self._lines.statement_start(len(tokens) - 1) :]
        return len(statement) > 1 and not self._awaited[:-1] and self._below[: len(statement)] == statement

    def _may_end(self, ends_statement: bool) -> bool:
        """One line may end anywhere, unless a bracket would capture a closer. Several must be whole.

        They are not worth showing for closing braces alone, which most editors add by themselves.
        """
        if not breaks_line(self._text):
            return not (self._awaited and self._is_waited_on)
        return ends_statement and not self._awaited and self._is_worth_its_lines
