"""The cheap scanner: finds each name's declaration and declared type in one pass over tokens.

The network reads these types, and the index counts by them. Unlike the binder it resolves nothing, so it is
fast enough for a corpus. It looks only backwards, so that it tells nothing of the token to be predicted.
"""

from collections.abc import Iterable
from typing import NamedTuple

from foretype_models.text.brackets import ROOT
from foretype_models.text.tokens import FIXED_TOKENS, START, is_name
from foretype_models.text.written_types import ARRAY, ends_a_type, type_ending_at

DeclaredType = tuple[str, str]  # the simple name; then the last type argument, `[` for an array, or START
UNTYPED: DeclaredType = (START, START)

_FIXED = frozenset(FIXED_TOKENS)
_NEVER_BEFORE_A_DECLARED_NAME = frozenset(each for each in _FIXED if not ends_a_type(each))
_MARKS = frozenset(("(", ")", "{", "}", ";", "->"))


def spelled(declared: DeclaredType) -> str:
    """A type's simple name, with brackets for an array. Empty if it is unknown."""
    return "" if declared == UNTYPED else declared[0] + "[]" * (declared[1] == ARRAY)


class Declaration(NamedTuple):
    at: int
    type: DeclaredType
    scope: int  # the position of its bracket, or a `_statement_after`
    shadowed: "Declaration | None"


class _Bracket(NamedTuple):
    """An open parenthesis or brace."""

    at: int
    outer: "_Bracket | None"
    block: int  # the scope of locals and fields: the nearest brace
    statement: int  # the scope of what is declared in parentheses: the end of the previous statement
    declared: Declaration | None = None  # directly in it, in this statement


