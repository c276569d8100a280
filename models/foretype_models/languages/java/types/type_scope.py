"""Looks up the names that are in scope in a type's body, without listing a project or library."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.syntax.limits import MAX_NEARBY
from foretype_models.languages.java.types.conversions import assignable
from foretype_models.languages.java.types.members import Members, MemberView, Origin, OwnedMember, Visible

_MOST_OWN, _MOST_INHERITED = 70, 30  # among the nearby names, so that imported ones have room


class LazyNames(Mapping[str, Visible]):
    def __init__(self, look_up: Callable[[str], Visible | None], listed: Callable[[], Iterable[str]]) -> None:
        self._look_up, self._listed = look_up, listed

    def __getitem__(self, name: str) -> Visible:
        if visible := self.get(name):
            return visible
        raise KeyError(name)

    def get(self, name: str, default: None = None) -> Visible | None:  # type: ignore[override]
        try:
            return self._look_up(name) or default
        except TooDeepError:
            return default

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._listed()))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(self._listed())


def fits(members: Members, member: OwnedMember, receiver: TypeRef, wanted: Iterable[TypeRef]) -> bool:
    """Whether a member has a wanted type. Supertypes are followed only where that reads few classes."""
    if member.symbol.kind in TYPE_KINDS:
        return False
    resolver, actual = members.resolver, members.type_in(member, receiver)
    follow = (
        actual.name.startswith("java.util.")
        or resolver.in_project(actual.name)
        or (member.symbol.kind != "method" and resolver.in_project(member.owner.qualified_name))
    )
    return any(assignable(resolver, actual, each, follow) for each in wanted)


class TypeScope:
    """What is in scope throughout a type's body, or throughout its static members."""

    def __init__(self, members: Members, owner: TypeDeclaration, static_from: int | None) -> None:
        """`static_from` counts enclosing types from the innermost: from that one on there is no instance."""
        self._members, self._resolver, self._owner = members, members.resolver, owner
        self.is_static = static_from == 0
        self._known: dict[str, Visible | None] = {}
        self._fitting: dict[tuple[tuple[TypeRef, ...], bool], frozenset[str]] = {}
        self._views: list[tuple[TypeRef, MemberView]] = []
        self.without_instance: list[TypeDeclaration] = []  # the enclosing types for which this is static code
        static, inner = False, ""
        for depth, each in enumerate(self._resolver.nesting(owner)):
            static |= depth == static_from or any(it.static and it.name == inner for it in each.members)
            this = TypeRef(each.qualified_name, tuple(TypeRef(it.name) for it in each.type_parameters))
            self._views.append((this, members.view(this.name, owner, "static" if static else "inside")))
            self.without_instance += [each] * static
            inner = simple_name(this.name)
        self._imported = {simple_name(each.name): each for each in owner.imports if not each.wildcard}
        self._wildcards = [each for each in owner.imports if each.wildcard and not each.module]
        self._in_file = {
            simple_name(each.qualified_name): each
            for each in self._resolver.outline.types
            if each.qualified_name.rpartition(".")[0] == each.package and each.qualified_name[0] != "<"
        }

    def look_up(self, name: str) -> Visible | None:
        if name not in self._known:
            self._known[name] = self._member(name) or self._type(name)
        return self._known[name]

    def needs_instance(self, name: str) -> bool:
        """Whether a name is a member of an enclosing type, of which this code has no instance."""
        return any(
            name not in view.visible and name in self._members.view(this.name, self._owner, "inside").visible
            for this, view in self._views
        )

    def listed(self) -> Iterator[str]:
        index, key = self._resolver.index, self._resolver.key
        for _, view in self._views:
            yield from view.visible
        yield from (*self._in_file, *self._imported, *self._imported_statically())
        for package in (self._owner.package, *(each.name for each in self._wildcards), "java.lang"):
            yield from (name for name in index.children(package, key) if name[:1].isupper())

    @cached_property
    def nearby(self) -> tuple[str, ...]:
        def of(origin: Origin) -> Iterator[str]:
            return (
                name for _, view in self._views for name, it in view.visible.items() if it.origin == origin
            )

        names = chain(
            islice(of("own"), _MOST_OWN),
            islice(of("inherited"), _MOST_INHERITED),
            self._in_file,
            self._imported,
            self._imported_statically(),
            of("own"),
            of("inherited"),
        )
        return tuple(dict.fromkeys(islice(names, 2 * MAX_NEARBY)))[:MAX_NEARBY]

    def fitting(self, wanted: tuple[TypeRef, ...], creating: bool) -> frozenset[str]:
        """The nearby members that have one of these types. After `new`, the types that are one."""
        if (wanted, creating) not in self._fitting:
            test = self._is_subtype if creating else self._has_type
            names = (*self.nearby, *(simple_name(each.name) for each in wanted if creating))
            self._fitting[wanted, creating] = frozenset(name for name in names if test(name, wanted))
        return self._fitting[wanted, creating]

    def specialised(self, symbol: Symbol) -> Symbol:
        this, view = next((pair for pair in self._views if symbol.name in pair[1].visible), (None, None))
        return self._members.specialised(view, this, symbol) if this and view else symbol

    def _has_type(self, name: str, wanted: tuple[TypeRef, ...]) -> bool:
        this, view = next(self._holders(name), (None, None))
        return bool(this and view and any(fits(self._members, it, this, wanted) for it in view.members[name]))

    def _is_subtype(self, name: str, wanted: tuple[TypeRef, ...]) -> bool:
        qualified = self._resolver.type_named(name, self._owner) if name[:1].isupper() else None
        return bool(qualified and any(it.name in self._resolver.hierarchy(qualified).types for it in wanted))

    def _imported_statically(self) -> Iterator[str]:
        for each in self._wildcards:
            if each.static:
                yield from self._members.view(each.name, self._owner, "static").visible

    def _holders(self, name: str) -> Iterator[tuple[TypeRef, MemberView]]:
        yield from (pair for pair in self._views if name in pair[1].visible)
        single = self._imported.get(name)
        holders = [single.name.rpartition(".")[0]] if single and single.static else []
        for holder in holders + [each.name for each in self._wildcards if each.static]:
            if name in (view := self._members.view(holder, self._owner, "static")).visible:
                yield TypeRef(holder), view

    def _member(self, name: str) -> Visible | None:
        holders = self._holders(name)
        for _, view in holders:
            visible = view.visible[name]
            symbols = visible.symbols
            if all(each.kind == "method" for each in symbols):  # a method hides no field further out
                further = (each for _, other in holders for each in other.visible[name].symbols)
                symbols += tuple(each for each in further if each.kind != "method")
            if view is self._views[0][1]:
                return Visible(symbols, visible.origin)
            return Visible(symbols, "outer" if any(view is it for _, it in self._views) else "import")
        single = self._imported.get(name)
        if single and single.static:  # from a class that is not on the disk
            return Visible(
                (Symbol(name, "method" if name[:1].islower() else "field", static=True),), "import"
            )
        return None

    def _type(self, name: str) -> Visible | None:
        if not name[:1].isupper() and name not in self._imported and name not in self._in_file:
            return None
        qualified = self._resolver.type_named(name, self._owner)
        if not qualified:
            return Visible((Symbol(name, "class"),), "import") if name in self._imported else None
        declared, package = self._resolver.find(qualified), qualified.rpartition(".")[0]
        origin: Origin = "import"
        if name not in self._imported:
            by_package: dict[str, Origin] = {"java.lang": "java.lang", self._owner.package: "package"}
            origin = "file" if name in self._in_file else by_package.get(package, "import")
        return Visible((Symbol(name, declared.kind if declared else "class"),), origin)
