"""Resolves names at a position in a declaration's code: variables, members and types."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.code import Code, simple_name
from foretype_models.languages.java.syntax.declarations import TypeDeclaration, TypeParameter, TypeRef
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.syntax.variables import Variable, variables_in
from foretype_models.languages.java.types.members import AccessPath, Members, OwnedMember
from foretype_models.text.brackets import ROOT
from foretype_models.text.tokens import PLACEHOLDERS, is_name

ANONYMOUS = "$"


class Found(NamedTuple):
    members: list[OwnedMember]
    receiver: TypeRef


class Environment:
    def __init__(
        self,
        members: Members,
        outer: TypeDeclaration,
        tokens: list[str],
        numbers: Mapping[int, str] | None = None,
    ) -> None:
        """The tokens start directly in the body of `outer`. `numbers` spells their numbers, if known."""
        self.numbers = numbers or {}
        self.members, self.resolver = members, members.resolver
        self.code = Code(tokens)
        self.blocks = Blocks(self.code, simple_name(outer.qualified_name) if outer.kind == "enum" else "")
        self._bodies = {ROOT: outer}  # outlined when first asked for

    @cached_property
    def variables(self) -> list[Variable]:
        return variables_in(self.blocks)

    def variables_at(self, at: int) -> Iterator[Variable]:
        """The variables that can be read at a position, the nearest first."""
        return (it for it in reversed(self.variables) if it.reaches(at) and not self._is_hidden(it, at))

    def variable(self, name: str, at: int) -> Variable | None:
        named = reversed(self._declared_up_to(name, at))
        return next((it for it in named if it.is_in_scope(at) and not self._is_hidden(it, at)), None)

    def variable_declared(self, at: int) -> Variable | None:
        return next((it for it in self._declared_up_to(self.code.tokens[at], at)[-1:] if it.at == at), None)

    def _declared_up_to(self, name: str, at: int) -> list[Variable]:
        named = self._variables_by_name.get(name, [])
        return named[: bisect_right(named, at, key=lambda each: each.at)]

    def _is_hidden(self, variable: Variable, at: int) -> bool:
        """Whether a local or anonymous class around a position has or inherits a field of the same name."""
        for brace in self.blocks.around(at):
            if brace > variable.at and (body := self.body(brace)):
                named = self.members.view(body.qualified_name, body, "inside").members.get(variable.name, ())
                if any(each.symbol.kind in ("field", "enum_constant") for each in named):
                    return True
        return False

    @cached_property
    def _variables_by_name(self) -> dict[str, list[Variable]]:
        named: dict[str, list[Variable]] = {}
        for each in self.variables:
            named.setdefault(each.name, []).append(each)
        return named

    def owner(self, at: int) -> TypeDeclaration:
        """The innermost type around a position."""
        return next(filter(None, map(self.body, self.blocks.around(at))), self._bodies[ROOT])

    def body(self, brace: int) -> TypeDeclaration | None:
        """The type whose body opens at a position, if one does."""
        if brace not in self._bodies and self.code.tokens[brace] == "{" and self.blocks.role(brace) == "type":
            self._declare_type(brace)
        return self._bodies.get(brace)

    def brace_of(self, declared: TypeDeclaration) -> int | None:
        """Where the body of a type opens, if the code declares it."""
        return next((at for at, body in self._bodies.items() if body is declared and at != ROOT), None)

    def this(self, declared: TypeDeclaration) -> TypeRef:
        return TypeRef(declared.qualified_name, tuple(TypeRef(it.name) for it in declared.type_parameters))

    def local_types(self, at: int) -> dict[str, TypeDeclaration]:
        """The types that the code declares, each in scope from its own name to the end of its block."""
        code = self.code
        return {
            simple_name(declared.qualified_name): declared
            for keyword, brace in self._local_headers.items()
            if keyword < at <= code.closer[code.parent[keyword]]
            if (declared := self.body(brace) if brace < code.end else self._bodiless_type(keyword))
        }

    @cached_property
    def _local_headers(self) -> dict[int, int]:
        """For the keyword of each named type, its brace; or the end, if its header is being written."""
        code, blocks = self.code, self.blocks
        open_at_end = ((blocks.type_keyword(at), code.end) for at in (code.end, *blocks.around(code.end)))
        braces = ((blocks.type_keyword(at), at) for at in code.closer if code.tokens[at] == "{")
        return {
            keyword: brace
            for keyword, brace in (*open_at_end, *braces)
            if keyword is not None and is_name(code.tokens[keyword + 1])
            if brace < code.end or blocks.role(code.parent[keyword]) != "type"
        }

    def _is_in_local_header(self, at: int) -> bool:
        return any(keyword < at <= brace for keyword, brace in self._local_headers.items())

    def _bodiless_type(self, keyword: int) -> TypeDeclaration | None:
        word, name = self.code.tokens[keyword : keyword + 2]
        declared = self._outline(f"{word} {name} {'()' * (word == 'record')} {{}}", self.owner(keyword), ())
        return declared and replace(declared, complete=False)

    def type_variables(self, at: int) -> dict[str, TypeParameter]:
        """The type variables in scope, the nearest first."""
        found = [it for each in self.generic_holders(at) for it in self.blocks.type_parameters(each)]
        found += [it for each in self.resolver.nesting(self.owner(at)) for it in each.type_parameters]
        return dict(reversed({each.name: each for each in reversed(found)}.items()))

    def generic_holders(self, at: int) -> list[int]:
        """A place in each declaration around a position that may be generic, the innermost first."""
        in_headers = filter(self._is_in_local_header, (at, *self.blocks.around(at)))
        return [*in_headers, *self.blocks.member_positions(at)]

    def type_named(self, simple: str, at: int) -> str | None:
        if local := self.local_types(at).get(simple):
            return local.qualified_name
        return self.resolver.type_named(simple, self.owner(at))

    def qualify(self, written: TypeRef, at: int) -> TypeRef:
        first, *rest = written.name.split(".")
        if local := self.local_types(at).get(first):
            name = self.resolver.descend(local.qualified_name, rest)
        else:
            name = self.resolver.qualify_name(written.name, self.owner(at))
            if name != written.name and len(written.name) < 3 and written.name in self.type_variables(at):
                name = written.name
        return TypeRef(
            name,
            tuple([self.qualify(each, at) for each in written.arguments]),
            written.dimensions,
            written.wildcard,
        )

    def unqualified(self, name: str, at: int, method: bool) -> Found | None:
        """The methods or the field that a bare name refers to: of an enclosing type, or imported."""
        viewer = self.owner(at)
        kinds = ("method",) if method else ("field", "enum_constant")

        def members_of(holder: str, access: AccessPath) -> list[OwnedMember]:
            named = self.members.view(holder, viewer, access).members.get(name, ())
            return [each for each in named if each.symbol.kind in kinds]

        for each in self.resolver.nesting(viewer):
            if found := members_of(each.qualified_name, "inside"):
                return Found(found, self.this(each))
        static = [each for each in viewer.imports if each.static]
        singles = [
            it.name.rpartition(".")[0] for it in static if not it.wildcard and it.name.endswith(f".{name}")
        ]
        for holders in (singles, [each.name for each in static if each.wildcard]):
            # Overloads come from all of them, and two may inherit the same one.
            imported = {id(it.symbol): it for holder in holders for it in members_of(holder, "static")}
            if found := list(imported.values()):
                return Found(found, TypeRef(found[0].owner.qualified_name))
        return None

    def _declare_type(self, brace: int) -> None:
        """Outlines a local or anonymous class from its tokens. Members below the cursor are not seen."""
        code, blocks = self.code, self.blocks
        end = code.closer[brace]
        base, keyword = blocks.anonymous_base(brace), blocks.type_keyword(brace)
        if end == code.end:
            end = [end, *blocks.around(end)][[*blocks.around(end)].index(brace)]
            end = end if code.tokens[end] == "{" else code.statement_start(end) - 1
        header = ["class", ANONYMOUS] if base or keyword is None else code.tokens[keyword:brace]
        source = " ".join("0" if it in PLACEHOLDERS else it for it in header + code.tokens[brace : end + 1])
        outer = self.owner(brace)
        is_member = not base and code.parent[brace] != ROOT and blocks.role(code.parent[brace]) == "type"
        if is_member and (member := self.resolver.find(f"{outer.qualified_name}.{header[1]}")):
            self._bodies[brace] = member
            return
        if declared := self._outline(source, outer, (self.qualify(base, brace),) if base else ()):
            self._bodies[brace] = declared

    def _outline(
        self, source: str, outer: TypeDeclaration, supertypes: tuple[TypeRef, ...]
    ) -> TypeDeclaration | None:
        """Makes a local type and those in it known to the resolver."""
        # The resolver caches by name, so the name must change whenever the declaration does.
        mark = zlib.crc32(f"{source}{supertypes}".encode(errors="replace"))
        prefix = outer.qualified_name if outer is not self.resolver.file else outer.package
        found = None
        for declared in _types_in(source):
            name = f"{prefix}.{mark}.{declared.qualified_name}".lstrip(".")
            declared = replace(declared, qualified_name=name, package=outer.package, imports=outer.imports)
            if not found:
                found = declared = replace(declared, supertypes=supertypes or declared.supertypes)
            self.resolver.add_local(declared)
        return found


@lru_cache(maxsize=64)
def _types_in(source: str) -> tuple[TypeDeclaration, ...]:
    return outline(source).types
