"""Collects what the type variables of a generic call must be, and finds common supertypes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.conversions import boxed
from foretype_models.languages.java.types.resolver import OBJECT, Resolver

Source = Literal["equal", "lower", "target", "upper"]
"""What a bound comes from, the most telling first. `target` is the type wanted of the call's result."""
_SOURCES: tuple[Source, ...] = ("equal", "lower", "target", "upper")
_SOURCE_OF: dict[str, Source] = {"": "equal", "extends": "lower", "super": "upper"}


class Bounds:
    """The types that each of some `free` variables has been seen to stand for."""

    def __init__(self, resolver: Resolver, free: Collection[str]) -> None:
        self._resolver = resolver
        self._found: dict[str, dict[Source, list[TypeRef]]] = {name: {} for name in free}

    @property
    def lacks_any(self) -> bool:
        """Whether the arguments leave some variable to the target."""
        return any(found.keys() <= {"upper"} for found in self._found.values())

    def add(self, pattern: TypeRef, actual: TypeRef, source: Source = "lower") -> None:
        """Notes what it takes for `actual` to match `pattern`, which is written with the free variables."""
        if pattern.name in self._found:
            if actual.name not in (UNKNOWN.name, "void") and actual.dimensions >= pattern.dimensions:
                bound = boxed(replace(actual, dimensions=actual.dimensions - pattern.dimensions, wildcard=""))
                self._found[pattern.name].setdefault(source, []).append(bound)
            return
        if not pattern.arguments or pattern.dimensions != actual.dimensions:
            return
        ours, theirs = replace(pattern, dimensions=0), replace(actual, dimensions=0)
        if ancestor := self._resolver.as_ancestor(theirs, ours.name):
            theirs = ancestor
        elif not (ancestor := self._resolver.as_ancestor(ours, theirs.name)):
            return
        else:
            ours = ancestor
        for inner, given in zip(ours.arguments, theirs.arguments, strict=False):
            inner_source = source if source in ("target", "upper") else _SOURCE_OF[inner.wildcard]
            self.add(inner, replace(given, guessed=True) if actual.guessed else given, inner_source)

    def solved(self, is_final: bool = True) -> dict[str, TypeRef]:
        """Each variable's type. Unless `is_final`, one that later code may widen is marked `? super`."""
        return {name: self._solve(found, is_final) for name, found in self._found.items()}

    def _solve(self, found: dict[Source, list[TypeRef]], is_final: bool) -> TypeRef:
        source = next((each for each in _SOURCES if each in found), None)
        if source is None:
            return UNKNOWN
        first, *others = found[source]
        if source == "lower":
            first = common_supertype(self._resolver, found[source])
        elif source == "target" and any(each.name != first.name for each in others):
            first = replace(first, guessed=True)  # overloads disagree
        return first if is_final or source == "equal" else replace(first, wildcard="super")


def common_supertype(resolver: Resolver, types: Sequence[TypeRef]) -> TypeRef:
    """The nearest type that all of them have. It is a guess unless it says all that they share."""
    first, is_guess = types[0], any(each.guessed for each in types)
    if all((each.name, each.dimensions) == (first.name, first.dimensions) for each in types):
        return replace(first, arguments=_common_arguments(types), guessed=is_guess)
    boxes = list(map(boxed, types))
    if any(each.dimensions or not resolver.knows_ancestors(each.name) for each in boxes):
        return replace(first, guessed=True)
    ancestors = [resolver.hierarchy(each.name).types for each in boxes]
    shared = [name for name in ancestors[0] if all(name in each for each in ancestors)]
    implied = {above for name in shared for above in resolver.hierarchy(name).types if above != name}
    nearest = [name for name in shared if name not in implied] or [OBJECT.name]
    name = min(nearest, key=lambda it: bool((found := resolver.find(it)) and found.kind == "interface"))
    as_shared = [resolver.as_ancestor(each, name) or TypeRef(name) for each in boxes]
    return TypeRef(name, _common_arguments(as_shared), guessed=is_guess or len(nearest) > 1)


def _common_arguments(types: Sequence[TypeRef]) -> tuple[TypeRef, ...]:
    """Those on which the types agree, as far as they are known."""
    columns = zip(*(each.arguments for each in types if each.arguments), strict=False)
    known = ([each for each in column if each.name != UNKNOWN.name] for column in columns)
    return tuple(found[0] if len(set(found)) == 1 else UNKNOWN for found in known)
