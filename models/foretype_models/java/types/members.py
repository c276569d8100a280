"""A type's members, inherited ones included, and which of them some code may use."""

from dataclasses import dataclass, replace
from typing import Literal

from foretype_models.java.syntax.code import UNKNOWN, simple_name
from foretype_models.java.syntax.declarations import TYPE_KINDS, Symbol, TypeDeclaration, TypeRef
from foretype_models.java.types.resolver import OBJECT, Resolver, substitute
from foretype_models.java.types.semantic_context import Origin, Visible

Reach = Literal["instance", "static", "inside", "reference", "types"]
"""Through a value, a type's name, no receiver or `super`, `::`, or where only a type can follow."""


@dataclass(slots=True)
class Member:
    symbol: Symbol
    owner: TypeDeclaration
    qualified_type: TypeRef | None = None  # filled in when first needed


@dataclass(frozen=True, slots=True)
class View:
    members: dict[str, list[Member]]
    visible: dict[str, Visible]


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._tables: dict[str, dict[str, list[Member]]] = {}
        self._views: dict[tuple[str, str, Reach], View] = {}

    def table(self, qualified: str) -> dict[str, list[Member]]:
        """By name, the type's own first, without those that are overridden."""
        if qualified not in self._tables:
            table: dict[str, list[Member]] = {}
            for owner in filter(None, map(self.resolver.find, self.resolver.lineage(qualified).types)):
                for symbol in owner.members:
                    named = table.setdefault(symbol.name, [])
                    if not any(it.owner is not owner and overrides(it.symbol, symbol) for it in named):
                        named.append(Member(symbol, owner))
            self._tables[qualified] = table
        return self._tables[qualified]

    def view(self, qualified: str, viewer: TypeDeclaration, reach: Reach) -> View:
        """What code in the type `viewer` may use."""
        key = (qualified, viewer.qualified_name, reach)
        if key not in self._views:
            self._views[key] = self._view(qualified, viewer, reach)
        return self._views[key]

    def type_of(self, member: Member) -> TypeRef:
        """Qualified, in terms of the type parameters of the member and its owner."""
        if member.qualified_type is None:
            symbol = member.symbol
            if symbol.kind in TYPE_KINDS or symbol.type is None:
                member.qualified_type = TypeRef(f"{member.owner.qualified_name}.{symbol.name}")
            else:
                member.qualified_type = self.qualify(symbol.type, member)
        return member.qualified_type

    def qualify(self, written: TypeRef, member: Member) -> TypeRef:
        return self.resolver.qualify(written, member.owner, [it.name for it in member.symbol.type_parameters])

    def bindings(self, member: Member, receiver: TypeRef) -> dict[str, TypeRef]:
        """What the type parameters of a member's owner stand for in a receiver."""
        if not member.owner.type_parameters:
            return {}
        owner = member.owner.qualified_name
        return self.resolver.bindings(self.resolver.as_ancestor(receiver, owner) or TypeRef(owner))

    def type_in(self, member: Member, receiver: TypeRef) -> TypeRef:
        return substitute(self.type_of(member), self.bindings(member, receiver))

    def specialised(self, view: View, receiver: TypeRef, symbol: Symbol) -> Symbol:
        """With the type arguments that the receiver is known to have. Other variables keep their names."""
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

    def _view(self, qualified: str, viewer: TypeDeclaration, reach: Reach) -> View:
        resolver = self.resolver
        around = [each.qualified_name for each in resolver.nesting(viewer)]
        inherited = {name for each in around for name in resolver.lineage(each).types}
        is_kin = reach == "inside" or not resolver.lineage(qualified).types.keys().isdisjoint(around)

        def usable(member: Member) -> bool:
            symbol, owner = member.symbol, member.owner.qualified_name
            if not _within_reach(member, qualified, reach):
                return False
            if symbol.access == "private":
                return owner == qualified and f"{owner}.".startswith(f"{around[-1]}.")
            if symbol.access == "public" or member.owner.package == viewer.package:
                return True
            return symbol.access == "protected" and owner in inherited and (is_kin or symbol.static)

        kept = [(name, list(filter(usable, named))) for name, named in self.table(qualified).items()]
        if reach == "instance":  # legal, but seldom meant
            kept.sort(key=lambda pair: all(member.symbol.static for member in pair[1]))
        members = {name: named for name, named in kept if named}
        visible = {
            name: Visible(tuple([member.symbol for member in named]), _origin(named[0], qualified))
            for name, named in members.items()
        }
        return View(members, visible)


def _within_reach(member: Member, qualified: str, reach: Reach) -> bool:
    symbol = member.symbol
    if symbol.kind in TYPE_KINDS:
        return reach not in ("instance", "reference")
    if symbol.kind == "method" and symbol.static and member.owner.kind == "interface":
        return member.owner.qualified_name == qualified and reach not in ("instance", "types")
    if reach == "reference":
        return symbol.kind == "method"
    return symbol.static if reach == "static" else reach != "types"


def _origin(member: Member, qualified: str) -> Origin:
    owner = member.owner.qualified_name
    return "object" if owner == OBJECT.name else "own" if owner == qualified else "inherited"


def overrides(lower: Symbol, upper: Symbol) -> bool:
    """Or hides. Parameter types are compared as written, and a type variable matches any."""
    if (lower.kind == "method") != (upper.kind == "method") or len(lower.parameters) != len(upper.parameters):
        return False
    return all(
        len(theirs.type.name) == 1
        or (simple_name(ours.type.name), ours.type.dimensions)
        == (simple_name(theirs.type.name), theirs.type.dimensions)
        for ours, theirs in zip(lower.parameters, upper.parameters, strict=True)
    )
