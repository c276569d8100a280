"""Turns a class file into a type declaration."""

from foretype_models.languages.java.libraries import class_file as flag
from foretype_models.languages.java.libraries.class_file import (
    Attributes,
    ClassFile,
    ClassMember,
    InnerClass,
    is_identifier,
)
from foretype_models.languages.java.libraries.signatures import OBJECT, parse_signature, qualified_name
from foretype_models.languages.java.syntax.declarations import (
    Access,
    Parameter,
    Symbol,
    TypeDeclaration,
    TypeRef,
)
from foretype_models.text.symbols import TypeKind

_TARGET = "Ljava/lang/annotation/Target;"


def declaration_of(data: bytes) -> TypeDeclaration:
    """The type in a class file, less the members that Java source cannot use from outside it."""
    file = ClassFile(data)
    name = file.name()
    fields, methods, attributes = file.body()
    inner_classes = list(file.inner_classes(attributes))
    nesting = next((inner for inner in inner_classes if inner.binary_name == name), None)
    flags = nesting.flags if nesting else file.flags
    has_outer_instance = nesting is not None and not flags & flag.STATIC
    simple_name = nesting.simple_name if nesting else name.rpartition("/")[2]
    header = parse_signature(file.signature(attributes) or "".join(f"L{it};" for it in file.supertypes()))
    return TypeDeclaration(
        qualified_name=qualified_name(name),
        kind="record" if "Record" in attributes else _kind(flags),
        package=name.rpartition("/")[0].replace("/", "."),
        type_parameters=header.type_parameters,
        supertypes=tuple(supertype for supertype in header.types if supertype != OBJECT),
        members=(
            *(_field(file, field) for field in fields if is_identifier(field.name)),
            *(
                _method(file, it, it.name)
                for it in methods
                if is_identifier(it.name) and not it.flags & flag.BRIDGE
            ),
            *(
                _nested_type(inner)
                for inner in inner_classes
                if inner.owner == name
                and is_identifier(inner.simple_name)
                and not inner.flags & (flag.PRIVATE | flag.SYNTHETIC)
            ),
        ),
        constructors=tuple(
            _method(file, method, simple_name, has_outer_instance)
            for method in methods
            if method.name == "<init>"
        ),
        access=_access(flags),
        deprecated="Deprecated" in attributes,
        abstract=_kind(flags) == "class" and bool(flags & flag.ABSTRACT),
        permits=() if flags & flag.ENUM else _types_listed(file, attributes, "PermittedSubclasses"),
        final=_kind(flags) == "class" and bool(flags & flag.FINAL) and "Record" not in attributes,
        targets=tuple(file.annotated_with(attributes, _TARGET)) if flags & flag.ANNOTATION else (),
    )


def _field(file: ClassFile, field: ClassMember) -> Symbol:
    return Symbol(
        field.name,
        "enum_constant" if field.flags & flag.ENUM else "field",
        parse_signature(file.signature(field.attributes) or field.descriptor).types[0],
        access=_access(field.flags),
        static=bool(field.flags & flag.STATIC),
        deprecated="Deprecated" in field.attributes,
        final=bool(field.flags & flag.FINAL and not field.flags & flag.ENUM),
    )


def _method(file: ClassFile, method: ClassMember, name: str, has_outer_instance: bool = False) -> Symbol:
    generic = file.signature(method.attributes)
    signature = parse_signature(generic or method.descriptor)
    # The outer instance is a first parameter in the descriptor, but not in the generic signature.
    types = signature.parameters[has_outer_instance and not generic :]
    static = bool(method.flags & flag.STATIC)
    parameters: tuple[Parameter, ...] = ()
    if types:
        names = file.parameter_names(method)[has_outer_instance:]
        if not any(names):
            names = file.initial_locals(method)[not static :]
            names = names[has_outer_instance and len(names) > len(types) :]
        if len(names) < len(types) or not all(map(is_identifier, names)):
            names = [""] * len(types)
        parameters = tuple(map(Parameter, names, types))
    return Symbol(
        name,
        "method",
        None if method.name == "<init>" else signature.types[0],
        parameters,
        signature.type_parameters,
        _access(method.flags),
        static,
        bool(method.flags & flag.VARARGS),
        deprecated="Deprecated" in method.attributes,
        abstract=bool(method.flags & flag.ABSTRACT),
        final=bool(method.flags & flag.FINAL),
        throws=signature.throws or _types_listed(file, method.attributes, "Exceptions"),
    )


def _types_listed(file: ClassFile, attributes: Attributes, name: str) -> tuple[TypeRef, ...]:
    return tuple(TypeRef(qualified_name(it)) for it in file.class_names(attributes, name))


def _nested_type(inner: InnerClass) -> Symbol:
    return Symbol(
        inner.simple_name,
        _kind(inner.flags),
        access=_access(inner.flags),
        static=bool(inner.flags & flag.STATIC),
    )


def _kind(flags: int) -> TypeKind:
    if flags & flag.INTERFACE:
        return "annotation" if flags & flag.ANNOTATION else "interface"
    return "enum" if flags & flag.ENUM else "class"


def _access(flags: int) -> Access:
    if flags & flag.PUBLIC:
        return "public"
    if flags & flag.PROTECTED:
        return "protected"
    return "private" if flags & flag.PRIVATE else "package"
