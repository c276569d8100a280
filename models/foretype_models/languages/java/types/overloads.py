"""Chooses among the overloads of a call, as the Java Language Specification (15.12.2) does."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.arguments import Arguments
from foretype_models.languages.java.types.assignability import all_of, any_of, is_assignable, is_primitive
from foretype_models.languages.java.types.expressions import Value, access_through
from foretype_models.languages.java.types.functions import spreads
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.resolver import OBJECT

_STRICT, _BOXING, _VARARGS = range(3)  # Java tries these phases in turn


class Callee(NamedTuple):
    overloads: list[OwnedMember]  # those that fit the arguments best
    receiver: Value
    rivals: tuple[OwnedMember, ...] = ()  # less likely ones that are not ruled out


class _Match(NamedTuple):
    method: OwnedMember
    parameters: list[TypeRef]  # erased, one for each argument
    verdict: bool | None
    phase: int
    likeness: float  # for a guess among those that are not ruled out


class Overloads(Arguments):
    def callee(self, opener: int, upto: int | None = None) -> Callee | None:
        """The overloads that fit a call, judged by all its arguments or by those before number `upto`."""
        if (opener, upto) not in self._callees:
            self._callees[opener, upto] = self._choose(opener, upto)
        return self._callees[opener, upto]

    def method_called(self, opener: int) -> OwnedMember | None:
        """The one method or constructor that a call surely means."""
        callee = self.callee(opener)
        is_sure = callee and len(callee.overloads) == 1 and not callee.rivals and self.sees_all(opener)
        return callee.overloads[0] if callee and is_sure else None

    def is_applicable(self, opener: int) -> bool | None:
        """Whether some overload takes a call's arguments, or those so far if its bracket is open."""
        found = self._overloads(opener)
        if not found or not found.overloads:
            return None
        verdict = any_of(each.verdict for each in self._matches(found, opener, None))
        return verdict if verdict or self.sees_all(opener) else None

    def sees_all(self, opener: int) -> bool:
        """Whether a call's receiver is certain, and no overload can be out of sight."""
        found = self._overloads(opener)
        if not found or not found.receiver.exact:
            return False
        name = OBJECT.name if found.receiver.type.dimensions else found.receiver.type.name
        if found.overloads and found.overloads[0].symbol.type is None:  # constructors are not inherited
            return found.overloads[0].owner.complete
        return self.resolver.hierarchy(name).complete and not found.rivals

    def dot_before(self, opener: int) -> int | None:
        code = self.code
        dot = code.opener.get(opener - 2, opener - 1) - 1 if code.tokens[opener - 2] == ">" else opener - 2
        return dot if code.tokens[dot] == "." else None

    @cached_property
    def _callees(self) -> dict[tuple[int, int | None], Callee | None]:
        return {}

    def _choose(self, opener: int, upto: int | None) -> Callee | None:
        if not (found := self._overloads(opener)):
            return None
        count, is_open = len(self.code.items(opener)), self.code.closer[opener] == self.code.end
        methods = [each for each in found.overloads if spreads(each.symbol, count, is_open)]
        if len(methods) < 2:
            return Callee(methods, found.receiver) if methods else None
        matches = self._matches(found._replace(overloads=methods), opener, upto)
        matches = [each for each in matches if each.verdict is not False] or matches
        if upto is None and not is_open:
            sure = [each for each in matches if each.verdict]
            matches = [it for it in matches if not any(self._beats(other, it) for other in sure)] or matches
        best = max(each.likeness for each in matches)
        likeliest = {id(each.method): each.method for each in matches if each.likeness == best}
        others = {id(each.method): each.method for each in matches if id(each.method) not in likeliest}
        return Callee(list(likeliest.values()), found.receiver, tuple(others.values()))

    def _matches(self, found: Callee, opener: int, upto: int | None) -> list[_Match]:
        items, is_open = self.code.items(opener), self.code.closer[opener] == self.code.end
        return [
            self._match(method, found.receiver.type, items, upto, spread)
            for method in found.overloads
            for spread in spreads(method.symbol, len(items), is_open)
        ]

    def _match(
        self,
        method: OwnedMember,
        receiver: TypeRef,
        items: list[tuple[int, int]],
        upto: int | None,
        spread: bool,
    ) -> _Match:
        parameters = [self.erased_parameter(method, receiver, order, spread) for order in range(len(items))]
        phase = _VARARGS if spread else _STRICT
        verdicts, likeness = list[bool | None](), -0.1 * (spread and upto is None)
        for order, ((start, end), wanted) in enumerate(zip(items, parameters, strict=True)):
            if upto is None or order < upto:
                verdicts.append(self.passes_as(start, end, wanted))
                if given := self.between(start, end):
                    likeness += self._likeness(given.type, wanted)
                    phase = max(phase, _BOXING * (is_primitive(given.type) != is_primitive(wanted)))
                else:
                    likeness += bool(verdicts[-1]) and self.code.tokens[start] != "null"
            elif self.arity(start) is not None:  # its body cannot be typed before the overload is chosen
                verdicts.append(self.has_shape_of(start, wanted))
                likeness += bool(verdicts[-1])
        return _Match(method, parameters, all_of(verdicts), phase, likeness)

    def _likeness(self, given: TypeRef, wanted: TypeRef) -> float:
        if (given.name, given.dimensions) == (wanted.name, wanted.dimensions):
            return 3
        verdict = is_assignable(self.resolver, TypeRef(given.name, (), given.dimensions), wanted)
        if not is_primitive(given) and not self.resolver.find(given.name):
            return 0
        return 0 if verdict is None else -5 if not verdict else 1 if wanted == OBJECT else 2

    def _beats(self, sure: _Match, other: _Match) -> bool:
        """Whether Java prefers an applicable overload to another."""
        if sure.phase != other.phase:
            return sure.phase < other.phase
        return self._is_as_specific(sure, other) and not self._is_as_specific(other, sure)

    def _is_as_specific(self, one: _Match, other: _Match) -> bool:
        return all(
            is_primitive(ours) == is_primitive(theirs)
            and is_assignable(self.resolver, TypeRef(ours.name, (), ours.dimensions), theirs)
            for ours, theirs in zip(one.parameters, other.parameters, strict=True)
        )

    def _overloads(self, opener: int) -> Callee | None:
        code, environment, name = self.code, self.environment, self.code.tokens[opener - 1]
        if created := code.created_before(opener):
            return self._constructors(environment.qualify(created[0], opener))
        if name in ("this", "super"):
            own = self.before(opener)
            return own and self._constructors(own.type)
        if self.blocks.is_enum_constant(opener - 1):
            return self._constructors(environment.this(environment.owner(opener)))
        dot = self.dot_before(opener)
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

    def _constructors(self, created: TypeRef) -> Callee | None:
        declared = self.resolver.find(created.name)
        if not declared:
            return None
        variables = () if created.arguments else declared.type_parameters  # a diamond's are inferred
        symbols = (
            replace(each, type_parameters=each.type_parameters + variables) for each in declared.constructors
        )
        return Callee([OwnedMember(symbol, declared) for symbol in symbols], Value(created))
