"""Infers the type arguments of a call from its arguments and its target, and so its result.

In `plants.sort(Comparator.comparing(p -> p.height()))`, `sort` wants a `Comparator<? super Plant>`. So the
`T` of `comparing` is `Plant`, and so is `p`. What is expected of an argument depends only on the code before
it and on later arguments that are plain names, so no question leads back to itself.
"""

from dataclasses import replace

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.bounds import Bounds
from foretype_models.languages.java.types.conversions import function_type
from foretype_models.languages.java.types.expressions import Value
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.overloads import Overloads
from foretype_models.languages.java.types.resolver import substitute

_NOT_PLAIN = frozenset(("(", "->", "::"))


class Calls(Overloads):
    def parameter_type(self, method: OwnedMember, receiver: Value, opener: int, order: int) -> TypeRef:
        return substitute(
            self.declared_parameter(method, order), self._bindings(method, receiver, opener, order)
        )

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
        declared = self._declared_result(method)
        if method.symbol.name == "getClass" and not method.symbol.parameters:
            return Value(
                TypeRef(declared.name, (TypeRef(receiver.type.name, wildcard="extends", guessed=True),))
            )
        result = substitute(declared, self._bindings(method, receiver, opener, None))
        if result.name == UNKNOWN.name:
            variables = (*method.symbol.type_parameters, *method.owner.type_parameters)
            bound = next((each.bound for each in variables if each.name == declared.name), None)
            return Value(TypeRef(self.members.qualify(bound, method).name), exact=False) if bound else None
        others = map(self._declared_result, (*callee.overloads[1:], *callee.rivals))
        agreed = all((it.name, it.dimensions) == (declared.name, declared.dimensions) for it in others)
        # An unknown supertype may hold a better overload, or narrow the result.
        name = receiver.type.name
        is_seen = method.owner.qualified_name == name or self.resolver.knows_ancestors(name)
        return Value(result, exact=bool(created) or (receiver.exact and agreed and is_seen))

    def thrown_by(self, opener: int) -> list[TypeRef]:
        """What a call declares that it throws. That of `orElseThrow` depends on its argument."""
        callee = self.callee(opener)
        if not callee or not (method := callee.overloads[0]).symbol.throws:
            return []
        if callee.receiver.type.dimensions and method.symbol.name == "clone":
            return []
        bindings = self._bindings(method, callee.receiver, opener, None)
        return [substitute(self.members.qualify(each, method), bindings) for each in method.symbol.throws]

    def _declared_result(self, method: OwnedMember) -> TypeRef:
        return self.members.type_of(method) if method.symbol.type else self.environment.this(method.owner)

    def _bindings(
        self, method: OwnedMember, receiver: Value, opener: int, upto: int | None
    ) -> dict[str, TypeRef]:
        """The type variables' types, as all arguments say or as is known at number `upto`."""
        code, bindings = self.code, self.members.bindings(method, receiver.type)
        free = [each.name for each in method.symbol.type_parameters]
        if not free:
            return bindings
        if code.tokens[opener - 2] == ">" and (dot := self.dot_before(opener)) is not None:
            given = (self.environment.qualify(it, opener) for it in code.type_arguments(dot + 1))
            return bindings | dict.fromkeys(free, UNKNOWN) | dict(zip(free, given, strict=False))
        bounds, items = Bounds(self.resolver, free), code.items(opener)
        functions = []
        for order, (start, end) in enumerate(items):
            is_known = upto is None or order < upto
            if self.arity(start) is not None or self.reference_in(start, end) is not None:
                functions += [(order, start, end, is_known)] * (is_known or order == upto)
            elif is_known or (order != upto and _NOT_PLAIN.isdisjoint(code.tokens[start:end])):
                self._add_value(bounds, method, order, self.between(start, end), len(items))
        if bounds.lacks_any:
            self._add_target(bounds, method, opener)
        for order, start, end, is_known in functions:
            self._add_function(bounds, self.declared_parameter(method, order), bindings, start, end, is_known)
        bindings |= bounds.solved(is_final=upto is None)
        for each in method.symbol.type_parameters:
            if each.bound and each.bound.arguments and not bindings[each.name].arguments:
                bound = substitute(self.members.qualify(each.bound, method), bindings)
                bindings[each.name] = self._within(bindings[each.name], bound)
        return bindings

    def _within(self, raw: TypeRef, bound: TypeRef) -> TypeRef:
        """The `TreeSet` of `TreeSet::new` takes its type arguments from a bound, as `Collection<Plant>`."""
        if not (declared := self.resolver.find(raw.name)):
            return raw
        bounds = Bounds(self.resolver, [each.name for each in declared.type_parameters])
        bounds.add(self.environment.this(declared), bound, "target")
        return replace(raw, arguments=tuple(bounds.solved().values()))

    def _add_value(
        self, bounds: Bounds, method: OwnedMember, order: int, value: Value | None, count: int
    ) -> None:
        if value and value.form == "value":
            is_array = value.type.dimensions > 0 and count == len(method.symbol.parameters)
            bounds.add(self.declared_parameter(method, order, spread=not is_array), _marked(value))

    def _add_target(self, bounds: Bounds, method: OwnedMember, opener: int) -> None:
        code, result = self.code, self._declared_result(method)
        if code.tokens[code.closer[opener] + 1] in (".", "::", "["):  # a receiver has no target
            return
        created = code.created_before(opener)
        target = self.expected_at(created[1] if created else code.chain_start(opener))
        for each in target.types:  # a bare `T` fits any target, so says little
            bounds.add(result, each if result.arguments else replace(each, guessed=True), "target")

    def _add_function(
        self,
        bounds: Bounds,
        pattern: TypeRef,
        known: dict[str, TypeRef],
        start: int,
        end: int,
        with_result: bool,
    ) -> None:
        """A lambda's or method reference's parameters are upper bounds, and its result is a lower one."""
        if not (function := function_type(self.members, pattern, self.arity(start))):
            return
        colons = self.reference_in(start, end) if self.arity(start) is None else None
        taken = (
            self._written_parameters(start)
            if colons is None
            else self.reference_parameters(colons, len(function.parameters))
        )
        for declared, actual in zip(function.parameters, taken, strict=False):
            bounds.add(declared, actual, "upper")
        if not with_result or function.result.name == "void":
            return
        if colons is None:
            result = self.lambda_result(start, end)
        else:
            solved = known | bounds.solved()
            result = self.reference_result(
                colons, tuple(substitute(it, solved) for it in function.parameters)
            )
        if result and result.form == "value":
            bounds.add(function.result, _marked(result))

    def _written_parameters(self, start: int) -> tuple[TypeRef, ...]:
        items = self.code.items(start) if start in self.code.closer else []
        found = (self.code.type_before(end - 1) if end - first > 1 else None for first, end in items)
        written = (it[0] if it and it[0].name != "var" else UNKNOWN for it in found)
        return tuple(self.environment.qualify(each, start) for each in written)


def _marked(value: Value) -> TypeRef:
    return value.type if value.exact else replace(value.type, guessed=True)
