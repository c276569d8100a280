"""Infers the types of operators, casts, and `?:` and `switch` expressions."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

from foretype_models.languages.java.types.bounds import common_supertype
from foretype_models.languages.java.types.conversions import boxed, is_numeric, promoted, unboxed
from foretype_models.languages.java.types.expressions import BOOLEAN, Expressions, Value
from foretype_models.languages.java.types.resolver import STRING
from foretype_models.text import tokens as vocabulary
from foretype_models.text.written_types import PRIMITIVES

_TESTS = frozenset(("==", "!=", "<=", ">=", "&&", "||", "!", "instanceof"))
_ARITHMETIC = frozenset(("+", "-", "*", "/", "%", "&", "|", "^", "~", "<<", ">"))
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=")


class Operators(Expressions):
    def either(self, ranges: list[tuple[int, int]]) -> Value | None:
        """The type of an expression whose value comes from one of several ranges."""
        values = [self.between(*each) for each in ranges if self.code.tokens[each[0] : each[1]] != ["null"]]
        types = [each.type for each in values if each and each.form == "value"]
        if not types:
            return None
        is_arithmetic = len(set(types)) > 1 and all(map(is_numeric, types))
        common = (
            replace(promoted(types), guessed=True)
            if is_arithmetic
            else common_supertype(self.resolver, types)
        )
        has_null = len(values) < len(ranges)
        return Value(boxed(common) if has_null else common, exact=all(each and each.exact for each in values))

    def results_in(self, brace: int, keyword: Literal["return", "yield"]) -> list[tuple[int, int]]:
        """The ranges of the values that a lambda's block returns, or that a switch expression yields."""
        code, found, at = self.code, [], brace + 1
        while at < code.closer[brace]:
            token = code.tokens[at]
            is_arm = token == "->" and keyword == "yield" and code.parent[at] == brace
            if token == keyword or (is_arm and code.tokens[at + 1] not in ("{", "throw")):
                found.append((at + 1, code.next_of((";",), at)))
                at = max(at, found[-1][1])
            elif token == "(" or (token == "{" and self.blocks.role(at) in ("type", "lambda")):
                at = code.closer[at]
            at += 1
        return found

    def _switch_result_type(self, brace: int) -> Value | None:
        return self.either(self.results_in(brace, "yield"))

    def _expression(self, start: int, end: int) -> Value | None:
        code = self.code
        level = code.level(start, end)
        marks = [code.tokens[at] if at not in code.closer else "" for at in level]
        if "->" in marks:
            return None
        if (
            equals := next((at for at, it in zip(level, marks, strict=True) if it in ASSIGNMENTS), 0)
        ) > start:
            return self.before(equals)
        if "?" in marks and ":" in marks:
            question = level[marks.index("?")]
            colon = min(code.colon_of(question), end)
            return self.either([(question + 1, colon), (colon + 1, end)])
        if "::" in marks:
            return None
        is_shift = any(first == second == ">" for first, second in pairwise(marks))
        if not _TESTS.isdisjoint(marks) or (not is_shift and ("<" in marks or ">" in marks)):
            return Value(BOOLEAN)
        signs = (at for at, mark in zip(level, marks, strict=True) if mark in _ARITHMETIC)
        if operators := [at for at in signs if not self._follows_primitive_cast(at)]:
            return self._arithmetic([start - 1, *operators, end])
        if marks[-1] in ("++", "--"):
            return self.before(end - 1)
        if code.tokens[start] == "(" and len(level) > 1 and marks[1] not in (".", "++", "--"):
            cast = code.type_before(code.closer[start])
            if cast and code.tokens[level[1]] != "[":
                return Value(self.environment.qualify(cast[0], start), exact=cast[1] == start + 1)
        return self.before(end)

    def _follows_primitive_cast(self, at: int) -> bool:
        """The sign in `(byte) -1` subtracts nothing."""
        opener, word, closer = (self.code.tokens[at - back] for back in (3, 2, 1))
        return word in PRIMITIVES and (opener, closer) == ("(", ")")

    def _arithmetic(self, cuts: list[int]) -> Value | None:
        """`cuts` are the positions around the operands."""
        tokens, marks = self.code.tokens, {self.code.tokens[at] for at in cuts[1:-1]}
        ranges = [(first + 1, last) for first, last in pairwise(cuts) if last > first + 1]
        if "+" in marks and any(tokens[last - 1] == vocabulary.STRING for _, last in ranges):
            return Value(STRING)
        operands = [self.between(*each) for each in ranges]
        known = [each for each in operands if each and each.form == "value"]
        if text := next((each for each in known if each.type == STRING), None):
            return text
        is_exact = len(known) == len(operands) and all(each.exact for each in known)
        if known and all(unboxed(each.type) == BOOLEAN for each in known):
            return Value(BOOLEAN, exact=is_exact)
        if not (numbers := [each.type for each in known if is_numeric(each.type)]):
            return None
        result = promoted(numbers)
        is_shifted = not marks.isdisjoint(("<<", ">"))  # only the left operand of a shift counts
        return Value(
            replace(result, guessed=True) if is_shifted else result,
            exact=is_exact and len(numbers) == len(known),
        )
