"""Reads one declaration's header with tree-sitter."""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from foretype_models.languages.java.syntax.declarations import (
    Access,
    Parameter,
    Symbol,
    TypeParameter,
    TypeRef,
)
from foretype_models.languages.java.syntax.header_text import refuse_deep_nesting, without_expressions
from foretype_models.languages.java.syntax.limits import MAX_HEADER_LENGTH, MAX_TYPE_DEPTH
from foretype_models.text.symbols import TypeKind

JAVA = Language(tree_sitter_java.language())
_TYPE_KIND_OF: dict[str, TypeKind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_LONGEST_REMEMBERED = 2000  # or each edit of a huge header would stay in the cache
_ACCESSES: tuple[Access, ...] = ("public", "protected", "private")
_ANNOTATIONS = ("annotation", "marker_annotation")
_DEFAULT_VALUE = re.compile(r"\)\s*default\b.*", re.DOTALL)
# Tree-sitter would cut a name at these, so they are spelled with letters while it reads.
_ESCAPE = "\u01c2"
_UNPARSABLE = re.compile(f"[\ufffd¢£¤¥€{_ESCAPE}]")
_ESCAPED = re.compile(f"{_ESCAPE}(.{{4}})")


@dataclass(frozen=True, slots=True)
class Header:
    symbol: Symbol  # a constructor is a method without a type; a record's parameters are its components
    modifiers: frozenset[str] = frozenset()
    annotations: Mapping[str, str] = field(default_factory=dict)  # the name as written, to its arguments
    supertypes: tuple[TypeRef, ...] = ()
    permits: tuple[TypeRef, ...] = ()
    parameter_annotations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by parameter


def read_headers(source: str) -> tuple[tuple[Header, ...], bool]:
    """What a header declares, and whether it parsed without an error and its names could be decoded."""
    return _remembered(source) if len(source) < _LONGEST_REMEMBERED else _read(source)


def _read(source: str) -> tuple[tuple[Header, ...], bool]:
    refuse_deep_nesting(source)
    if len(source) > MAX_HEADER_LENGTH:
        return (), False
    # Without its default, an annotation's element reads as a method.
    plain = without_expressions(_DEFAULT_VALUE.sub(");", source))
    wrapped = f"class W{{{plain.text}}}"
    wrapped = _UNPARSABLE.sub(lambda letter: f"{_ESCAPE}{ord(letter[0]):04x}", wrapped)
    root = Parser(JAVA).parse(wrapped.encode(errors="replace")).root_node
    body = root.children[0].child_by_field_name("body") if root.child_count else None
    headers = [
        header
        for node in (body.named_children if body else ())
        for header in _declared_by(node, plain.arguments)
    ]
    sound = (
        plain.sound and not root.has_error and not any("\ufffd" in header.symbol.name for header in headers)
    )
    return tuple(header for header in headers if header.symbol.name), sound


_remembered = lru_cache(maxsize=8192)(_read)


def _declared_by(node: Node, arguments: Mapping[str, str]) -> Iterator[Header]:
    modifiers, annotations = _modifiers(node, arguments)
    access: Access = next((access for access in _ACCESSES if access in modifiers), "package")
    static = "static" in modifiers
    deprecated = "Deprecated" in annotations or "java.lang.Deprecated" in annotations
    child = node.child_by_field_name
    if node.type == "field_declaration":
        declared = _type(child("type"))
        for declarator in node.children_by_field_name("declarator"):
            name, own_type = (
                _text(declarator.child_by_field_name("name")),
                _with_brackets(declared, declarator),
            )
            symbol = Symbol(name, "field", own_type, access=access, static=static, deprecated=deprecated)
            yield Header(replace(symbol, final="final" in modifiers), modifiers, annotations)
    elif node.type in ("method_declaration", "constructor_declaration") or node.type in _TYPE_KIND_OF:
        parameters, varargs = _parameters(child("parameters"))
        result = _with_brackets(_type(child("type")), node) if node.type == "method_declaration" else None
        variables = _type_parameters(child("type_parameters"))
        kind = _TYPE_KIND_OF.get(node.type)
        name = _text(child("name"))
        symbol = Symbol(
            *(name, kind or "method", result, parameters, variables, access, static, varargs),
            deprecated=deprecated,
            abstract="abstract" in modifiers,
            final="final" in modifiers and not kind,
            throws=_listed_types(node, "throws"),
        )
        supertypes = _listed_types(node, "superclass", "super_interfaces", "extends_interfaces")
        listed = child("parameters")
        annotated = {
            _text(each.child_by_field_name("name")): _modifiers(each, arguments)[1]
            for each in (listed.named_children if listed else ())
            if each.child_count > 2
        }
        yield Header(symbol, modifiers, annotations, supertypes, _listed_types(node, "permits"), annotated)


def _modifiers(node: Node, arguments: Mapping[str, str]) -> tuple[frozenset[str], dict[str, str]]:
    first = node.child(0) if node.child_count else None
    children = first.children if first and first.type == "modifiers" else []
    annotations = {
        _text(child.child_by_field_name("name")): arguments.get(
            _text(child.child_by_field_name("arguments")), ""
        )
        for child in children
        if child.type in _ANNOTATIONS
    }
    return frozenset(child.type for child in children), annotations


def _parameters(node: Node | None) -> tuple[tuple[Parameter, ...], bool]:
    parameters, varargs = [], False
    for child in node.named_children if node else ():
        if child.type == "formal_parameter":
            declared = _with_brackets(_type(child.child_by_field_name("type")), child)
            parameters.append(Parameter(_text(child.child_by_field_name("name")), declared))
        elif child.type == "spread_parameter" and len(parts := _parts(child)) > 1:
            element, varargs = _type(parts[0]), True
            declared = replace(element, dimensions=element.dimensions + 1)
            parameters.append(Parameter(_text(parts[-1].child_by_field_name("name")), declared))
    return tuple(parameters), varargs


def _type_parameters(node: Node | None) -> tuple[TypeParameter, ...]:
    variables = []
    for parts in map(_parts, node.named_children if node else ()):
        if parts and parts[0].type == "type_identifier":
            bounds = _parts(parts[1]) if len(parts) > 1 else []
            variables.append(
                TypeParameter(_text(parts[0]), _type(bounds[0]) if bounds else None, len(bounds) > 1)
            )
    return tuple(variables)


def _listed_types(node: Node, *clauses: str) -> tuple[TypeRef, ...]:
    parts = [part for clause in node.named_children if clause.type in clauses for part in _parts(clause)]
    return tuple(
        [_type(it) for part in parts for it in (_parts(part) if part.type == "type_list" else [part])]
    )


def _type(node: Node | None, depth: int = 0) -> TypeRef:
    if node is None or depth > MAX_TYPE_DEPTH:
        return TypeRef("?")
    if node.type == "array_type":
        return _with_brackets(_type(node.child_by_field_name("element"), depth), node)
    if node.type in ("annotated_type", "wildcard"):
        parts = _parts(node)
        bound = _type(parts[-1] if parts else None, depth + 1)
        keyword = next((it.type for it in node.children if it.type in ("extends", "super")), "")
        return replace(bound, wildcard=keyword) if keyword else bound
    if node.type == "generic_type":
        parts = _parts(node)
        return TypeRef(_dotted(parts[0]), tuple(_type(part, depth + 1) for part in _parts(parts[-1])))
    return TypeRef(_dotted(node))


def _dotted(node: Node) -> str:
    segments = []
    while node.type in ("scoped_type_identifier", "generic_type") and (parts := _parts(node)):
        if node.type == "scoped_type_identifier":
            segments.append(_text(parts[-1]))
        node = parts[0]
    return sys.intern(".".join([_text(node), *reversed(segments)]))


def _with_brackets(declared: TypeRef, node: Node) -> TypeRef:
    brackets = _text(node.child_by_field_name("dimensions")).count("[")
    return replace(declared, dimensions=declared.dimensions + brackets) if brackets else declared


def _parts(node: Node) -> list[Node]:
    return [part for part in node.named_children if part.type not in (*_ANNOTATIONS, "modifiers", "ERROR")]


def _text(node: Node | None) -> str:
    text = (node.text or b"").decode(errors="replace") if node else ""
    return sys.intern(text if text.isascii() else _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text))
