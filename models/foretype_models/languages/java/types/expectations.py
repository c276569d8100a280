"""Infers the type that an expression should have from the code before it."""

from functools import cached_property

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.limits import MAX_CHAIN
from foretype_models.languages.java.syntax.variables import Variable, type_declared_at
from foretype_models.languages.java.types.calls import Calls
from foretype_models.languages.java.types.conversions import (
    FunctionType,
    element_of,
    function_type,
    is_numeric,
)
from foretype_models.languages.java.types.expressions import BOOLEAN, INT, Value
from foretype_models.languages.java.types.functions import Expectation, parameter_at
from foretype_models.languages.java.types.operators import ASSIGNMENTS
from foretype_models.text.brackets import ROOT
from foretype_models.text.name_forms import STORING_PREFIXES
from foretype_models.text.tokens import is_name

_NUMERIC_OPERATORS = ("<", ">", "<=", ">=", "+", "-", "*", "/", "%", "&", "|", "^")
_BEFORE_AN_EXPRESSION = (*ASSIGNMENTS, ",", ";", "}", "return", "->", ":", "throw")
_SIMPLY_EXPECTED = dict.fromkeys(("!", "&&", "||", "assert"), BOOLEAN) | {
    "throw": TypeRef("java.lang.Throwable")
}
_MOST_HINTS = 6


