"""Resolves the names of types, and follows their supertypes."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.syntax.code import UNKNOWN, simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Outline, TypeDeclaration, TypeRef
from foretype_models.languages.java.syntax.limits import MAX_ANCESTORS, MAX_TYPE_DEPTH
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.text.written_types import PRIMITIVES

OBJECT, STRING = TypeRef("java.lang.Object"), TypeRef("java.lang.String")


class Hierarchy(NamedTuple):
    types: dict[str, TypeRef]  # itself, then each supertype before its own, in terms of its type parameters
    complete: bool  # all of them are known, with all their members


class Resolver:
    """Resolves names against one index, with the open file's outline in place of its saved version."""

    def __init__(self, index: TypeIndex, key: str, outline: Outline) -> None:
        self.index, self.key, self.outline = index, key, outline
        self.file = TypeDeclaration("<file>", "class", outline.package, outline.imports)
        self._found: dict[str, TypeDeclaration | None] = {
            each.qualified_name: index.configured(key, each) for each in outline.types
        }
        self._own = set(self._found)
        self._suppliers: dict[tuple[str, str], list[str]] = {}
        self._local: set[str] = set()
        self._exports: dict[str, tuple[str, ...]] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._nested: dict[str, frozenset[str]] = {}
        self._hierarchies: dict[str, Hierarchy] = {}
        self._tracing: list[str] = []

    @property
    def size(self) -> int:
        return len(self._found) + len(self._resolved)

    def add_local(self, declared: TypeDeclaration) -> None:
        """Makes a local or anonymous class findable. Its qualified name must stand for no other."""
        self._found[declared.qualified_name] = declared
        self._local.add(declared.qualified_name)

    def is_own(self, qualified: str) -> bool:
        """Whether the open file declares a type."""
        return qualified in self._own or qualified in self._local

    def is_local(self, declared: TypeDeclaration) -> bool:
        return declared.qualified_name in self._local

    def is_known(self, package_or_type: str) -> bool:
        """Whether a type, or a package with types in it, is on the disk."""
        names = self.index.children(package_or_type, self.key)
        return any(name[:1].isupper() for name in names) or self.find(package_or_type) is not None

    def exports(self, module: str) -> tuple[str, ...]:
        """The packages that `import module` brings."""
        if module not in self._exports:
            self._exports[module] = ()  # modules may require each other in a circle
            own = scan_of(self.index).modules.get(module)
            passed_on = [it for each in own.transitive for it in self.exports(each)] if own else ()
            self._exports[module] = (*own.exports, *passed_on) if own else self.index.exports(module)
        return self._exports[module]

    def wildcard_packages(self, owner: TypeDeclaration, simple: str) -> list[str]:
        """The wildcard imports that supply a type's name. Those of modules count only if no other does."""
        key = (owner.qualified_name, simple)
        if key not in self._suppliers:
            self._suppliers[key] = self._find_suppliers(owner, simple)
        return self._suppliers[key]

    def _find_suppliers(self, owner: TypeDeclaration, simple: str) -> list[str]:
        wildcards = [each.name for each in owner.imports if each.wildcard and not each.module]
        exported = (it for each in owner.imports if each.module for it in self.exports(each.name))
        for packages in ([*wildcards, "java.lang"], exported):
            types = ((package, self.find(f"{package}.{simple}")) for package in dict.fromkeys(packages))
            if found := [
                name for name, it in types if it and (it.access == "public" or it.package == owner.package)
            ]:
                return found
        return []

    def find(self, qualified: str) -> TypeDeclaration | None:
        if qualified not in self._found:
            self._found[qualified] = self.index.find(qualified, without=self.key)
        return self._found[qualified]

    def in_project(self, qualified: str) -> bool:
        return qualified in self._own or self.index.find_in_project(qualified, self.key) is not None

    def nesting(self, declared: TypeDeclaration) -> Iterator[TypeDeclaration]:
        """A type and those around it, the innermost first."""
        yield declared
        name = declared.qualified_name
        while len(name := name.rpartition(".")[0]) > len(declared.package):
            if outer := self.find(name):
                yield outer

    def qualify(self, written: TypeRef, owner: TypeDeclaration, variables: Collection[str] = ()) -> TypeRef:
        """Qualifies a type as written in `owner`. Type variables and unknown names stay as they are."""
        name = written.name if written.name in variables else self.qualify_name(written.name, owner)
        arguments = tuple([self.qualify(each, owner, variables) for each in written.arguments])
        return TypeRef(name, arguments, written.dimensions, written.wildcard)

    def qualify_name(self, written: str, owner: TypeDeclaration) -> str:
        first, *rest = written.split(".")
        if written in PRIMITIVES or written == UNKNOWN.name or (rest and first[:1].islower()):
            return written
        return self.descend(self.type_named(first, owner) or first, rest)

    def descend(self, name: str, nested_names: list[str]) -> str:
        for nested in nested_names:
            name = self.member_type(name, nested) or f"{name}.{nested}"
        return name

    def type_named(self, simple: str, owner: TypeDeclaration) -> str | None:
        key = (owner.qualified_name, simple)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(simple, owner, list(self.nesting(owner)))
        return self._resolved[key]

    def member_type(self, qualified: str, simple: str) -> str | None:
        if simple in self._nested_names(qualified):
            return f"{qualified}.{simple}"
        owners = self.hierarchy(qualified).types
        return next((f"{each}.{simple}" for each in owners if simple in self._nested_names(each)), None)

    def hierarchy(self, qualified: str) -> Hierarchy:
        if qualified not in self._hierarchies:
            if qualified in self._tracing or len(self._tracing) > MAX_ANCESTORS:
                raise TooDeepError
            self._tracing.append(qualified)
            try:
                self._hierarchies[qualified] = self._trace(qualified)
            finally:
                self._tracing.pop()
        return self._hierarchies[qualified]

    def knows_ancestors(self, qualified: str) -> bool:
        """Whether a type and all its supertypes are on the disk."""
        return all(map(self.find, self.hierarchy(qualified).types))

    def supertypes(self, declared: TypeDeclaration) -> list[TypeRef]:
        """The direct supertypes, qualified. As in Java, the type's inherited members are not in scope."""
        outer = list(self.nesting(declared))[1:]
        variables = {each.name for each in declared.type_parameters}

        def qualified(written: TypeRef) -> TypeRef:
            name, (first, *rest) = written.name, written.name.split(".")
            if name not in variables and name not in PRIMITIVES and not (rest and first[:1].islower()):
                name = self.descend(self._look_up(first, declared, outer) or first, rest)
            return TypeRef(
                name, tuple(map(qualified, written.arguments)), written.dimensions, written.wildcard
            )

        return [qualified(each) for each in declared.supertypes]

    def bindings(self, actual: TypeRef) -> dict[str, TypeRef]:
        """What a type's parameters stand for. Those of a raw type are unknown."""
        declared = self.find(actual.name)
        names = [each.name for each in declared.type_parameters] if declared else []
        return dict.fromkeys(names, UNKNOWN) | dict(zip(names, actual.arguments, strict=False))

    def as_ancestor(self, actual: TypeRef, ancestor: str) -> TypeRef | None:
        """`ArrayList<Foo>` as `Iterable` is `Iterable<Foo>`."""
        if actual.dimensions or actual.name == ancestor:
            return None if actual.dimensions else actual
        found = self.hierarchy(actual.name).types.get(ancestor)
        return found and substitute(found, self.bindings(actual))

    def _trace(self, qualified: str) -> Hierarchy:
        declared = self.find(qualified)
        if not declared:
            return Hierarchy({qualified: TypeRef(qualified)}, False)
        types = {qualified: TypeRef(qualified, tuple(TypeRef(it.name) for it in declared.type_parameters))}
        complete = declared.complete
        for supertype in [*self.supertypes(declared), OBJECT]:
            if supertype.name == qualified:
                complete &= supertype is OBJECT
                continue
            inherited, bindings = self.hierarchy(supertype.name), self.bindings(supertype)
            complete &= inherited.complete
            for name, ancestor in inherited.types.items():
                types[name] = types.pop(name) if name in types else substitute(ancestor, bindings)
        return Hierarchy(types, complete)

    def _nested_names(self, qualified: str) -> frozenset[str]:
        if qualified not in self._nested:
            members = declared.members if (declared := self.find(qualified)) else ()
            self._nested[qualified] = frozenset(each.name for each in members if each.kind in TYPE_KINDS)
        return self._nested[qualified]

    def _look_up(self, simple: str, owner: TypeDeclaration, nesting: list[TypeDeclaration]) -> str | None:
        for each in nesting:
            if any(variable.name == simple for variable in each.type_parameters):
                return None
            if simple_name(each.qualified_name) == simple:
                return each.qualified_name
            if member := self.member_type(each.qualified_name, simple):
                return member
        for single in owner.imports:
            matches = not single.wildcard and single.name.endswith("." + simple)
            if matches and (not single.static or self.find(single.name)):
                return single.name
        if self.find(neighbour := f"{owner.package}.{simple}".lstrip(".")):
            return neighbour
        supplied = (f"{package}.{simple}" for package in self.wildcard_packages(owner, simple))
        return next(supplied, STRING.name if simple == "String" else None)


def substitute(written: TypeRef, bindings: Mapping[str, TypeRef], depth: int = 0) -> TypeRef:
    if not bindings:
        return written
    bound = bindings.get(written.name)
    if bound:
        wildcard = (
            bound.wildcard if bound.wildcard == "super" else written.wildcard or bound.wildcard * (depth > 0)
        )
        dimensions = bound.dimensions + written.dimensions
        return _pruned(TypeRef(bound.name, bound.arguments, dimensions, wildcard, bound.guessed), depth)
    arguments = tuple([substitute(each, bindings, depth + 1) for each in written.arguments])
    return TypeRef(written.name, arguments, written.dimensions, written.wildcard)


def _pruned(actual: TypeRef, depth: int) -> TypeRef:
    """Cuts off deep type arguments, which each call that returns `Pair<T, T>` would double."""
    if not actual.arguments:
        return actual
    kept = tuple([_pruned(each, depth + 1) for each in actual.arguments]) if depth < MAX_TYPE_DEPTH else ()
    return TypeRef(actual.name, kept, actual.dimensions, actual.wildcard, actual.guessed)
