"""Declarations as plain data, whether they come from source or from a class file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from foretype_models.text.symbols import Import, Kind, TypeKind

Access = Literal["public", "protected", "package", "private"]

TYPE_KINDS = frozenset(("class", "interface", "enum", "record", "annotation"))
UNNAMED_CLASS = "<unnamed>"
"""The class that holds the top-level methods and fields of a compact source file."""


@dataclass(frozen=True, slots=True)
class TypeRef:
    """A type as written (`Map.Entry`) or qualified. A wildcard is its bound, or `?` if it has none."""

    name: str
    arguments: tuple["TypeRef", ...] = ()
    dimensions: int = 0
    wildcard: str = field(default="", compare=False)  # "extends" or "super"
    guessed: bool = field(default=False, compare=False)  # by inference; an `int` so marked is some number


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str  # empty where a class file does not say
    type: TypeRef


@dataclass(frozen=True, slots=True)
class TypeParameter:
    name: str
    bound: TypeRef | None = None  # the first
    has_more_bounds: bool = field(default=False, compare=False)  # known only in the open file


@dataclass(frozen=True, slots=True)
class Accessor:
    """Where a member that Lombok generates comes from. None leaves a choice to lombok.config."""

    role: Literal["get", "set", "with", "build", "add", "clear", "log"]  # build, add and clear: a builder's
    field: str = ""
    stem: str | None = None  # the field's name less its prefix; for `add`, in the singular
    fluent: bool | None = None
    chain: bool | None = None
    verb: str = ""  # what a builder's method starts with


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    kind: Kind
    type: TypeRef | None = None  # a method's is what it returns
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[TypeParameter, ...] = ()
    access: Access = "public"
    static: bool = False
    varargs: bool = False
    deprecated: bool = False
    abstract: bool = False  # a method without a body
    throws: tuple[TypeRef, ...] = ()
    accessor: Accessor | None = None
    final: bool = False  # a method that cannot be overridden, or a field that cannot be assigned again


@dataclass(frozen=True, slots=True)
class TypeDeclaration:
    qualified_name: str  # dots throughout: `java.util.Map.Entry`
    kind: TypeKind
    package: str
    imports: tuple[Import, ...] = ()  # those of its file, to resolve the names written in it
    type_parameters: tuple[TypeParameter, ...] = ()
    supertypes: tuple[TypeRef, ...] = ()  # the superclass first
    members: tuple[Symbol, ...] = ()  # fields, enum constants, methods and nested types
    constructors: tuple[Symbol, ...] = ()
    access: Access = "public"
    complete: bool = True  # False where it may have other members: half written, or generated unseen
    deprecated: bool = False
    abstract: bool = False  # a class so declared
    permits: tuple[TypeRef, ...] = ()  # the direct subtypes of a sealed type
    final: bool = False  # a class so declared
    targets: tuple[str, ...] = ()  # the constants in an annotation's `@Target`; empty if it has none


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    exports: tuple[str, ...] = ()  # packages, to everyone
    transitive: tuple[str, ...] = ()  # modules that its users read too


@dataclass(frozen=True, slots=True)
class Outline:
    """What a file declares for others to use."""

    package: str = ""
    imports: tuple[Import, ...] = ()
    types: tuple[TypeDeclaration, ...] = ()  # nested ones too, each after its owner
    module: Module | None = None
    uses: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)  # see `member_uses`


class Library(Protocol):
    """Types from outside the project, read class by class. No call may block for long."""

    def find(self, qualified_name: str) -> TypeDeclaration | None: ...

    def named(self, simple_name: str) -> tuple[str, ...]:
        """Qualified names of the top-level types with this name that a project may import."""

    def starting_with(self, prefix: str, count: int, annotations: bool = False) -> list[str]:
        """Up to `count` simple names of such types, or of the annotations among them, the shortest first."""

    def children(self, package: str) -> tuple[str, ...]:
        """Simple names of a package's top-level types and subpackages. The root package is ""."""

    def modules(self) -> tuple[str, ...]:
        """The names of the Java modules."""

    def exports(self, module: str) -> tuple[str, ...]:
        """The packages that `import module` brings, also through `requires transitive`. Empty if unknown."""
