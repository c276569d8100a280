"""Checks an expression against the type that is wanted of it: surely (True), surely not (False), or None."""

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.assignability import is_assignable, is_primitive
from foretype_models.languages.java.types.conversions import function_type, unboxed
from foretype_models.languages.java.types.functions import Functions
from foretype_models.languages.java.types.resolver import OBJECT

_NARROW = ("byte", "short", "char")


class Arguments(Functions):
    def fits(self, start: int, end: int, wanted: TypeRef) -> bool | None:
        """Whether the expression in a range can be assigned to a variable of a type."""
        verdict = self.passes_as(start, end, wanted)
        value = self.between(start, end) if verdict is False and unboxed(wanted).name in _NARROW else None
        is_small = (
            value and value.type.name in ("int", *_NARROW) and not value.type.dimensions + wanted.dimensions
        )
        return (
            None if is_small and "(" not in self.code.tokens[start + 1 : end] else verdict
        )  # a constant may fit

    def passes_as(self, start: int, end: int, wanted: TypeRef) -> bool | None:
        """Whether it can be the argument for a parameter of a type."""
        tokens = self.code.tokens
        if wanted.name == UNKNOWN.name or start >= end:
            return None
        if self.arity(start) is not None:
            return self._lambda_implements(start, end, wanted)
        if (colons := self.reference_in(start, end)) is not None:
            return self.reference_implements(colons, tokens[colons + 1], wanted)
        if tokens[start:end] == ["null"]:
            return not is_primitive(wanted)
        value = self.between(start, end)
        if not value or value.form != "value" or not value.exact:
            return None
        if verdict := is_assignable(self.resolver, value.type, wanted):
            return verdict
        bound = self.as_receiver(value, start)
        if bound == value:
            return verdict
        is_sure = bound.exact and bound.type != OBJECT and not wanted.arguments
        verdict = is_assignable(self.resolver, bound.type, wanted)
        return verdict if is_sure else verdict or None

    def reference_in(self, start: int, end: int) -> int | None:
        """Where the colons are, if a range is one method reference."""
        is_reference = self.code.tokens[end - 2] == "::" and self.reference_start(end - 2) == start
        return end - 2 if is_reference else None

    def has_shape_of(self, start: int, wanted: TypeRef) -> bool | None:
        """Whether the lambda at a position has as many parameters as a functional interface wants."""
        function = function_type(self.members, wanted)
        if not function:
            return self.refuses_functions(wanted)
        if function.certain and len(function.parameters) == self.arity(start):
            return True
        return False if not function_type(self.members, wanted, self.arity(start)) else None

    def _lambda_implements(self, start: int, end: int, wanted: TypeRef) -> bool | None:
        code, body = self.code, self.code.closer.get(start, start) + 2
        shape, function = self.has_shape_of(start, wanted), function_type(self.members, wanted)
        if not shape or not function or end == code.end:
            return shape and None
        is_void = function.result.name == "void"
        if code.tokens[body] == "{":
            returns_value = any(first < last for first, last in self.results_in(body, "return"))
            if returns_value or is_void:
                return returns_value != is_void
            return None if {"throw", "while", "for"} & {*code.tokens[body:end]} or end == body + 2 else False
        if is_void:  # only a statement can be the body
            marks = {code.tokens[at] for at in code.level(body, end)}
            return None if code.tokens[end - 1] == ")" or any(map(_changes_a_variable, marks)) else False
        result = self.lambda_result(start, end)
        if not result or not result.exact:
            return None
        # Its parameters were typed by one overload, so that under another only `void` is sure to fail.
        return result.type.name != "void" and (
            is_assignable(self.resolver, result.type, function.result) or None
        )


def _changes_a_variable(mark: str) -> bool:
    return mark in ("++", "--", "new") or (mark.endswith("=") and mark not in ("==", "!=", "<="))