class TypedTokens:
    """Tokens that grow and shrink at their end. Each name has its declaration, if that is above it."""

    def __init__(self, tokens: Iterable[str] = ()) -> None:
        self.tokens: list[str] = []
        self.types: list[DeclaredType] = []
        self.declarations: list[Declaration | None] = []
        self._latest: dict[str, Declaration | None] = {}  # a method is `name()`
        # Each change to the state has its position, so that `truncate` can undo it.
        self._replaced: list[tuple[int, str, Declaration | None]] = []
        self._brackets = [(ROOT, _Bracket(ROOT, None, ROOT, _statement_after(ROOT)))]
        self._ended: dict[int, int] = {}  # by scope
        self.extend(tokens)

    def extend(self, more: Iterable[str]) -> None:
        tokens, first = self.tokens, len(self.tokens)
        tokens += more
        self.types += [UNTYPED] * (len(tokens) - first)
        self.declarations += [None] * (len(tokens) - first)
        before = tokens[first - 1] if first else START
        for at, token in enumerate(tokens[first:], first):
            if token not in _FIXED:
                if found := self._read_name(at, token, before):
                    self.declarations[at], self.types[at] = found, found.type
                elif before not in (".", "::") and (namesake := self._latest.get(token)):
                    self.types[at] = namesake.type  # an inherited field often has a parameter's name and type
            elif token in _MARKS:
                self._read_mark(at, token, before)
            before = token

    def truncate(self, length: int) -> None:
        while self._replaced and self._replaced[-1][0] >= length:
            _, name, earlier = self._replaced.pop()
            self._latest[name] = earlier
        while self._brackets[-1][0] >= length:
            self._brackets.pop()
        while self._ended and next(reversed(self._ended.values())) >= length:
            self._ended.popitem()
        del self.tokens[length:], self.types[length:], self.declarations[length:]

    def in_scope(self, name: str) -> Declaration | None:
        """What a name would refer to if it came next. A method is asked for as `name()`."""
        found = self._latest.get(name)
        while found and found.scope in self._ended:
            found = found.shadowed
        return found

    def variables(self) -> dict[str, Declaration]:
        """The variables and fields in scope at the end, in the order of their declarations."""
        found = ((name, self.in_scope(name)) for name in self._latest if name[-1] != ")")
        return dict(sorted(((name, it) for name, it in found if it), key=lambda pair: pair[1].at))

    def variable_at(self, at: int) -> Declaration | None:
        """The declaration of the name at a position, unless that is a method declared above."""
        found = self.declarations[at]
        return found if found and (found.at == at or self.tokens[found.at + 1] != "(") else None

    def _read_name(self, at: int, name: str, before: str) -> Declaration | None:
        if before in (".", "::"):
            return self._own_member(name) if at > 1 and self.tokens[at - 2] == "this" else None
        if before not in _NEVER_BEFORE_A_DECLARED_NAME:
            if declared := self._declared(at, name):
                return declared
        elif before == "," and name[0].islower():
            bracket = self._brackets[-1][1]
            if bracket.declared and (bracket.at == bracket.block or self._keyword(bracket) == "for"):
                return self._declare(at, name, bracket.declared._replace(at=at))
        return self.in_scope(name) or self.in_scope(name + "()")

    def _own_member(self, name: str) -> Declaration | None:
        found = self.in_scope(name)
        while found and found.scope < ROOT and found.shadowed:  # a parameter; the last may be a record's
            found = found.shadowed
        return found or self.in_scope(name + "()")

    def _declared(self, at: int, name: str) -> Declaration | None:
        written, bracket = type_ending_at(self.tokens, at), self._brackets[-1][1]
        if not written or name == "permits" or (name[0].isupper() and not name.isupper()):
            return None
        lead = self.tokens[written.start - 1] if written.start else ";"
        is_listed = bracket.at == ROOT and is_name(lead) and self.tokens[max(written.start - 2, 0)] != "@"
        if lead == START or is_listed:
            return None  # the list of imported names that the network reads
        declared_type = UNTYPED if written.name == "var" else written[:2]
        # Flow decides how far a pattern's variable reaches, at most to the end of the block.
        scope = bracket.block if bracket.at == bracket.block or lead == "instanceof" else bracket.statement
        found = self._declare(at, name, Declaration(at, declared_type, scope, None))
        self._brackets.append((at, _Bracket(*bracket[:4], found)))
        return found

    def _declare(self, now: int, name: str, declaration: Declaration) -> Declaration:
        declaration = Declaration(*declaration[:3], self.in_scope(name))
        self._replaced.append((now, name, self._latest.get(name)))
        self._latest[name] = declaration
        return declaration

    def _read_mark(self, at: int, mark: str, before: str) -> None:
        bracket = self._brackets[-1][1]
        declared = bracket.declared
        if mark == "->":
            self._declare_lambda_parameters(at, bracket)
            return
        if declared and declared.type == UNTYPED and mark in ";)" and before == ")":
            self._infer_var(at, declared)
        if mark == "(":
            if declared and declared.at == at - 1:  # it was a method
                self._replaced.append((at, before, declared))
                self._latest[before] = declared.shadowed
                self._declare(at, before + "()", declared)
                bracket = _Bracket(*bracket[:4])
            bracket = _Bracket(at, bracket, bracket.block, bracket.statement)
        elif mark == "{":
            bracket = _Bracket(at, bracket, at, _statement_after(at))
        elif mark == ")":
            bracket = self._close(at, bracket) if bracket.at != bracket.block else bracket
        elif mark == ";" and bracket.at != bracket.block and self._keyword(bracket) in ("for", "try"):
            bracket = _Bracket(*bracket[:4])
        else:
            bracket = self._end_statement(at, mark, bracket)
        self._brackets.append((at, bracket))

    def _keyword(self, bracket: _Bracket) -> str:
        return self.tokens[bracket.at - 1] if bracket.at > 0 else START

    def _close(self, at: int, bracket: _Bracket) -> _Bracket:
        if not bracket.outer:
            return bracket
        self._ended[bracket.at] = at
        return bracket.outer

    def _end_statement(self, at: int, mark: str, bracket: _Bracket) -> _Bracket:
        while bracket.at != bracket.block:  # an unfinished statement left it open
            bracket = self._close(at, bracket)
        if mark == "}":
            self._ended.setdefault(bracket.statement, at)
            bracket = self._close(at, bracket)
            if bracket.at != bracket.block:  # a lambda or class among arguments
                return bracket
        self._ended.setdefault(bracket.statement, at)
        return _Bracket(*bracket[:3], _statement_after(at))

    def _declare_lambda_parameters(self, arrow: int, bracket: _Bracket) -> None:
        """Those without a type hide their namesakes."""
        tokens, at = self.tokens, arrow - 1 - (arrow > 0 and self.tokens[arrow - 1] == ")")
        scope = bracket.statement if bracket.at == bracket.block else bracket.at
        while at > 0 and is_name(tokens[at]) and tokens[at][0].islower() and not ends_a_type(tokens[at - 1]):
            if tokens[at - 1] == "(" and tokens[at + 1] == ")" and at > 1 and is_name(tokens[at - 2]):
                break  # a guard's call
            self._declare(arrow, tokens[at], Declaration(at, UNTYPED, scope, None))
            if tokens[at - 1] != "," or tokens[arrow - 1] != ")":
                break
            at -= 2

    def _infer_var(self, now: int, declared: Declaration) -> None:
        """Types `var x = new T(…)`, and `var x = f(…)` where `f` is declared above."""
        opener, first = self._brackets[-2][1].at, declared.at + 2
        if first >= now:
            return
        created = type_ending_at(self.tokens, opener) if self.tokens[first] == "new" else None
        called = self.in_scope(self.tokens[first] + "()") if opener == first + 1 else None
        found = created[:2] if created and created.start == first + 1 else called.type if called else UNTYPED
        if found != UNTYPED and self.tokens[first - 1] == "=":
            self._declare(now, self.tokens[declared.at], declared._replace(type=found))


def _statement_after(at: int) -> int:
    """A statement's scope. These numbers lie below ROOT, apart from those of brackets."""
    return ROOT - 2 - at
