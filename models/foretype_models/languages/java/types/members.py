"""A type's members, inherited ones included, and which of them some code may use."""

from dataclasses import dataclass, replace
from typing import Literal

from foretype_models.languages.java.syntax.code import UNKNOWN, simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.types.resolver import OBJECT, Resolver, substitute

Origin = Literal["local", "own", "inherited", "object", "outer", "file", "import", "package", "java.lang"]
"""`own`, `inherited` and `object` (from java.lang.Object) are members of the enclosing type or receiver."""

AccessPath = Literal["instance", "static", "inside", "reference", "types"]
"""Through a value, a type's name, no receiver or `super`, `::`, or where only a type can follow."""


@dataclass(frozen=True, slots=True)
class Visible:
    symbols: tuple[Symbol, ...]  # all that go by the name, the nearest first: overloads, a field and a method
    origin: Origin


@dataclass(slots=True)
class OwnedMember:
    symbol: Symbol
    owner: TypeDeclaration
    qualified_type: TypeRef | None = None  # filled in when first needed


@dataclass(frozen=True, slots=True)
class MemberView:
    members: dict[str, list[OwnedMember]]
    visible: dict[str, Visible]


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._tables: dict[str, dict[str, list[OwnedMember]]] = {}
        self._views: dict[tuple[str, str, AccessPath], MemberView] = {}

    def table(self, qualified: str) -> dict[str, list[OwnedMember]]:
        """All members of a type by name, its own first, without those that are overridden."""
        if qualified not in self._tables:
            table: dict[str, list[OwnedMember]] = {}
            for owner in filter(None, map(self.resolver.find, self.resolver.hierarchy(qualified).types)):
                for symbol in owner.members:
                    named = table.setdefault(symbol.name, [])
                    if not any(it.owner is not owner and overrides(it.symbol, symbol) for it in named):
                        named.append(OwnedMember(symbol, owner))
            self._tables[qualified] = table
        return self._tables[qualified]

    def view(self, qualified: str, viewer: TypeDeclaration, access: AccessPath) -> MemberView:
        """What code in the type `viewer` may use."""
        key = (qualified, viewer.qualified_name, access)
        if key not in self._views:
            self._views[key] = self._view(qualified, viewer, access)
        return self._views[key]

    def type_of(self, member: OwnedMember) -> TypeRef:
        """A member's qualified type, in terms of its own and its owner's type parameters."""
        if member.qualified_type is None:
            symbol = member.symbol
            if symbol.kind in TYPE_KINDS or symbol.type is None:
                member.qualified_type = TypeRef(f"{member.owner.qualified_name}.{symbol.name}")
            else:
                member.qualified_type = self.qualify(symbol.type, member)
        return member.qualified_type

    def qualify(self, written: TypeRef, member: OwnedMember) -> TypeRef:
        return self.resolver.qualify(written, member.owner, [it.name for it in member.symbol.type_parameters])

    def bindings(self, member: OwnedMember, receiver: TypeRef) -> dict[str, TypeRef]:
        """What the type parameters of a member's owner stand for in a receiver."""
        if not member.owner.type_parameters:
            return {}
        owner = member.owner.qualified_name
        return self.resolver.bindings(self.resolver.as_ancestor(receiver, owner) or TypeRef(owner))

    def type_in(self, member: OwnedMember, receiver: TypeRef) -> TypeRef:
        return substitute(self.type_of(member), self.bindings(member, receiver))

    def specialised(self, view: MemberView, receiver: TypeRef, symbol: Symbol) -> Symbol:
        """A member with the receiver's type arguments filled in, as far as they are known."""
        member = next((each for each in view.members.get(symbol.name, ()) if each.symbol is symbol), None)
        if not member or not symbol.type:
            return symbol
        own = {each.name for each in symbol.type_parameters}
        bindings = self.bindings(member, receiver)
        known = {name: bound for name, bound in bindings.items() if name not in own and bound != UNKNOWN}
        if not known:
            return symbol
        parameters = tuple(replace(each, type=substitute(each.type, known)) for each in symbol.parameters)
        return replace(symbol, type=substitute(symbol.type, known), parameters=parameters)

    def _view(self, qualified: str, viewer: TypeDeclaration, access: AccessPath) -> MemberView:
        resolver, declared = self.resolver, self.resolver.find(qualified)
        around = [each.qualified_name for each in resolver.nesting(viewer)]
        inherited = {name for each in around for name in resolver.hierarchy(each).types}
        is_kin = access == "inside" or not resolver.hierarchy(qualified).types.keys().isdisjoint(around)

        def usable(member: OwnedMember) -> bool:
            symbol, owner = member.symbol, member.owner.qualified_name
            if not _is_selectable(member, qualified, access):
                return False
            if symbol.access == "private":
                return owner == qualified and f"{owner}.".startswith(f"{around[-1]}.")
            if symbol.access == "package":  # a subclass in another package does not inherit it
                return member.owner.package == viewer.package == (declared or member.owner).package
            if symbol.access == "public" or member.owner.package == viewer.package:
                return True
            return symbol.access == "protected" and owner in inherited and (is_kin or symbol.static)

        kept = [(name, list(filter(usable, named))) for name, named in self.table(qualified).items()]
        if access == "instance":  # legal, but seldom meant
            kept.sort(key=lambda pair: all(member.symbol.static for member in pair[1]))
        members = {name: named for name, named in kept if named}
        visible = {
            name: Visible(tuple([member.symbol for member in named]), _origin(named[0], qualified))
            for name, named in members.items()
        }
        return MemberView(members, visible)


def _is_selectable(member: OwnedMember, qualified: str, access: AccessPath) -> bool:
    symbol = member.symbol
    if symbol.kind in TYPE_KINDS:
        return access not in ("instance", "reference")
    if symbol.kind == "method" and symbol.static and member.owner.kind == "interface":
        return member.owner.qualified_name == qualified and access not in ("instance", "types")
    if access == "reference":
        return symbol.kind == "method"
    return symbol.static if access == "static" else access != "types"


def _origin(member: OwnedMember, qualified: str) -> Origin:
    owner = member.owner.qualified_name
    return "object" if owner == OBJECT.name else "own" if owner == qualified else "inherited"


def overrides(lower: Symbol, upper: Symbol) -> bool:
    """Whether one member overrides or hides another. A type variable matches any parameter type."""
    if (lower.kind == "method") != (upper.kind == "method") or len(lower.parameters) != len(upper.parameters):
        return False
    return all(
        len(theirs.type.name) == 1
        or (simple_name(ours.type.name), ours.type.dimensions)
        == (simple_name(theirs.type.name), theirs.type.dimensions)
        for ours, theirs in zip(lower.parameters, upper.parameters, strict=True)
    )
