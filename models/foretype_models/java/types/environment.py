"""Resolves names at a position in a declaration's code: variables, members and types."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from foretype_models.java.syntax.blocks import Blocks
from foretype_models.java.syntax.code import ROOT, Code, simple_name
from foretype_models.java.syntax.declarations import TypeDeclaration, TypeParameter, TypeRef
from foretype_models.java.syntax.outline import outline
from foretype_models.java.syntax.variables import Variable, variables_in
from foretype_models.java.types.members import Members, OwnedMember
from foretype_models.text.lexer import PLACEHOLDERS

ANONYMOUS = "$"


class Found(NamedTuple):
    members: list[OwnedMember]
    receiver: TypeRef


class Environment:
    def __init__(self, members: Members, outer: TypeDeclaration, tokens: list[str]) -> None:
        """The tokens start directly in the body of `outer`."""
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
        named = reversed(self._variables_by_name.get(name, ()))
        return next((it for it in named if it.is_in_scope(at) and not self._is_hidden(it, at)), None)

    def variable_declared(self, at: int) -> Variable | None:
        return next((it for it in self._variables_by_name.get(self.code.tokens[at], ()) if it.at == at), None)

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
            for keyword, brace in self._local_headers
            if keyword < at <= code.closer[code.parent[keyword]] and (declared := self.body(brace))
        }

    @cached_property
    def _local_headers(self) -> list[tuple[int, int]]:
        """The keyword and the brace of each named type."""
        code, blocks = self.code, self.blocks
        braces = (at for at in code.closer if code.tokens[at] == "{")
        return [(keyword, at) for at in braces if (keyword := blocks.type_keyword(at)) is not None]

    def type_variables(self, at: int) -> dict[str, TypeParameter]:
        """The type variables in scope, the nearest first."""
        found = [it for each in self.blocks.member_positions(at) for it in self.blocks.type_parameters(each)]
        found += [it for each in self.resolver.nesting(self.owner(at)) for it in each.type_parameters]
        return dict(reversed({each.name: each for each in reversed(found)}.items()))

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
        holders = [self.this(each) for each in self.resolver.nesting(viewer)]
        for each in viewer.imports:
            if each.static and (each.wildcard or each.name.endswith("." + name)):
                holders.append(TypeRef(each.name if each.wildcard else each.name.rpartition(".")[0]))
        kinds = ("method",) if method else ("field", "enum_constant")
        for holder in holders:
            named = self.members.view(holder.name, viewer, "inside").members.get(name, ())
            if found := [each for each in named if each.symbol.kind in kinds]:
                return Found(found, holder)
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
        supertypes = (self.qualify(base, brace),) if base else ()
        # The resolver caches by name, so the name must change whenever the declaration does.
        mark = zlib.crc32(f"{source}{supertypes}".encode(errors="replace"))
        prefix = outer.qualified_name if outer is not self.resolver.file else outer.package
        for order, declared in enumerate(_types_in(source)):
            name = f"{prefix}.{mark}.{declared.qualified_name}".lstrip(".")
            declared = replace(declared, qualified_name=name, package=outer.package, imports=outer.imports)
            if not order:
                declared = self._bodies[brace] = replace(
                    declared, supertypes=supertypes or declared.supertypes
                )
            self.resolver.add_local(declared)


@lru_cache(maxsize=64)
def _types_in(source: str) -> tuple[TypeDeclaration, ...]:
    return outline(source).types
