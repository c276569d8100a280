"""Outlines as nested JSON lists, for the state folder and for other processes."""

from functools import lru_cache
from sys import intern
from typing import Any

from foretype_models.java.syntax.declarations import (
    Import,
    Outline,
    Parameter,
    Symbol,
    TypeDeclaration,
    TypeParameter,
    TypeRef,
)

# Most of a project's type references and imports are the same few, so they share their objects.
_plain_type = lru_cache(maxsize=8192)(TypeRef)
_import = lru_cache(maxsize=8192)(Import)


def to_json(outline: Outline) -> list[Any]:
    imports = [[each.name, each.static + 2 * each.wildcard] for each in outline.imports]
    return [outline.package, imports, [_write_declaration(each) for each in outline.types]]


def from_json(data: Any) -> Outline:
    """Raises ValueError for data of another shape than `to_json` writes."""
    try:
        package, listed, types = data
        imports = tuple(_import(intern(name), bool(flags & 1), bool(flags & 2)) for name, flags in listed)
        package = intern(package)
        return Outline(package, imports, tuple(_read_declaration(each, package, imports) for each in types))
    except (TypeError, RecursionError) as error:
        raise ValueError("not an outline") from error


def _write_declaration(declared: TypeDeclaration) -> list[Any]:
    return [
        declared.qualified_name,
        declared.kind,
        _write_variables(declared.type_parameters),
        [_write_type(each) for each in declared.supertypes],
        [_write_symbol(each) for each in declared.members],
        [_write_symbol(each) for each in declared.constructors],
        declared.access,
        declared.complete,
    ]


def _read_declaration(data: Any, package: str, imports: tuple[Import, ...]) -> TypeDeclaration:
    name, kind, variables, supertypes, members, constructors, access, complete = data
    return TypeDeclaration(
        intern(name),
        _word(kind),
        package,
        imports,
        _read_variables(variables),
        tuple(map(_read_type, supertypes)),
        tuple(map(_read_symbol, members)),
        tuple(map(_read_symbol, constructors)),
        _word(access),
        bool(complete),
    )


def _write_symbol(symbol: Symbol) -> list[Any]:
    return [
        symbol.name,
        symbol.kind,
        symbol.type and _write_type(symbol.type),
        [[each.name, _write_type(each.type)] for each in symbol.parameters],
        _write_variables(symbol.type_parameters),
        symbol.access,
        symbol.static + 2 * symbol.varargs,
    ]


def _read_symbol(data: Any) -> Symbol:
    name, kind, result, parameters, variables, access, flags = data
    return Symbol(
        intern(name),
        _word(kind),
        None if result is None else _read_type(result),
        tuple([Parameter(intern(own_name), _read_type(own_type)) for own_name, own_type in parameters]),
        _read_variables(variables) if variables else (),
        _word(access),
        bool(flags & 1),
        bool(flags & 2),
    )


def _write_variables(variables: tuple[TypeParameter, ...]) -> list[Any]:
    return [[each.name, each.bound and _write_type(each.bound)] for each in variables]


def _read_variables(data: Any) -> tuple[TypeParameter, ...]:
    return tuple(
        TypeParameter(intern(name), None if bound is None else _read_type(bound)) for name, bound in data
    )


def _write_type(written: TypeRef) -> Any:
    if not written.arguments and not written.dimensions:
        return written.name
    return [written.name, written.dimensions, *map(_write_type, written.arguments)]


def _read_type(data: Any) -> TypeRef:
    if isinstance(data, str):
        return _plain_type(intern(data))
    name, dimensions, *arguments = data
    return TypeRef(intern(name), tuple(map(_read_type, arguments)), int(dimensions))


def _word(literal: str) -> Any:
    return intern(literal)
