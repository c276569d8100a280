"""Outlines as nested JSON lists, for the state folder and for other processes."""

from dataclasses import astuple
from functools import lru_cache
from sys import intern
from typing import Any

from foretype_models.languages.java.syntax.declarations import (
    Accessor,
    Module,
    Outline,
    Parameter,
    Symbol,
    TypeDeclaration,
    TypeParameter,
    TypeRef,
)
from foretype_models.text.symbols import Import

# Most of a project's type references and imports are the same few, so they share their objects.
_import = lru_cache(maxsize=8192)(Import)


def to_json(outline: Outline) -> list[Any]:
    imports = [[each.name, each.static + 2 * each.wildcard + 4 * each.module] for each in outline.imports]
    types = [_write_declaration(each) for each in outline.types]
    return [outline.package, imports, types, outline.module and astuple(outline.module), outline.uses]


def from_json(data: Any) -> Outline:
    """Reads what `to_json` writes. Lists may lack their last items, as the first format's do."""
    try:
        package, listed, types, module, uses = _padded(data, 3, None, {})
        imports = tuple(_import(intern(name), *_bits(flags, 3)) for name, flags in listed)
        package = intern(package)
        return Outline(
            package,
            imports,
            tuple(_read_declaration(each, package, imports) for each in types),
            module and Module(module[0], *map(tuple, module[1:])),
            {intern(receiver): tuple(map(intern, members)) for receiver, members in uses.items()},
        )
    except (TypeError, AttributeError, RecursionError) as error:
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
        declared.complete + 2 * declared.deprecated + 4 * declared.abstract + 8 * declared.final,
        [_write_type(each) for each in declared.permits],
        declared.targets,
    ]


def _read_declaration(data: Any, package: str, imports: tuple[Import, ...]) -> TypeDeclaration:
    name, kind, variables, supertypes, members, constructors, access, flags, permits, targets = _padded(
        data, 8, (), ()
    )
    complete, deprecated, abstract, final = _bits(flags, 4)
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
        complete,
        deprecated,
        abstract,
        tuple(map(_read_type, permits)),
        final,
        tuple(map(intern, targets)),
    )


def _write_symbol(symbol: Symbol) -> list[Any]:
    return [
        symbol.name,
        symbol.kind,
        symbol.type and _write_type(symbol.type),
        [[each.name, _write_type(each.type)] for each in symbol.parameters],
        _write_variables(symbol.type_parameters),
        symbol.access,
        symbol.static + 2 * symbol.varargs + 4 * symbol.deprecated + 8 * symbol.abstract + 16 * symbol.final,
        [_write_type(each) for each in symbol.throws],
        symbol.accessor and astuple(symbol.accessor),
    ]


def _read_symbol(data: Any) -> Symbol:
    name, kind, result, parameters, variables, access, flags, throws, accessor = _padded(data, 7, (), None)
    static, varargs, deprecated, abstract, final = _bits(flags, 5)
    return Symbol(
        intern(name),
        _word(kind),
        None if result is None else _read_type(result),
        tuple([Parameter(intern(own_name), _read_type(own_type)) for own_name, own_type in parameters]),
        _read_variables(variables) if variables else (),
        _word(access),
        static,
        varargs,
        deprecated,
        abstract,
        tuple(map(_read_type, throws)) if throws else (),
        accessor and Accessor(*accessor),
        final,
    )


def _write_variables(variables: tuple[TypeParameter, ...]) -> list[Any]:
    return [[each.name, each.bound and _write_type(each.bound)] for each in variables]


def _read_variables(data: Any) -> tuple[TypeParameter, ...]:
    return tuple(
        TypeParameter(intern(name), None if bound is None else _read_type(bound)) for name, bound in data
    )


def _write_type(written: TypeRef) -> Any:
    name = f"{written.wildcard} {written.name}" if written.wildcard else written.name
    if not written.arguments and not written.dimensions:
        return name
    return [name, written.dimensions, *map(_write_type, written.arguments)]


@lru_cache(maxsize=8192)
def _plain_type(written: str) -> TypeRef:
    wildcard, _, name = written.rpartition(" ")
    return TypeRef(intern(name), wildcard=wildcard)


def _read_type(data: Any) -> TypeRef:
    if isinstance(data, str):
        return _plain_type(data)
    name, dimensions, *arguments = data
    plain = _plain_type(name)
    return TypeRef(plain.name, tuple(map(_read_type, arguments)), int(dimensions), plain.wildcard)


def _padded(data: Any, required: int, *defaults: Any) -> Any:
    return [*data, *defaults[len(data) - required :]] if len(data) >= required else data


@lru_cache(maxsize=64)
def _bits(flags: int, count: int) -> tuple[bool, ...]:
    return tuple(bool(flags >> bit & 1) for bit in range(count))


def _word(literal: str) -> Any:
    return intern(literal)
