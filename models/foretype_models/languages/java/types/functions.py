"""Works out what lambdas and method references take and return."""

from abc import abstractmethod
from dataclasses import replace
from typing import NamedTuple

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import Parameter, Symbol, TypeRef
from foretype_models.languages.java.types.assignability import all_of, any_of, is_assignable
from foretype_models.languages.java.types.bounds import Bounds
from foretype_models.languages.java.types.conversions import FunctionType, function_type
from foretype_models.languages.java.types.expressions import Value
from foretype_models.languages.java.types.members import AccessPath, OwnedMember
from foretype_models.languages.java.types.operators import Operators
from foretype_models.languages.java.types.resolver import OBJECT, substitute


class Expectation(NamedTuple):
    types: tuple[TypeRef, ...] = ()  # one for each overload
    hints: tuple[str, ...] = ()
    exact: bool = True


class Functions(Operators):
    @abstractmethod
    def expected_at(self, at: int) -> Expectation: ...

    def arity(self, start: int) -> int | None:
        """How many parameters the lambda at a position has, if there is one."""
        code = self.code
        if code.tokens[code.closer.get(start, start) + 1] != "->":
            return None
        return len(code.items(start)) if start in code.closer else 1

    def lambda_result(self, start: int, end: int) -> Value | None:
        body = self.code.closer.get(start, start) + 2
        if self.code.tokens[body] == "{":
            return self.either(self.results_in(body, "return"))
        return self.between(body, end)

    def reference_result(self, colons: int, parameters: tuple[TypeRef, ...]) -> Value | None:
        """What `X::name` returns when it is given these types."""
        receiver, name = self._reference_receiver(colons), self.code.tokens[colons + 1]
        if not receiver or name == "new":
            return receiver and Value(receiver.type)
        results = [
            self._result(method, receiver, parameters)
            for method, verdict in self._taking(colons, name, parameters)
            if verdict is not False
        ]
        if not results:
            return None
        return Value(results[0], exact=receiver.exact and len(set(results)) == 1)

    def reference_parameters(self, colons: int, arity: int) -> tuple[TypeRef, ...]:
        """What `X::name` takes, if the name has one overload."""
        receiver, methods = (
            self._reference_receiver(colons),
            self._named(colons, self.code.tokens[colons + 1]),
        )
        if not receiver or len(methods) != 1 or methods[0].symbol.type_parameters:
            return ()
        method = methods[0]
        declared = (
            self.erased_parameter(method, receiver.type, it) for it in range(len(method.symbol.parameters))
        )
        types = (*[receiver.type] * (_is_unbound(method, receiver)), *declared)
        return types if len(types) == arity else ()

    def reference_fits(self, colons: int, name: str) -> bool | None:
        """Whether `X::name` can implement a functional interface that is expected at `X`."""
        target = self.expected_at(self.reference_start(colons))
        verdict = any_of(self.reference_implements(colons, name, each) for each in target.types)
        return verdict if verdict or (target.types and target.exact) else None

    def reference_implements(self, colons: int, name: str, target: TypeRef) -> bool | None:
        receiver, function = self._reference_receiver(colons), function_type(self.members, target)
        if not function:
            return self.refuses_functions(target)
        if not receiver or not function.certain or not self._named(colons, name):
            return None
        verdict = any_of(verdict for _, verdict in self._implementing(colons, name, function))
        is_whole = receiver.exact and self.resolver.hierarchy(receiver.type.name).complete
        return verdict if verdict or is_whole else None

    def methods_referenced(self, colons: int) -> list[OwnedMember]:
        """The overloads that `X::name` can mean under its target."""
        name, targets = self.code.tokens[colons + 1], self.expected_at(self.reference_start(colons)).types
        named = self._named(colons, name)
        functions = filter(None, (function_type(self.members, each) for each in targets))
        found = (pair for each in functions for pair in self._implementing(colons, name, each))
        possible = [method for method, verdict in found if verdict is not False]
        return [each for each in named if each in possible] or named

    def reference_start(self, colons: int) -> int:
        written = self.code.type_before(colons) if self.code.tokens[colons - 1] in (">", "]") else None
        return written[1] if written else self.code.chain_start(colons)

    def refuses_functions(self, target: TypeRef) -> bool | None:
        """False if a type that has no abstract method is fully known, so that no lambda fits it."""
        is_known = target.dimensions or target.name.islower() or self.resolver.hierarchy(target.name).complete
        return False if is_known and not target.guessed and not target.wildcard else None

    def declared_parameter(self, method: OwnedMember, order: int, spread: bool = True) -> TypeRef:
        """In terms of the method's and its owner's type variables. With `spread`, one item of varargs."""
        symbol = method.symbol
        declared = self.members.qualify(parameter_at(symbol, order).type, method)
        is_item = spread and symbol.varargs and order >= len(symbol.parameters) - 1
        return replace(declared, dimensions=declared.dimensions - 1) if is_item else declared

    def erased_parameter(
        self, method: OwnedMember, receiver: TypeRef, order: int, spread: bool = True
    ) -> TypeRef:
        """All that an argument must be, whatever the method's own type variables turn out to be."""
        declared, variables = self.declared_parameter(method, order, spread), method.symbol.type_parameters
        bindings = self.members.bindings(method, receiver) | {each.name: UNKNOWN for each in variables}
        if variable := next((each for each in variables if each.name == declared.name), None):
            bound = self.members.qualify(variable.bound, method).name if variable.bound else OBJECT.name
            return substitute(TypeRef(bound, (), declared.dimensions, "extends"), bindings)
        return substitute(declared, bindings)

    def _reference_receiver(self, colons: int) -> Value | None:
        receiver = self.before(colons)
        return self.as_receiver(receiver, colons) if receiver and receiver.form != "package" else None

    def _named(self, colons: int, name: str) -> list[OwnedMember]:
        receiver = self._reference_receiver(colons)
        if not receiver or receiver.type.dimensions:
            return []
        if name == "new":
            declared = self.resolver.find(receiver.type.name)
            symbols = declared.constructors or (Symbol("", "method"),) if declared else ()
            return [OwnedMember(each, declared, receiver.type) for each in symbols if declared]
        access: AccessPath = "inside" if receiver.form == "super" else "reference"
        view = self.members.view(receiver.type.name, self.environment.owner(colons), access)
        return [each for each in view.members.get(name, ()) if each.symbol.kind == "method"]

    def _implementing(
        self, colons: int, name: str, function: FunctionType
    ) -> list[tuple[OwnedMember, bool | None]]:
        receiver, found = self._reference_receiver(colons), []
        for method, verdict in self._taking(colons, name, function.parameters):
            if receiver and verdict is not False and function.result.name != "void":
                result = self._result(method, receiver, function.parameters)
                is_free = function.result.name == UNKNOWN.name and result.name != "void"
                verdict = all_of([verdict, is_free or is_assignable(self.resolver, result, function.result)])
            found.append((method, verdict))
        return found

    def _taking(
        self, colons: int, name: str, given: tuple[TypeRef, ...]
    ) -> list[tuple[OwnedMember, bool | None]]:
        """Each overload, and whether it takes these types. After `Type::`, the first may be the instance."""
        if not (receiver := self._reference_receiver(colons)):
            return []
        found: list[tuple[OwnedMember, bool | None]] = []
        for method in self._named(colons, name):
            if not _is_unbound(method, receiver):
                is_reached = receiver.form == "type" or not method.symbol.static
                found.append((method, is_reached and self._takes(method, receiver.type, given)))
            elif given:
                is_instance = is_assignable(self.resolver, given[0], TypeRef(receiver.type.name))
                verdict = self._takes(method, self._instance(receiver, given), given[1:])
                found.append((method, all_of([is_instance, verdict])))
        return found

    def _takes(self, method: OwnedMember, receiver: TypeRef, given: tuple[TypeRef, ...]) -> bool | None:
        return any_of(
            all_of(
                is_assignable(self.resolver, each, self.erased_parameter(method, receiver, order, spread))
                for order, each in enumerate(given)
            )
            for spread in spreads(method.symbol, len(given))
        )

    def _instance(self, receiver: Value, given: tuple[TypeRef, ...]) -> TypeRef:
        """The type arguments of `Entry::getKey` are those of the entry that it is given."""
        if receiver.form != "type" or receiver.type.arguments or not given:
            return receiver.type
        return self.resolver.as_ancestor(given[0], receiver.type.name) or receiver.type

    def _result(self, method: OwnedMember, receiver: Value, given: tuple[TypeRef, ...]) -> TypeRef:
        symbol = method.symbol
        bounds = Bounds(self.resolver, [each.name for each in symbol.type_parameters])
        passed = given[_is_unbound(method, receiver) :]
        for order, each in enumerate(passed if symbol.type_parameters and symbol.parameters else ()):
            bounds.add(self.declared_parameter(method, order, spread=not each.dimensions), each)
        bindings = self.members.bindings(method, self._instance(receiver, given)) | bounds.solved()
        return substitute(self.members.type_of(method), bindings)


def _is_unbound(method: OwnedMember, receiver: Value) -> bool:
    """Whether a reference is as `String::length`, whose first argument is the instance."""
    return receiver.form == "type" and not method.symbol.static and method.symbol.type is not None


def parameter_at(method: Symbol, order: int) -> Parameter:
    return method.parameters[min(order, len(method.parameters) - 1)]


def spreads(method: Symbol, arguments: int, more_may_follow: bool = False) -> list[bool]:
    """The ways in which a method takes a number of arguments: as declared (False), and as varargs (True)."""
    declared = len(method.parameters)
    as_declared = arguments == declared or (more_may_follow and arguments < declared)
    as_varargs = method.varargs and declared and (more_may_follow or arguments >= declared - 1)
    return [False] * as_declared + [True] * bool(as_varargs)
