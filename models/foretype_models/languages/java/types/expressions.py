"""Infers the types of expressions from their tokens."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from foretype_models.languages.java.syntax.code import UNKNOWN, looks_like_type, simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, TypeRef
from foretype_models.languages.java.syntax.limits import MAX_CHAIN
from foretype_models.languages.java.syntax.variables import Variable
from foretype_models.languages.java.types.bounds import Bounds, common_supertype
from foretype_models.languages.java.types.conversions import boxed, element_of
from foretype_models.languages.java.types.environment import Environment
from foretype_models.languages.java.types.members import AccessPath
from foretype_models.languages.java.types.resolver import OBJECT, STRING
from foretype_models.text import tokens as vocabulary
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

BOOLEAN, INT = TypeRef("boolean"), TypeRef("int")
_LITERALS = {
    vocabulary.STRING: STRING,
    vocabulary.CHARACTER: TypeRef("char"),
    "true": BOOLEAN,
    "false": BOOLEAN,
}
_LITERALS |= {"0": INT, "1": INT, vocabulary.NUMBER: TypeRef("int", guessed=True)}


class Value(NamedTuple):
    type: TypeRef  # qualified
    form: Literal["value", "type", "package", "super"] = "value"
    exact: bool = True  # False for a good guess


class Expressions(ABC):
    """Names and literals. Subclasses add operators, lambdas, overloads, generic calls and expected types."""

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

    @abstractmethod
    def _expression(self, start: int, end: int) -> Value | None: ...

    @abstractmethod
    def _switch_result_type(self, brace: int) -> Value | None: ...

    def before(self, end: int) -> Value | None:
        """The type of the chain of names, calls and indexings that ends at a position."""
        return self._once((-1, end), lambda: self._chain(end)) if end > 0 else None

    def between(self, start: int, end: int) -> Value | None:
        return self._once((start, end), lambda: self._expression(start, end)) if start < end else None

    def of_variable(self, variable: Variable) -> Value | None:
        if variable.written:
            return Value(self.environment.qualify(variable.written, variable.at))
        return self._once((-2, variable.at), lambda: self._inferred(variable))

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

    def _chain(self, end: int) -> Value | None:
        code, environment, last = self.code, self.environment, self.code.tokens[end - 1]
        if end - 1 in code.opener:
            return self._bracketed(code.opener[end - 1], end)
        if number := environment.numbers.get(end - 1):
            return Value(_type_of_number(number.lower()))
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
            return self._switch_result_type(opener)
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


def _type_of_number(spelling: str) -> TypeRef:
    is_hexadecimal = spelling.startswith("0x")
    if not any(mark in spelling for mark in ("p" if is_hexadecimal else ".edf")):
        return TypeRef("long") if spelling.endswith("l") else INT
    return TypeRef("float" if spelling.endswith("f") else "double")


def _as_sure_as_its_type(value: Value | None) -> Value | None:
    """A value read from `List<? super Dog>`, or from a guessed type argument, is a guess."""
    is_guess = (
        value and (value.type.wildcard == "super" or value.type.guessed) and value.type.name not in PRIMITIVES
    )
    return value._replace(exact=False) if value and is_guess else value


def access_through(receiver: Value) -> AccessPath:
    return "static" if receiver.form == "type" else "inside" if receiver.form == "super" else "instance"
