"""Builds a file's outline: its package, imports, types and members."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import cast

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.chunks import NAME, ChunkReader, OutlineEvent
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import (
    TYPE_KINDS,
    UNNAMED_CLASS,
    Access,
    Outline,
    Parameter,
    Symbol,
    TypeDeclaration,
    TypeRef,
)
from foretype_models.languages.java.syntax.headers import Header, read_headers
from foretype_models.languages.java.syntax.limits import MAX_DECLARATIONS, MAX_IMPORTS, MAX_NAME_LENGTH
from foretype_models.languages.java.syntax.lombok import Generated, generated_by_lombok
from foretype_models.languages.java.syntax.modules import read_module
from foretype_models.text.symbols import Import, TypeKind

_DIRECTIVE = re.compile(
    rf"(?<![\w$.])(?P<keyword>package|import)\s+(?:(?P<modifier>static|module)\s+(?!\.))?"
    rf"(?P<name>{NAME}(?:\s*\.\s*(?!import\b){NAME})*+)(?P<wildcard>\s*\.\s*\*)?+(?!\s*\.)"
)
_ELEMENT_TYPE = re.compile(r"\b[A-Z_]++\b")
_JAVA_BASE = Import("java.base", wildcard=True, module=True)  # a compact source file imports it


@dataclass
class _TypeBuilder:
    header: Header
    qualified_name: str
    body: list[Header] = field(default_factory=list)
    complete: bool = True


def outline(text: str) -> Outline:
    """What a text declares. Empty if it nests deeper than `limits.MAX_NESTING`."""
    try:
        events, _, rest = ChunkReader().read(text, 0, len(text), [])
        declared = assemble([*events, rest.event])[0]
    except TooDeepError:
        return Outline()
    may_be_module = "module" in text and all(event.opens is None for event in events)
    module = read_module(lex(text)) if may_be_module else None
    return Outline(imports=declared.imports, module=module) if module else declared


def assemble(events: Iterable[OutlineEvent], cursor: int = -1) -> tuple[Outline, list[str]]:
    """The outline, and the qualified name of the type that is open before each event, or "".

    The event numbered `cursor` is being written, so a mistake in it leaves its type complete.
    """
    package, enclosing = "", list[str]()
    imports: list[Import] = []
    unnamed = _TypeBuilder(
        Header(Symbol(UNNAMED_CLASS, "class", access="private")), UNNAMED_CLASS, complete=False
    )
    drafts: list[_TypeBuilder] = []
    stack = [unnamed]
    top_level = unnamed  # the latest
    for number, event in enumerate(islice(events, MAX_DECLARATIONS)):
        source, owner = event.header, stack[-1]
        enclosing.append("" if owner is unnamed else owner.qualified_name)
        if owner is unnamed:
            rest = 0
            for directive in _DIRECTIVE.finditer(event.header):
                name = sys.intern("".join(directive["name"].split()))
                if directive["keyword"] == "package":
                    package = name
                else:
                    static, module = (directive["modifier"] == word for word in ("static", "module"))
                    imports.append(Import(name, static, module or bool(directive["wildcard"]), module))
                rest = directive.end()
            source = source[rest:].strip()
        headers, sound = _read(source, event.constant, owner)
        owner.complete &= (sound or number == cursor) and not event.damaged
        if event.opens is not None:
            stack.append(_opened(headers, owner.qualified_name if owner is not unnamed else package, sound))
            drafts.append(stack[-1])
            top_level = stack[1]
        elif event.closes and owner is not unnamed:
            stack.pop()
        elif event.closes:  # a closer too many has ended a type early
            top_level.complete = False
        owner.body += [each for each in headers if owner is not unnamed or each.symbol.kind not in TYPE_KINDS]
    for unclosed in stack:
        unclosed.complete = False
    if unnamed.body:
        imports += [] if package else [_JAVA_BASE]
        drafts.append(unnamed)
    shared = tuple(dict.fromkeys(imports))[:MAX_IMPORTS]
    return Outline(package, shared, tuple(_declarations(drafts, package, shared))), enclosing


def _read(source: str, constant: bool, owner: _TypeBuilder) -> tuple[tuple[Header, ...], bool]:
    if source in ("", ";"):
        return (), True
    if constant:
        mark, _, name = source.rpartition(" ")
        own = TypeRef(owner.header.symbol.name)
        return (Header(Symbol(name, "enum_constant", own, static=True, deprecated=bool(mark))),), True
    headers, sound = read_headers(source)
    if owner.header.symbol.kind in ("interface", "annotation"):
        headers = tuple(map(_in_interface, headers))
    return headers, sound


def _in_interface(header: Header) -> Header:
    symbol = header.symbol
    static = symbol.static or symbol.kind != "method"
    access: Access = "private" if symbol.access == "private" else "public"
    abstract = symbol.abstract or not (static or header.modifiers & {"default", "private"})
    symbol = replace(symbol, access=access, static=static, abstract=abstract, final=symbol.kind == "field")
    return replace(header, symbol=symbol)


def _opened(headers: tuple[Header, ...], prefix: str, sound: bool) -> _TypeBuilder:
    unreadable = Header(Symbol("?", "class", access="private"))
    header = headers[-1] if headers and headers[-1].symbol.kind in TYPE_KINDS else unreadable
    name = f"{prefix}.{header.symbol.name}" if prefix else header.symbol.name
    if len(name) > MAX_NAME_LENGTH:
        raise TooDeepError
    return _TypeBuilder(header, sys.intern(name), complete=sound and header is not unreadable)


def _declarations(
    drafts: list[_TypeBuilder], package: str, imports: tuple[Import, ...]
) -> Iterator[TypeDeclaration]:
    written = {draft.qualified_name for draft in drafts}
    builders: dict[str, Generated] = {}
    for draft in drafts:
        declared = _declaration(draft, package, imports)
        if "sealed" in draft.header.modifiers:
            declared = replace(declared, permits=draft.header.permits or _subtypes_in_file(draft, drafts))
        lombok = generated_by_lombok(draft.header, draft.body, imports)
        declared = _extended(declared, lombok.members, lombok.complete)
        if builder := builders.get(draft.qualified_name):
            declared = _extended(declared, builder.builder_members, builder.builder_complete)
        yield replace(declared, constructors=(*declared.constructors, *lombok.constructors))
        for nested in (each for each in lombok.members if each.kind == "class"):
            name = f"{draft.qualified_name}.{nested.name}"
            builders[name] = lombok
            if name not in written:
                empty = TypeDeclaration(name, "class", package, imports)
                yield _extended(empty, lombok.builder_members, lombok.builder_complete and draft.complete)


def _subtypes_in_file(sealed: _TypeBuilder, drafts: list[_TypeBuilder]) -> tuple[TypeRef, ...]:
    """What a sealed type permits if it does not say."""
    name = sealed.header.symbol.name
    return tuple(
        TypeRef(draft.qualified_name)
        for draft in drafts
        if any(simple_name(each.name) == name for each in draft.header.supertypes)
    )


def _declaration(draft: _TypeBuilder, package: str, imports: tuple[Import, ...]) -> TypeDeclaration:
    own = draft.header.symbol
    members, constructors = [], []
    for header in draft.body:
        symbol = header.symbol
        if symbol.kind in TYPE_KINDS:
            static = symbol.static or symbol.kind != "class"
            members.append(replace(symbol, parameters=(), type_parameters=(), static=static, varargs=False))
        elif symbol.type is None:
            constructors.append(symbol)
        else:
            members.append(symbol)
    supertypes, implied = _implied(own)
    if own.kind == "record" and _erased(own) not in map(_erased, constructors):
        constructors.append(Symbol(own.name, "method", parameters=own.parameters, varargs=own.varargs))
    declared = TypeDeclaration(
        draft.qualified_name,
        cast(TypeKind, own.kind),
        package,
        imports,
        own.type_parameters,
        supertypes + draft.header.supertypes,
        tuple(members),
        tuple(constructors),
        own.access,
        deprecated=own.deprecated,
        abstract=own.abstract,
        final="final" in draft.header.modifiers,
        targets=_targets(draft.header),
    )
    return _extended(declared, implied, draft.complete)


def _targets(header: Header) -> tuple[str, ...]:
    written = header.annotations.get("Target") or header.annotations.get("java.lang.annotation.Target", "")
    return tuple(_ELEMENT_TYPE.findall(written))


def _erased(method: Symbol) -> list[tuple[str, int]]:
    return [(simple_name(each.type.name), each.type.dimensions) for each in method.parameters]


def _implied(own: Symbol) -> tuple[tuple[TypeRef, ...], list[Symbol]]:
    """The supertypes and members that the language gives to a kind of type."""
    if own.kind == "enum":
        this, name = TypeRef(own.name), Parameter("name", TypeRef("java.lang.String"))
        values = Symbol("values", "method", TypeRef(own.name, dimensions=1), static=True)
        return (TypeRef("java.lang.Enum", (this,)),), [
            values,
            Symbol("valueOf", "method", this, (name,), static=True),
        ]
    if own.kind == "record":
        accessors = [Symbol(each.name, "method", each.type) for each in own.parameters]
        fields = [
            Symbol(each.name, "field", each.type, access="private", final=True) for each in own.parameters
        ]
        return (TypeRef("java.lang.Record"),), accessors + fields
    return ((TypeRef("java.lang.annotation.Annotation"),) if own.kind == "annotation" else ()), []


def _extended(declared: TypeDeclaration, extra: list[Symbol], complete: bool) -> TypeDeclaration:
    """Adds the members that the source does not spell out itself."""
    if not extra and complete:
        return declared
    taken = {(each.name, each.kind, len(each.parameters)) for each in declared.members}
    added = (each for each in extra if (each.name, each.kind, len(each.parameters)) not in taken)
    return replace(declared, members=(*declared.members, *added), complete=declared.complete and complete)
