"""The declaration that a name refers to, as a value that can be compared across files."""

from dataclasses import dataclass, field
from typing import Literal

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.types.members import Members, OwnedMember
from foretype_models.languages.java.types.resolver import substitute
from foretype_models.text.symbols import Kind


@dataclass(frozen=True, slots=True)
class Binding:
    """A record's component is its field. Its accessor is a method with the same owner and name."""

    kind: Kind | Literal["constructor", "label"]
    name: str
    owner: str = ""  # the qualified name of the declaring type; of a top-level type, its package
    parameters: tuple[TypeRef, ...] = ()  # erased and qualified: they tell overloads apart
    at: int | None = None  # where a variable is declared, or the brace of the local class that owns a member
    symbol: Symbol | None = field(default=None, compare=False)
    certain: bool = field(default=True, compare=False)  # False for a good guess

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def of_type(declared: TypeDeclaration) -> Binding:
    owner, _, name = declared.qualified_name.rpartition(".")
    return Binding(declared.kind, name, owner)


def of_member(members: Members, member: OwnedMember) -> Binding:
    symbol = member.symbol
    kind: Kind | Literal["constructor"] = symbol.kind
    if kind == "method" and symbol.type is None:
        kind = "constructor"
    erased = (members.qualify(each.type, member) for each in symbol.parameters)
    parameters = tuple(TypeRef(each.name, dimensions=each.dimensions) for each in erased)
    name = simple_name(member.owner.qualified_name) if kind == "constructor" else symbol.name
    return Binding(kind, name, member.owner.qualified_name, parameters, symbol=symbol)


def overridden(members: Members, method: Binding) -> list[Binding]:
    """The methods of supertypes that a method overrides or implements."""
    resolver = members.resolver
    found = []
    for name, ancestor in list(resolver.hierarchy(method.owner).types.items())[1:]:
        if declared := resolver.find(name):
            for symbol in declared.members:
                is_inherited = symbol.access in ("public", "protected") or (
                    symbol.access == "package" and method.owner.startswith(declared.package)
                )
                if (
                    (symbol.name, symbol.kind) == (method.name, "method")
                    and is_inherited
                    and not symbol.static
                ):
                    upper = of_member(members, OwnedMember(symbol, declared))
                    seen = [substitute(each, resolver.bindings(ancestor)) for each in upper.parameters]
                    if len(seen) == len(method.parameters) and all(map(_is_same, seen, method.parameters)):
                        found.append(upper)
    return found


def _is_same(upper: TypeRef, lower: TypeRef) -> bool:
    """Whether two parameters' types agree. A raw supertype's or a method's type variable matches any."""
    is_variable = "." not in upper.name and len(upper.name) < 3
    return upper.dimensions == lower.dimensions and (is_variable or upper.name == lower.name)
