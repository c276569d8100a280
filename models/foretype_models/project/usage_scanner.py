"""Describes how each word of some code is used: on which receiver, in which call, after which member.

It reads the tokens once, without parsing or resolving, so it is fast enough for every file of a project and
needs no library. A variable's type is the one that `TypedTokens` gives it, and a call's is `name()`.
Files' records store its output, so a change to that needs a new `RECORD_VERSION`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype_models.text.pieces import pieces_of
from foretype_models.text.tokens import KEYWORDS, is_name, is_word
from foretype_models.text.typed_tokens import Declaration, TypedTokens, spelled
from foretype_models.text.word_list import word_hash
from foretype_models.text.written_types import PRIMITIVES

_KEYWORDS = frozenset(KEYWORDS)
_OPENER_OF = {")": "(", "]": "[", ">": "<"}
_DOTS = (".", "::")
_NO_HISTORY = ("",) * 5


class Use(NamedTuple):
    """One word, and what surrounds it. An attribute that does not apply is empty."""

    word: str
    category: str  # a variable's type, a member's first piece, or else the word
    lead: str  # the token before the chain of calls that holds the word
    receiver: str
    receiver_type: str
    last_on_receiver: str  # the member that was last used on the same receiver
    last_member: str  # and on any
    callee: str  # of the call around the word; or the type that is assigned or returned
    argument: str  # which of the call's it is; or `=`, `return` or `import`
    method: str
    superclass: str
    method_id: str  # unique within the scan
    statement_id: str
    # The tokens before, the nearest first, with variables as their types and closed brackets left out.
    before_1: str
    before_2: str
    before_3: str
    before_4: str
    before_5: str


def hashed(uses: Iterable[Use]) -> NDArray[np.uint32]:
    """[uses, attributes]"""
    return np.fromiter(map(word_hash, chain.from_iterable(uses)), np.uint32).reshape(-1, len(Use._fields))


class _Bracket(NamedTuple):
    """An open bracket, and the scanner's state outside it."""

    token: str
    previous: str
    result: str  # of the method that it calls, if that is declared above
    history: tuple[str, ...]
    lead: str
    callee: str
    argument: str
    method: tuple[str, str, str]


