"""Classifies the brackets of a declaration: a method body, a call, type arguments, and so on."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import TypeParameter, TypeRef
from foretype_models.text.brackets import ROOT
from foretype_models.text.tokens import START, is_name

Role = Literal[
    "type",  # the body of one, or the root
    "method",  # the body of one, or an initialiser
    "lambda",
    "switch",
    "array",
    "block",
    "parameters",
    "lambda_parameters",
    "resources",  # after `for`, `try` or `catch`
    "condition",
    "annotation",
    "call",
    "group",
    "index",
    "type_arguments",
]
STATEMENT_HOLDERS = ("method", "lambda", "switch", "block")


class MethodHeader(NamedTuple):
    name: str
    result: TypeRef | None
    parameters: int  # the position of their bracket


class Blocks:
    """Says what role each bracket of some `Code` has, and which member a position belongs to."""

    def __init__(self, code: Code, enum: str) -> None:
        """`enum` names the type around the code if that is an enum."""
        self.code = code
        self._enum = enum
        self._roles: dict[int, Role] = {ROOT: "type"}

    def role(self, opener: int) -> Role:
        if opener not in self._roles:
            bracket = self.code.tokens[opener]
            if bracket in "[<":
                return "index" if bracket == "[" else "type_arguments"
            self._roles[opener] = self._brace(opener) if bracket == "{" else self._parenthesis(opener)
        return self._roles[opener]

    def around(self, at: int) -> Iterator[int]:
        """The brackets that are open at a position, the innermost first, without the root."""
        while (at := self.code.parent[at]) != ROOT:
            yield at

    def function_around(self, at: int) -> int | None:
        """The arrow of the innermost lambda around a position, or else the brace of its method."""
        for each in (at, *self.around(at)):
            if each != at and self.role(each) in ("method", "type"):
                return each if self.role(each) == "method" else None
            arrow = self.code.after_last(("->", ",", ";", "}"), each) - 1
            if self.code.tokens[arrow] == "->" and not self.is_case_label(arrow):
                return arrow
        return None

    def _brace(self, at: int) -> Role:
        code, before = self.code, self.code.tokens[at - 1]
        outer = self.role(code.parent[at])
        if before in ("=", "]") or outer in ("array", "annotation"):
            return "array"
        if before == "->":
            return "block" if self.is_case_label(at - 1) else "lambda"
        head = code.opener.get(at - 1, at)
        if code.tokens[head - 1] == "switch":
            return "switch"
        if self.anonymous_base(at) or self.type_keyword(at) is not None:
            return "type"
        return "method" if outer == "type" else "block"

    def _parenthesis(self, at: int) -> Role:
        code, before = self.code, self.code.tokens[at - 1]
        if before in ("for", "try", "catch"):
            return "resources"
        if before in ("if", "while"):
            return "condition"
        named = code.type_before(at)
        if named and code.tokens[named[1] - 1] == "@":
            return "annotation"
        after = code.closer[at] + 1
        if code.tokens[after] == "->" and not self.is_case_label(after):
            return "lambda_parameters"
        if not named and before not in ("this", "super"):
            return "group"
        if named and code.tokens[named[1] - 1] == "record":
            return "parameters"
        in_header = self.role(code.parent[at]) == "type" and not self.in_initialiser(at)
        return "parameters" if in_header and not self.is_enum_constant(at - 1) else "call"

    def in_initialiser(self, at: int) -> bool:
        """Whether a position directly in a type's body is past a field's `=`."""
        return self.code.tokens[self.code.after_last(("=", ";", "}"), at) - 1] == "="

    def is_case_label(self, at: int) -> bool:
        """Whether a position lies between `case` and its arrow or colon."""
        code = self.code
        if self.role(code.parent[at]) != "switch":
            return False
        start = code.after_last(("case", "default", "->", ":", ";", "}"), at)
        return code.tokens[start - 1] in ("case", "default")

    def is_enum_constant(self, at: int) -> bool:
        code, tokens = self.code, self.code.tokens
        enum = self.enum_name(code.parent[at]) if at >= 0 and is_name(tokens[at]) else ""
        if not enum or tokens[at] == enum or code.past_modifiers(code.after_last((",", ";", "}"), at)) != at:
            return False
        first = code.past_modifiers(start := code.after_last((";",), at))
        is_list = tokens[first + 1] in (",", "(", "{", ";", "}", START) and tokens[first] not in (enum, "<")
        return is_list and start == code.parent[at] + 1

    def enum_name(self, brace: int) -> str:
        """The name of the enum with this body, or "" if the bracket is something else."""
        if brace == ROOT:
            return self._enum
        tokens = self.code.tokens
        keyword = self.type_keyword(brace) if tokens[brace] == "{" else None
        return tokens[keyword + 1] if keyword is not None and tokens[keyword] == "enum" else ""

    def anonymous_base(self, brace: int) -> TypeRef | None:
        """What the anonymous class or enum constant with this body extends."""
        head = self.code.opener.get(brace - 1, brace)
        if self.is_enum_constant(head - 1):
            return TypeRef(self.enum_name(self.code.parent[brace]))
        created = self.code.created_before(head) if self.code.tokens[head] == "(" else None
        return created[0] if created else None

    def type_keyword(self, at: int) -> int | None:
        """Where `class` or the like is, if a position is in the header of a type."""
        code = self.code
        first = code.past_modifiers(code.statement_start(at))
        first += code.tokens[first] == "@"
        word = code.tokens[first]
        is_record = word == "record" and code.tokens[first + 2] in ("(", "<", START)
        declares = word in ("class", "interface", "enum") or (is_record and is_name(code.tokens[first + 1]))
        return first if declares and first < at else None

    def header(self, at: int) -> MethodHeader | None:
        """The method that a position directly in a type's body belongs to."""
        code = self.code
        for opener in code.level(code.statement_start(at), min(at + 1, code.end)):
            if code.tokens[opener] == "(" and self.role(opener) == "parameters":
                result = code.type_before(opener - 1)
                typed = result and code.tokens[result[1] - 1] != "@"
                return MethodHeader(code.tokens[opener - 1], result[0] if result and typed else None, opener)
        return None

    def member_positions(self, at: int) -> Iterator[int]:
        """For each type around a position, innermost first, the place in its body that leads there."""
        for each in (at, *self.around(at)):
            if self.role(self.code.parent[each]) == "type":
                yield each

    def type_parameters(self, at: int) -> list[TypeParameter]:
        """Those of the method or type whose header starts the member at a position."""
        code = self.code
        keyword = self.type_keyword(at)
        opener = code.past_modifiers(code.statement_start(at)) if keyword is None else keyword + 2
        if code.tokens[opener] != "<" or opener not in code.closer:
            return []
        found = []
        for start, end in code.items(opener):
            if is_name(code.tokens[start]):
                bounded = code.tokens[start + 1] == "extends"
                first_end = min(code.next_of(("&",), start), end)
                bound = code.type_before(first_end) if bounded else None
                found.append(TypeParameter(code.tokens[start], bound[0] if bound else None, first_end < end))
        return found
