"""Relates types to each other: boxing, loops and function types."""

from dataclasses import replace
from typing import NamedTuple

from foretype_models.languages.java.syntax.code import UNKNOWN, simple_name
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.members import Members
from foretype_models.languages.java.types.resolver import OBJECT, Resolver, substitute
from foretype_models.text.written_types import PRIMITIVES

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
    return (
        replace(actual, name=_BOXES[actual.name])
        if actual.name in _BOXES and not actual.dimensions
        else actual
    )


def unboxed(actual: TypeRef) -> TypeRef:
    return (
        replace(actual, name=_UNBOXED[actual.name])
        if actual.name in _UNBOXED and not actual.dimensions
        else actual
    )


def promoted(operands: list[TypeRef]) -> TypeRef:
    """The type of arithmetic on numbers."""
    widest = max(["int", *(unboxed(each).name for each in operands)], key=_WIDTHS.__getitem__)
    return TypeRef(widest, guessed=widest != "double" and any(each.guessed for each in operands))


def is_numeric(actual: TypeRef) -> bool:
    return not actual.dimensions and _UNBOXED.get(actual.name, actual.name) in _WIDTHS


def assignable(resolver: Resolver, actual: TypeRef, wanted: TypeRef, follow_supertypes: bool = True) -> bool:
    """A quick test for features, which compares no type arguments. `is_assignable` is the sure one."""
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


def element_of(resolver: Resolver, actual: TypeRef) -> TypeRef | None:
    """What a loop over an array or an Iterable yields."""
    if actual.dimensions:
        return replace(actual, dimensions=actual.dimensions - 1)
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
    result = substitute(members.type_of(method), bindings)
    certain = len(methods) == 1 and not method.symbol.type_parameters
    return FunctionType(tuple(replace(it, wildcard="") for it in parameters), result, certain)