@dataclass(slots=True)
class UsageScanner:
    text: TypedTokens
    first_id: int = 0  # of its methods and statements
    position: int = 0
    uses: dict[int, int] = field(default_factory=dict)  # of each variable, by where it is declared
    last_variable: str = ""
    unused_imports: set[str] = field(default_factory=set)
    _last_on: dict[str, str] = field(default_factory=dict)
    _brackets: list[_Bracket] = field(default_factory=list)
    _history: tuple[str, ...] = _NO_HISTORY
    _previous: str = ""
    _operand: str = ""  # the latest name, or the call or array whose bracket has just closed
    _ends_type: bool = False
    _lead: str = ""
    _callee: str = ""
    _argument: str = ""
    _last_member: str = ""
    _method: tuple[str, str, str] = ("", "", "")  # name, result type and id
    _superclass: str = ""
    _statement_id: str = ""

    def copy(self) -> "UsageScanner":
        return replace(
            self,
            uses=self.uses.copy(),
            unused_imports=self.unused_imports.copy(),
            _last_on=self._last_on.copy(),
            _brackets=self._brackets.copy(),
        )

    def read(self, end: int) -> list[Use]:
        """Goes on through the text up to a position. Returns the use of each name and keyword on the way."""
        found = []
        for token in self.text.tokens[self.position : end]:
            if is_word(token):
                variable = self.text.variable_at(self.position)
                is_used = variable and variable.at < self.position
                found.append(use := self.use_of(token, variable if is_used else None))
                self._read_word(use, variable)
            else:
                self._read_mark(token)
            self._previous = token
            self.position += 1
        return found

    def use_of(self, word: str, variable: Declaration | None = None) -> Use:
        """How a word would be used if it came next."""
        history, method = self._history, self._method
        own = word, self.category(word, variable), self._previous, "", "", ""
        if self._previous in _DOTS:
            own = word, own[1], self._lead, self._operand, history[1], self._last_on.get(self._operand, "")
        around = self._last_member, self._callee, self._argument, method[0], self._superclass, method[2]
        return Use._make((*own, *around, self._statement_id, *history))

    def category(self, word: str, variable: Declaration | None) -> str:
        if self._previous in _DOTS:
            return pieces_of(word)[0]
        return (variable and spelled(variable.type)) or word

    def _read_word(self, use: Use, variable: Declaration | None) -> None:
        word, is_declared = use.word, variable is not None and variable.at == self.position
        typed = spelled(self.text.types[self.position])
        self.unused_imports.discard(word)
        if word in ("return", "import"):
            self._callee, self._argument = self._method[1], word
        elif is_declared:
            self._last_on.pop(word, None)
        elif use.receiver and word not in _KEYWORDS:
            self._last_on[use.receiver] = word
            self._last_member = word if use.receiver != "this" else self._last_member
        elif use.before_1 == "extends" and use.before_3 == "class":
            self._superclass = word
        if variable and not is_declared:
            self.uses[variable.at], self.last_variable = self.uses.get(variable.at, 0) + 1, word
        is_type = word[0].isupper() and self._previous != "@" and not is_declared
        self._ends_type = is_type or word in PRIMITIVES
        self._operand, self._lead, self._history = word, use.lead, (typed or word, *self._history[:-1])

    def _read_mark(self, token: str) -> None:
        brackets, history, after_type = self._brackets, self._history, self._ends_type
        self._ends_type, result = False, ""
        if token == "(" and is_name(self._previous):  # a method goes by its name, not by its type
            declared = self.text.declarations[self.position - 1] if self.position else None
            result = history[0] if declared else ""
            if declared and declared.at == self.position - 1:
                self._method = self._previous, result, str(self.first_id + self.position)
            history = (self._previous, *history[1:])
        self._history = (f"{history[0]}[]", *history[1:]) if token == "..." else (token, *history[:-1])
        if token in ("(", "[", "{") or (token == "<" and after_type):
            outside = self._previous, result, history, self._lead, self._callee, self._argument, self._method
            brackets.append(_Bracket(token, *outside))
            self._callee, self._argument = (self._previous, "0") if token == "(" else ("", "")
        elif token in _OPENER_OF:
            while token != ">" and brackets and brackets[-1].token == "<":  # it was a comparison
                brackets.pop()
            if brackets and brackets[-1].token == _OPENER_OF[token]:
                self._close(brackets.pop(), history[0])
        elif token == ",":
            if self._argument.isdigit() and brackets and brackets[-1].token == "(":
                self._argument = str(int(self._argument) + 1)
        elif token == "=":
            self._callee, self._argument = history[0], token
        elif token not in _DOTS:
            self._operand = token
        if token in ("{", ";", "}"):
            self._end_statement(token)

    def _close(self, bracket: _Bracket, inside: str) -> None:
        """Makes what came before a bracket and all inside it into one operand."""
        before, *earlier = bracket.history
        if bracket.token == "<":
            typed, self._operand, self._ends_type = before, before, True
        elif bracket.token == "[":
            self._ends_type = self._previous == "["
            typed = self._operand = before.removesuffix("[]") + "[]" * self._ends_type
        elif is_name(bracket.previous) or bracket.previous == ">":
            self._operand = f"{before if bracket.previous == '>' else bracket.previous}()"
            typed = bracket.result or self._operand
        else:
            typed, earlier = inside, [before, *earlier[:-1]]
        self._history = typed, *earlier
        self._lead, self._callee, self._argument = bracket.lead, bracket.callee, bracket.argument

    def _end_statement(self, token: str) -> None:
        brackets = self._brackets
        if self._argument == "import" and is_name(self._previous):
            self.unused_imports.add(self._previous)
        while brackets and brackets[-1].token != "{":  # an unfinished statement left it open
            if token == ";" and brackets[-1].previous in ("for", "try"):
                break
            brackets.pop()
        if token == "}" and brackets:
            self._method = brackets.pop().method
        self._callee, self._argument, self._statement_id = "", "", str(self.first_id + self.position)
