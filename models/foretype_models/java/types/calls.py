"""Resolves overloads, and infers the type arguments of a call."""

from dataclasses import replace
from typing import NamedTuple

from foretype_models.java.syntax.code import PRIMITIVES, UNKNOWN
from foretype_models.java.syntax.declarations import Parameter, Symbol, TypeRef
from foretype_models.java.types.conversions import assignable, boxed, function_type, unify
from foretype_models.java.types.expressions import Expressions, Value, access_through
from foretype_models.java.types.members import OwnedMember
from foretype_models.java.types.resolver import OBJECT, substitute


class Callee(NamedTuple):
    overloads: list[OwnedMember]  # those that fit the arguments best
    receiver: Value


class Calls(Expressions):
    def callee(self, opener: int, upto: int | None = None) -> Callee | None:
        """The overloads that fit a call, judged by all its arguments or by those before number `upto`."""
        found = self._overloads(opener)
        if not found:
            return None
        items = self.code.items(opener)
        is_open = self.code.closer[opener] == self.code.end
        fitting = [each for each in found.overloads if _takes(each.symbol, len(items), is_open)]
        if len(fitting) > 1:
            scores = [self._score(each, items, upto) for each in fitting]
            fitting = [each for each, score in zip(fitting, scores, strict=True) if score == max(scores)]
        return Callee(fitting, found.receiver) if fitting else None

    def parameter_type(self, method: OwnedMember, receiver: Value, opener: int, order: int) -> TypeRef:
        bindings = self._bindings(method, receiver, opener, order)
        return substitute(self._pattern(method, order), bindings)

    def result_of_call(self, opener: int) -> Value | None:
        code = self.code
        created = code.created_before(opener)
        if created and code.tokens[opener - 2] != "<":
            return Value(self.environment.qualify(created[0], opener))
        callee = self.callee(opener)
        if not callee:
            return created and Value(self.environment.qualify(created[0], opener))
        method, receiver = callee.overloads[0], callee.receiver
        if receiver.type.dimensions and method.symbol.name == "clone":
            return receiver
        declared = self.environment.this(method.owner) if created else self.members.type_of(method)
        result = substitute(declared, self._bindings(method, receiver, opener, None))
        agreed = all(self.members.type_of(it).name == declared.name for it in callee.overloads[1:])
        if result.name == UNKNOWN.name:
            variables = (*method.symbol.type_parameters, *method.owner.type_parameters)
            bound = next((each.bound for each in variables if each.name == declared.name), None)
            return Value(TypeRef(self.members.qualify(bound, method).name), exact=False) if bound else None
        # An unknown supertype may hold a better overload, or narrow the result.
        is_seen = method.owner.qualified_name == receiver.type.name or self._is_whole(receiver.type)
        return Value(result, exact=bool(created) or (receiver.exact and agreed and is_seen))

    def thrown_by(self, opener: int) -> list[TypeRef]:
        """What a call declares that it throws. That of `orElseThrow` depends on its argument."""
        callee = self.callee(opener)
        if not callee or not (method := callee.overloads[0]).symbol.throws:
            return []
        bindings = self._bindings(method, callee.receiver, opener, None)
        return [substitute(self.members.qualify(each, method), bindings) for each in method.symbol.throws]

    def arity(self, start: int) -> int | None:
        """How many parameters the lambda at a position has, if there is one."""
        code = self.code
        if code.tokens[code.closer.get(start, start) + 1] != "->":
            return None
        return len(code.items(start)) if start in code.closer else 1

    def _is_whole(self, actual: TypeRef) -> bool:
        return all(map(self.resolver.find, self.resolver.hierarchy(actual.name).types))

    def _overloads(self, opener: int) -> Callee | None:
        code, environment, name = self.code, self.environment, self.code.tokens[opener - 1]
        if created := code.created_before(opener):
            return self._constructors(environment.qualify(created[0], opener))
        if name in ("this", "super"):
            own = self.before(opener)
            return own and self._constructors(own.type)
        if self.blocks.is_enum_constant(opener - 1):
            return self._constructors(environment.this(environment.owner(opener)))
        dot = self._dot_before(opener)
        if dot is None:
            found = environment.unqualified(name, opener, method=True)
            return found and Callee(found.members, Value(found.receiver))
        receiver = self.before(dot)
        if not receiver or receiver.form == "package":
            return None
        receiver = self.as_receiver(receiver, opener)
        if receiver.type.dimensions:
            named = self.members.table(OBJECT.name).get(name, [])
        else:
            view = self.members.view(receiver.type.name, environment.owner(opener), access_through(receiver))
            named = view.members.get(name, [])
        return Callee([each for each in named if each.symbol.kind == "method"], receiver)

    def _dot_before(self, opener: int) -> int | None:
        code = self.code
        dot = code.opener.get(opener - 2, opener - 1) - 1 if code.tokens[opener - 2] == ">" else opener - 2
        return dot if code.tokens[dot] == "." else None

    def _constructors(self, created: TypeRef) -> Callee | None:
        declared = self.resolver.find(created.name)
        if not declared:
            return None
        variables = () if created.arguments else declared.type_parameters  # a diamond's are inferred
        symbols = (
            replace(each, type_parameters=each.type_parameters + variables) for each in declared.constructors
        )
        return Callee([OwnedMember(symbol, declared) for symbol in symbols], Value(created))

    def _pattern(self, method: OwnedMember, order: int) -> TypeRef:
        symbol = method.symbol
        declared = self.members.qualify(parameter_at(symbol, order).type, method)
        spread = symbol.varargs and order >= len(symbol.parameters) - 1
        return replace(declared, dimensions=declared.dimensions - 1) if spread else declared

    def _score(self, method: OwnedMember, items: list[tuple[int, int]], upto: int | None) -> float:
        score = -0.1 * (method.symbol.varargs and upto is None)
        for order, (start, end) in enumerate(items):
            wanted = self._pattern(method, order)
            if (arity := self.arity(start)) is not None:
                score += 1 if function_type(self.members, wanted, arity) else -5
            elif (upto is None or order < upto) and (given := self.between(start, end)):
                score += self._closeness(given.type, wanted, method)
                if upto is None and "." in wanted.name:  # of two that fit, the subtype is more specific
                    score += len(self.resolver.hierarchy(wanted.name).types) / 1000
        return score

    def _closeness(self, given: TypeRef, wanted: TypeRef, method: OwnedMember) -> float:
        if given.name == wanted.name and given.dimensions == wanted.dimensions:
            return 3
        if given.name not in PRIMITIVES and not self.resolver.find(given.name):
            return 0
        variables = (*method.symbol.type_parameters, *method.owner.type_parameters)
        variable = next((each for each in variables if each.name == wanted.name), None)
        if variable and variable.bound and not wanted.dimensions:
            bound = self.members.qualify(variable.bound, method)
            if self.resolver.find(bound.name) and self._is_whole(boxed(given)):
                return 1.5 if assignable(self.resolver, given, bound) else -5
        if wanted.name == OBJECT.name or variable:
            return (1 + wanted.dimensions / 2) if given.dimensions >= wanted.dimensions else -5
        return 2 if assignable(self.resolver, given, wanted) else -5

    def _bindings(
        self, method: OwnedMember, receiver: Value, opener: int, upto: int | None
    ) -> dict[str, TypeRef]:
        code, symbol = self.code, method.symbol
        bindings = self.members.bindings(method, receiver.type)
        free = [each.name for each in symbol.type_parameters]
        if not free:
            return bindings
        found: dict[str, TypeRef] = {}
        if code.tokens[opener - 2] == ">" and (dot := self._dot_before(opener)) is not None:
            given = code.type_arguments(dot + 1)
            found = {
                name: self.environment.qualify(it, opener) for name, it in zip(free, given, strict=False)
            }
        items = code.items(opener)
        for order, (start, end) in enumerate(items[:upto]):
            if len(found) == len(free):
                break
            pattern = self._pattern(method, order)
            value = self.between(start, end)
            if not value and (signature := function_type(self.members, pattern, self.arity(start))):
                pattern, value = signature.result, self._function_result(start, end)
            elif value and symbol.varargs and len(items) == len(symbol.parameters) == order + 1:
                pattern = replace(pattern, dimensions=pattern.dimensions + bool(value.type.dimensions))
            if value and value.exact:
                unify(self.resolver, pattern, value.type, free, found)
        return bindings | dict.fromkeys(free, UNKNOWN) | found

    def _function_result(self, start: int, end: int) -> Value | None:
        """What a method reference, or a lambda without a block, returns."""
        code = self.code
        if self.arity(start) is not None:
            return self.between(code.closer.get(start, start) + 2, end)
        receiver = self.before(end - 2) if code.tokens[end - 2] == "::" else None
        if not receiver or code.tokens[end - 1] == "new":
            return receiver and Value(receiver.type)
        named = self.members.table(receiver.type.name).get(code.tokens[end - 1], ())
        methods = [it for it in named if it.symbol.kind == "method" and not it.symbol.type_parameters]
        results = {self.members.type_in(each, receiver.type) for each in methods}
        return Value(results.pop()) if len(results) == 1 else None


def parameter_at(method: Symbol, order: int) -> Parameter:
    return method.parameters[min(order, len(method.parameters) - 1)]


def _takes(method: Symbol, arguments: int, more_may_follow: bool) -> bool:
    declared = len(method.parameters)
    if method.varargs and declared:
        return more_may_follow or arguments >= declared - 1
    return arguments <= declared if more_may_follow else arguments == declared
