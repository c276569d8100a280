"""Relates types to each other: boxing, assignability, unification and function types."""

from collections.abc import Collection
from typing import NamedTuple

from foretype_models.java.syntax.code import PRIMITIVES, UNKNOWN, simple_name
from foretype_models.java.syntax.declarations import TypeRef
from foretype_models.java.types.members import Members
from foretype_models.java.types.resolver import OBJECT, Resolver, substitute

_BOXES = {
    primitive: "java.lang." + {"int": "Integer", "char": "Character"}.get(primitive, primitive.capitalize())
    for primitive in PRIMITIVES
}
_UNBOXED = {box: primitive for primitive, box in _BOXES.items()}
_WIDTHS = {"byte": 0, "short": 1, "char": 1, "int": 2, "long": 3, "float": 4, "double": 5}


class FunctionType(NamedTuple):
    parameters: tuple[TypeRef, ...]
    result: TypeRef
    certain: bool


def boxed(actual: TypeRef) -> TypeRef:
    return TypeRef(_BOXES[actual.name]) if actual.name in _BOXES and not actual.dimensions else actual


def is_numeric(actual: TypeRef) -> bool:
    return not actual.dimensions and _UNBOXED.get(actual.name, actual.name) in _WIDTHS


def assignable(resolver: Resolver, actual: TypeRef, wanted: TypeRef, follow_supertypes: bool = True) -> bool:
    """Whether a value of one type can stand for another. Type arguments are not compared."""
    if actual.name == "void" or wanted == OBJECT:
        return actual.name != "void"
    if actual.dimensions != wanted.dimensions:
        return False
    ours, theirs = _UNBOXED.get(actual.name, actual.name), _UNBOXED.get(wanted.name, wanted.name)
    if ours == theirs:
        return ours != UNKNOWN.name
    if theirs in PRIMITIVES:
        widens = _WIDTHS.get(ours, 9) < _WIDTHS.get(wanted.name, 0) and theirs != "char"
        return widens and not actual.dimensions
    return follow_supertypes and wanted.name in resolver.hierarchy(boxed(actual).name).types


def mentions(actual: TypeRef, name: str, simple: bool = False) -> bool:
    """Whether a type or one of its type arguments has a qualified name, or else a simple one."""
    own = simple_name(actual.name) if simple else actual.name
    return own == name or any(mentions(each, name, simple) for each in actual.arguments)


def unify(
    resolver: Resolver, pattern: TypeRef, actual: TypeRef, free: Collection[str], found: dict[str, TypeRef]
) -> None:
    """Adds to `found` what the `free` variables must be for `actual` to be a `pattern`."""
    if pattern.name in free:
        if actual.name != UNKNOWN.name and actual.dimensions >= pattern.dimensions:
            bound = TypeRef(actual.name, actual.arguments, actual.dimensions - pattern.dimensions)
            found.setdefault(pattern.name, boxed(bound))
    elif pattern.arguments and (ancestor := resolver.as_ancestor(actual, pattern.name)):
        for inner, given in zip(pattern.arguments, ancestor.arguments, strict=False):
            unify(resolver, inner, given, free, found)


def element_of(resolver: Resolver, actual: TypeRef) -> TypeRef | None:
    """What a loop over an array or an Iterable yields."""
    if actual.dimensions:
        return TypeRef(actual.name, actual.arguments, actual.dimensions - 1)
    iterable = resolver.as_ancestor(actual, "java.lang.Iterable")
    return iterable.arguments[0] if iterable and iterable.arguments else None


def function_type(members: Members, target: TypeRef, arity: int | None = None) -> FunctionType | None:
    """The type of the abstract method that a lambda implements."""
    declared = members.resolver.find(target.name)
    if not declared or declared.kind != "interface" or target.dimensions:
        return None
    methods = [
        member
        for name, named in members.table(target.name).items()
        for member in named
        if member.symbol.abstract
        and name not in members.table(OBJECT.name)
        and arity in (None, len(member.symbol.parameters))
    ]
    if not methods:
        return None
    method, bindings = methods[0], members.bindings(methods[0], target)
    parameters = (substitute(members.qualify(it.type, method), bindings) for it in method.symbol.parameters)
    return FunctionType(tuple(parameters), substitute(members.type_of(method), bindings), len(methods) == 1)
