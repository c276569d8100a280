"""Infers the types of expressions from their tokens."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from foretype_models.java.syntax.code import PRIMITIVES, UNKNOWN, looks_like_type, simple_name
from foretype_models.java.syntax.declarations import TYPE_KINDS, TypeRef
from foretype_models.java.syntax.limits import MAX_CHAIN
from foretype_models.java.syntax.variables import Variable
from foretype_models.java.types.bounds import Bounds, common_supertype
from foretype_models.java.types.conversions import boxed, element_of, is_numeric, promoted, unboxed
from foretype_models.java.types.environment import Environment
from foretype_models.java.types.members import AccessPath
from foretype_models.java.types.resolver import OBJECT, STRING
from foretype_models.text import lexer
from foretype_models.text.lexer import is_name

BOOLEAN, INT = TypeRef("boolean"), TypeRef("int")
_LITERALS = {lexer.STRING: STRING, lexer.CHARACTER: TypeRef("char"), "true": BOOLEAN, "false": BOOLEAN}
_LITERALS |= {"0": INT, "1": INT, lexer.NUMBER: TypeRef("int", guessed=True)}
_TESTS = frozenset(("==", "!=", "<=", ">=", "&&", "||", "!", "instanceof"))
_ARITHMETIC = frozenset(("+", "-", "*", "/", "%", "&", "|", "^", "~", "<<", ">"))
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=")


class Value(NamedTuple):
    type: TypeRef  # qualified
    form: Literal["value", "type", "package", "super"] = "value"
    exact: bool = True  # False for a good guess


class Expressions(ABC):
    """Names, literals and operators. A subclass adds what takes inference: calls and lambdas."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.code, self.blocks = environment.code, environment.blocks
        self.members, self.resolver = environment.members, environment.resolver
        self._known: dict[tuple[int, int], Value | None] = {}
        self._depth = 0

    @abstractmethod
    def result_of_call(self, opener: int) -> Value | None: ...

    @abstractmethod
    def lambda_parameter(self, variable: Variable, arrow: int) -> Value | None: ...

    def before(self, end: int) -> Value | None:
        """The type of the chain of names, calls and indexings that ends at a position."""
        return self._once((-1, end), lambda: self._chain(end)) if end > 0 else None

    def between(self, start: int, end: int) -> Value | None:
        return self._once((start, end), lambda: self._expression(start, end)) if start < end else None

    def of_variable(self, variable: Variable) -> Value | None:
        if variable.written:
            return Value(self.environment.qualify(variable.written, variable.at))
        return self._once((-2, variable.at), lambda: self._inferred(variable))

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

    def as_receiver(self, value: Value, at: int) -> Value:
        """The value as it is left of a dot: a type variable becomes its first bound."""
        if "." in value.type.name or value.type.dimensions or value.form != "value":
            return value
        variable = self.environment.type_variables(at).get(value.type.name)
        if not variable:
            return value
        bound = self.environment.qualify(variable.bound, at) if variable.bound else OBJECT
        return Value(bound, exact=value.exact and not variable.has_more_bounds)

    def _once(self, key: tuple[int, int], work: Callable[[], Value | None]) -> Value | None:
        if key not in self._known:
            self._known[key] = None  # the answer to a question that leads back to itself
            if self._depth < MAX_CHAIN:
                self._depth += 1
                self._known[key] = _as_sure_as_its_type(work())
                self._depth -= 1
        return self._known[key]

    def _inferred(self, variable: Variable) -> Value | None:
        if variable.arrow is not None:
            return self.lambda_parameter(variable, variable.arrow)
        if variable.is_pattern:
            return self._record_component(variable.at)
        if variable.alternatives:
            caught = [self.environment.qualify(each, variable.at) for each in variable.alternatives]
            return Value(common_supertype(self.resolver, caught))
        mark = self.code.tokens[variable.at + 1]
        value = self.between(variable.at + 2, variable.since) if mark in ("=", ":") else None
        if value and mark == ":":
            element = element_of(self.resolver, value.type)
            return Value(element, exact=value.exact) if element else None
        return value if value and value.form == "value" else None

    def _record_component(self, at: int) -> Value | None:
        """The type of the record's component that the pattern at a position matches."""
        code = self.code
        opener = code.parent[at]
        written = code.type_before(opener) if code.tokens[opener] == "(" else None
        record = self.environment.qualify(written[0], at) if written else UNKNOWN
        declared = self.resolver.find(record.name)
        if not written or not declared or declared.kind != "record":
            return None
        if declared.type_parameters and not record.arguments and (matched := self._matched(written[1])):
            bounds = Bounds(self.resolver, [each.name for each in declared.type_parameters])
            bounds.add(self.environment.this(declared), matched.type)
            record = TypeRef(record.name, tuple(bounds.solved().values()))
        items, accessors = code.items(opener), self.members.table(record.name)
        for constructor in declared.constructors:  # the canonical one's parameters are the components
            names = [each.name for each in constructor.parameters]
            if len(names) == len(items) and all(name in accessors for name in names):
                named = accessors[names[sum(end <= at for _, end in items)]]
                actual = self.members.type_in(
                    next((it for it in named if not it.symbol.parameters), named[0]), record
                )
                return Value(actual) if actual.name != UNKNOWN.name else None
        return None

    def _matched(self, start: int) -> Value | None:
        """The value that the pattern at a position is tested against."""
        code = self.code
        if code.tokens[start - 1] == "instanceof":
            return self.before(start - 1)
        opener = code.parent[start]
        return self.switched_on(opener) if code.tokens[opener] == "{" else self._record_component(start)

    def switched_on(self, brace: int) -> Value | None:
        return self.between(self.code.opener.get(brace - 1, brace) + 1, brace - 1)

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
            depths = list(accumulate((mark == "?") - (mark == ":") for mark in marks))
            question = marks.index("?")
            colon = level[depths.index(0, question) if 0 in depths[question:] else question]
            return self.either([(level[question] + 1, colon), (colon + 1, end)])
        if "::" in marks:
            return None
        is_shift = any(first == second == ">" for first, second in pairwise(marks))
        if not _TESTS.isdisjoint(marks) or (not is_shift and ("<" in marks or ">" in marks)):
            return Value(BOOLEAN)
        if operators := [at for at, mark in zip(level, marks, strict=True) if mark in _ARITHMETIC]:
            return self._arithmetic([start - 1, *operators, end])
        if marks[-1] in ("++", "--"):
            return self.before(end - 1)
        if code.tokens[start] == "(" and len(level) > 1 and marks[1] not in (".", "++", "--"):
            cast = code.type_before(code.closer[start])
            if cast and code.tokens[level[1]] != "[":
                return Value(self.environment.qualify(cast[0], start), exact=cast[1] == start + 1)
        return self.before(end)

    def _arithmetic(self, cuts: list[int]) -> Value | None:
        """`cuts` are the positions around the operands."""
        tokens, marks = self.code.tokens, {self.code.tokens[at] for at in cuts[1:-1]}
        ranges = [(first + 1, last) for first, last in pairwise(cuts) if last > first + 1]
        if "+" in marks and any(tokens[last - 1] == lexer.STRING for _, last in ranges):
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

    def _chain(self, end: int) -> Value | None:
        code, environment, last = self.code, self.environment, self.code.tokens[end - 1]
        if end - 1 in code.opener:
            return self._bracketed(code.opener[end - 1], end)
        if last in _LITERALS:
            return Value(_LITERALS[last])
        dotted = code.tokens[end - 2] == "."
        if last == "class" and dotted:
            named = code.type_before(end - 2)
            argument = boxed(environment.qualify(named[0], end)) if named else UNKNOWN
            return Value(TypeRef("java.lang.Class", (argument,)))
        if last in ("this", "super"):
            return self._self(last, code.tokens[end - 3] if dotted else "", end)
        if not is_name(last):
            return None
        if dotted:
            receiver = self.before(end - 2)
            return receiver and self._selected(self.as_receiver(receiver, end), last, end)
        if variable := environment.variable(last, end - 1):
            return self.of_variable(variable)
        if found := environment.unqualified(last, end, method=False):
            return Value(self.members.type_in(found.members[0], found.receiver))
        if name := environment.type_named(last, end):
            return Value(TypeRef(name), "type")
        return Value(TypeRef(last), "package") if last.islower() else None

    def _bracketed(self, opener: int, end: int) -> Value | None:
        code, role = self.code, self.blocks.role(opener)
        if role == "call":
            return self.result_of_call(opener)
        if role == "group":
            return self.between(opener + 1, end - 1)
        if role == "switch":
            return self.either(self.results_in(opener, "yield"))
        if role in ("type", "array"):  # an anonymous class has members of its own
            created = self.before(opener)
            return created and Value(created.type, exact=role == "array")
        if (named := code.type_before(end)) and looks_like_type(named[0]):
            return Value(self.environment.qualify(named[0], end), "type")
        if role != "index":
            return None
        if new := code.created_before(opener):
            return Value(replace(self.environment.qualify(new[0], end), dimensions=1))
        array = self.before(opener)
        if not array or not array.type.dimensions:
            return None
        start = code.chain_start(end)
        creates = code.tokens[start] == "new" and "(" not in code.tokens[start:opener]
        dimensions = array.type.dimensions + (1 if creates else -1)
        return Value(replace(array.type, dimensions=dimensions), exact=array.exact)

    def _self(self, word: str, qualifier: str, at: int) -> Value | None:
        environment = self.environment
        around = self.resolver.nesting(environment.owner(at))
        owner = next((each for each in around if qualifier in ("", simple_name(each.qualified_name))), None)
        if not owner:
            name = environment.type_named(qualifier, at)
            return Value(TypeRef(name), "super") if name and word == "super" else None
        if word == "this":
            return Value(environment.this(owner))
        for supertype in self.resolver.supertypes(owner)[:1]:
            declared = self.resolver.find(supertype.name)
            if not declared or declared.kind != "interface":
                return Value(supertype, "super")
        return Value(OBJECT, "super")

    def _selected(self, receiver: Value, name: str, at: int) -> Value | None:
        if receiver.form == "package":
            qualified = f"{receiver.type.name}.{name}"
            if self.resolver.find(qualified):
                return Value(TypeRef(qualified), "type")
            return Value(TypeRef(qualified), "package") if name.islower() else None
        if receiver.type.dimensions or receiver.type.name in PRIMITIVES:
            return Value(INT) if name == "length" else None
        view = self.members.view(receiver.type.name, self.environment.owner(at), access_through(receiver))
        for member in view.members.get(name, ()):
            if member.symbol.kind in TYPE_KINDS:
                return Value(self.members.type_of(member), "type")
            if member.symbol.kind != "method":
                return Value(self.members.type_in(member, receiver.type), exact=receiver.exact)
        return None


def _as_sure_as_its_type(value: Value | None) -> Value | None:
    """A value read from `List<? super Dog>`, or from a guessed type argument, is a guess."""
    is_guess = (
        value and (value.type.wildcard == "super" or value.type.guessed) and value.type.name not in PRIMITIVES
    )
    return value._replace(exact=False) if value and is_guess else value


def access_through(receiver: Value) -> AccessPath:
    return "static" if receiver.form == "type" else "inside" if receiver.form == "super" else "instance"