class TypeInference(Calls):
    """Adds the types that flow into an expression to those that flow out of it."""

    def expected_at(self, at: int) -> Expectation:
        if at not in self._expectations:
            self._expectations[at] = Expectation()  # the answer to a question that leads back to itself
            if self._depth < MAX_CHAIN:
                self._depth += 1
                self._expectations[at] = self._expectation(at)
                self._depth -= 1
        return self._expectations[at]

    @cached_property
    def _expectations(self) -> dict[int, Expectation]:
        return {}

    def _expectation(self, at: int) -> Expectation:
        code, before = self.code, self.code.tokens[at - 1]
        opener = code.parent[at]
        role = self.blocks.role(opener)
        if role == "type_arguments":
            return Expectation()
        if before in _SIMPLY_EXPECTED:
            return Expectation((_SIMPLY_EXPECTED[before],))
        if before in ASSIGNMENTS:
            return self._assigned(at - 1)
        if before in ("==", "!=") or before in _NUMERIC_OPERATORS:
            other = self.before(at - 1)
            fits = other and other.form == "value" and (before in ("==", "!=") or is_numeric(other.type))
            return Expectation((other.type,) if other and fits else (), self._last_name(at - 1))
        if before == "return":
            return self._returned(at)
        if before in ("case", ",") and self.blocks.is_case_label(at):
            return _of(self.switched_on(opener))
        if before == "->" and not self.blocks.is_case_label(at - 1):
            return self._lambda_result(at - 1)
        if before in ("->", "yield"):
            return self._switch_result(at)
        if before == "default" and role == "type" and (element := self._element_declared(at - 1)):
            return Expectation((element,))
        if before == "new" or (before == "(" and role == "group" and code.tokens[at - 2] != "switch"):
            return self.expected_at(at - 1)
        if before in ("?", ":"):
            return self._after_question_or_colon(at)
        if before == ")" and at - 1 in code.opener and self.blocks.role(code.opener[at - 1]) == "group":
            cast = code.type_before(at - 1)
            is_function = (
                self.arity(at) is not None or code.tokens[code.next_of(("::", ",", ";"), at)] == "::"
            )
            if cast and is_function and code.tokens[cast[1] - 1] == "(":  # not the last of `(A & B)`
                return Expectation((self.environment.qualify(cast[0], at),))
            return Expectation((), (cast[0].name.rpartition(".")[2],) if cast else ())
        if at - 1 != opener and before != ",":
            return Expectation()
        if role == "call":
            return self._argument(opener, at)
        if role == "annotation":
            return self._element(opener, "value")
        if role == "array":
            whole = self.before(opener) if code.tokens[opener - 1] == "]" else None
            arrays = (whole.type,) if whole else self.expected_at(opener).types
            if self.blocks.role(code.parent[opener]) == "annotation":  # `_element` gives the type of one
                return Expectation(arrays)
            return Expectation(tuple(filter(None, (element_of(self.resolver, each) for each in arrays))))
        return Expectation((BOOLEAN,) if role == "condition" else (INT,) if role == "index" else ())

    def lambda_parameter(self, variable: Variable, arrow: int) -> Value | None:
        code = self.code
        start = code.opener.get(arrow - 1, arrow - 1)
        order = sum(end <= variable.at for _, end in code.items(start)) if start in code.closer else 0
        signatures, exact = self._implemented(arrow)
        found = [each.parameters[order] for each in signatures if order < len(each.parameters)]
        if not found or found[0].name == UNKNOWN.name:
            return None
        return Value(found[0], exact=exact and len(set(found)) == 1 and all(it.certain for it in signatures))

    def _implemented(self, arrow: int) -> tuple[list[FunctionType], bool]:
        start = self.code.opener.get(arrow - 1, arrow - 1)
        if start < 0:
            return [], False
        targets = self.expected_at(start)
        signatures = (function_type(self.members, each, self.arity(start)) for each in targets.types)
        return [each for each in signatures if each], targets.exact

    def _lambda_result(self, arrow: int) -> Expectation:
        return Expectation(tuple(each.result for each in self._implemented(arrow)[0]), exact=False)

    def _switch_result(self, at: int) -> Expectation:
        brace = next((it for it in self.blocks.around(at) if self.blocks.role(it) == "switch"), None)
        if brace is None:
            return Expectation()
        return self.expected_at(self.code.opener.get(brace - 1, brace) - 1)

    def _element_declared(self, default: int) -> TypeRef | None:
        """The type of the annotation's element that `default` follows, or of one item if it is an array."""
        code = self.code
        written = code.type_before(default - 3) if code.tokens[default - 2 : default] == ["(", ")"] else None
        return TypeRef(self.environment.qualify(written[0], default).name) if written else None

    def _argument(self, opener: int, at: int) -> Expectation:
        code = self.code
        order = sum(end < at for _, end in code.items(opener))
        called = (code.tokens[opener - 1],) if is_name(code.tokens[opener - 1]) and not order else ()
        if called == ("equals",) and code.tokens[opener - 2] == ".":
            return _of(self.before(opener - 2))._replace(hints=self._last_name(opener - 2))
        callee = self.callee(opener, order)
        overloads = [each for each in callee.overloads if each.symbol.parameters] if callee else []
        names = [parameter_at(each.symbol, order).name for each in overloads]
        setter = [name for name in called if name.startswith(STORING_PREFIXES)]
        hints = tuple(dict.fromkeys(filter(None, names + setter)))[:_MOST_HINTS]
        if not callee:
            return Expectation((), hints)
        types = dict.fromkeys(self.parameter_type(each, callee.receiver, opener, order) for each in overloads)
        names = [each.name for each in types]
        rivals = (self.declared_parameter(it, order) for it in callee.rivals if it.symbol.parameters)
        return Expectation(
            tuple(types), hints, callee.receiver.exact and all(it.name in names for it in rivals)
        )

    def _assigned(self, equals: int) -> Expectation:
        code, hints = self.code, self._last_name(equals)
        if not equals:
            return Expectation()
        if self.blocks.role(code.parent[equals]) == "annotation":
            return self._element(code.parent[equals], code.tokens[equals - 1])
        if written := type_declared_at(self.blocks, equals - 1):
            types = () if written.name == "var" else (self.environment.qualify(written, equals),)
            return Expectation(types, hints)
        return _of(self.before(equals))._replace(hints=hints)

    def _element(self, opener: int, name: str) -> Expectation:
        annotation = self.before(opener)
        named = self.members.table(annotation.type.name).get(name, []) if annotation else []
        return Expectation(tuple(TypeRef(self.members.type_of(each).name) for each in named))

    def _returned(self, at: int) -> Expectation:
        for opener in self.blocks.around(at):
            if self.blocks.role(opener) == "lambda":
                return self._lambda_result(opener - 1)
            if self.blocks.role(opener) == "method" and (header := self.blocks.header(opener)):
                types = (self.environment.qualify(header.result, at),) if header.result else ()
                return Expectation(types, (header.name,))
        return Expectation()

    def _after_question_or_colon(self, at: int) -> Expectation:
        code = self.code
        start, opener = code.after_last(_BEFORE_AN_EXPRESSION, at - 1), code.parent[at]
        if any(code.tokens[each] == "?" for each in code.level(start, at)):
            return self.expected_at(start)
        if opener != ROOT and code.tokens[opener - 1] == "for" and (element := code.type_before(at - 2)):
            iterable = TypeRef("java.lang.Iterable", (self.environment.qualify(element[0], at),))
            array = TypeRef(iterable.arguments[0].name, dimensions=element[0].dimensions + 1)
            return Expectation((iterable, array), self._last_name(at - 1))
        return Expectation()

    def _last_name(self, end: int) -> tuple[str, ...]:
        name = self.code.tokens[self.code.opener.get(end - 1, end) - 1]
        return (name,) if is_name(name) else ()


def _of(value: Value | None) -> Expectation:
    return Expectation((value.type,), exact=value.exact) if value and value.form == "value" else Expectation()
