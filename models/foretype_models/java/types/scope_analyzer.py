"""Works out the `SemanticContext` at the end of a declaration's tokens."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from foretype_models.java.syntax.code import ROOT, UNKNOWN, simple_name
from foretype_models.java.syntax.declarations import UNNAMED_CLASS, Symbol, TypeDeclaration, TypeRef
from foretype_models.java.syntax.limits import MAX_NEARBY
from foretype_models.java.syntax.naming import is_naming
from foretype_models.java.syntax.variables import type_declared_at
from foretype_models.java.types.conversions import assignable
from foretype_models.java.types.environment import ANONYMOUS, Environment
from foretype_models.java.types.expectations import TypeInference
from foretype_models.java.types.expressions import INT, Value, access_through
from foretype_models.java.types.members import AccessPath, Members
from foretype_models.java.types.required_names import required_names
from foretype_models.java.types.resolver import OBJECT, Resolver
from foretype_models.java.types.semantic_context import Place, SemanticContext, Visible
from foretype_models.java.types.type_scope import LazyNames, TypeScope, fits, package_names

_ARRAY_MEMBERS = {
    "length": Visible((Symbol("length", "field", INT),), "own"),
    "clone": Visible((Symbol("clone", "method", OBJECT),), "own"),
}


class ScopeAnalyzer:
    """Analyses places in one version of a file's outline, caching what does not depend on the place."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._members = Members(resolver)
        self._scopes: dict[tuple[str, int | None], TypeScope] = {}
        self._packages: dict[str, Mapping[str, Visible]] = {}
        self._fitting: dict[tuple[TypeRef, str, AccessPath, tuple[TypeRef, ...]], frozenset[str]] = {}

    def analyze(self, outer: TypeDeclaration, tokens: list[str], previous: str = "") -> SemanticContext:
        """Describes the word after `tokens`, which start in `outer`'s body after the token `previous`."""
        inference = TypeInference(Environment(self._members, outer, tokens))
        code, blocks = inference.code, inference.blocks
        arguments = code.opener.get(code.end - 1, 0)
        if tokens[-1:] == [">"] and code.tokens[arguments - 1] in (".", "::"):  # `List.<String>`
            return self.analyze(outer, tokens[:arguments])
        place = _place(inference, outer is self.resolver.file or outer.qualified_name == UNNAMED_CLASS)
        after_dot = code.tokens[code.end - 1] in (".", "::")
        if place == "import":
            return self._in_import(inference, after_dot)
        expectation = inference.expected_at(code.chain_start(code.end - 1) if after_dot else code.end)
        known = [each for each in expectation.types if each.name not in (UNKNOWN.name, "void")]
        wanted = tuple(each for each in known if each != OBJECT)
        declaring = None if after_dot else type_declared_at(blocks, code.end)
        header = next(filter(None, map(blocks.header, blocks.member_positions(code.end))), None)
        around = (
            simple_name(it.qualified_name)
            for it in self.resolver.nesting(inference.environment.owner(code.end))
        )
        semantics = SemanticContext(
            place,
            after_dot,
            expected=next(iter(wanted or known), None),
            hints=expectation.hints,
            called_for=frozenset() if after_dot else required_names(inference, declaring),
            declaring=declaring,
            enclosing_type=next((name for name in around if name != ANONYMOUS and name[0] != "<"), ""),
            enclosing_method=header.name if header else "",
            naming=is_naming(blocks, outer.kind == "enum" and previous in ("{", ",")),
            labelling=blocks.is_case_label(code.end),
        )
        return (self._with_members if after_dot else self._with_scope)(semantics, inference, wanted)

    def _in_import(self, inference: TypeInference, after_dot: bool) -> SemanticContext:
        words = inference.code.tokens[inference.code.statement_start(inference.code.end) : inference.code.end]
        static = words[1:2] == ["static"]
        path = words[1 + static :]
        if path and not after_dot:
            return SemanticContext("import")
        name = "".join(path[:-1])
        if not self.resolver.find(name):
            return SemanticContext(
                "import", after_dot, self._package(name), nearby=() if path else self._roots()
            )
        view = self._members.view(name, self.resolver.file, "static" if static else "types")
        return SemanticContext("import", True, view.visible, self.resolver.hierarchy(name).complete)

    def _package(self, name: str) -> Mapping[str, Visible]:
        if name not in self._packages:
            self._packages[name] = package_names(self.resolver, name)
        return self._packages[name]

    def _roots(self) -> tuple[str, ...]:
        return tuple(islice(self._package(""), MAX_NEARBY))

    def _with_members(
        self, semantics: SemanticContext, inference: TypeInference, wanted: tuple[TypeRef, ...]
    ) -> SemanticContext:
        code = inference.code
        receiver = inference.before(code.end - 1)
        if not receiver:
            return semantics
        if receiver.form == "package":
            return replace(semantics, names=self._package(receiver.type.name))
        receiver, viewer = inference.as_receiver(receiver, code.end), inference.environment.owner(code.end)
        if receiver.type.dimensions:
            inherited = self._members.view(OBJECT.name, viewer, "instance").visible
            if receiver.form == "type":
                return semantics
            fitting = frozenset(["length"] if INT in wanted else [])
            exhaustive = receiver.exact and bool(inherited)
            return replace(
                semantics, names=_ARRAY_MEMBERS | inherited, exhaustive=exhaustive, fitting=fitting
            )
        name, access = receiver.type.name, _access_path(inference, receiver)
        view = self._members.view(name, viewer, access)
        key = (receiver.type, viewer.qualified_name, access, wanted)
        if key not in self._fitting:
            self._fitting[key] = frozenset(
                word
                for word, named in (view.members.items() if wanted else ())
                if any(fits(self._members, each, receiver.type, wanted) for each in named)
            )
        exhaustive = receiver.exact and self.resolver.hierarchy(name).complete
        return replace(
            semantics,
            names=view.visible,
            exhaustive=exhaustive,
            fitting=self._fitting[key],
            specialised=partial(self._members.specialised, view, receiver.type),
        )

    def _with_scope(
        self, semantics: SemanticContext, inference: TypeInference, wanted: tuple[TypeRef, ...]
    ) -> SemanticContext:
        environment, end = inference.environment, inference.code.end
        scope = self._scope(inference)
        symbols: dict[str, Symbol] = {}
        fitting = set()
        creating = inference.code.tokens[end - 1] == "new"
        for variable in environment.variables_at(end):
            if variable.name not in symbols:
                is_near = len(symbols) < MAX_NEARBY
                value = (
                    inference.of_variable(variable) if is_near and (wanted or not variable.written) else None
                )
                declared = variable.written or (value.type if value else None)
                symbols[variable.name] = Symbol(variable.name, variable.kind, declared)
                if value and not creating and any(assignable(self.resolver, value.type, it) for it in wanted):
                    fitting.add(variable.name)
        for name, local in environment.local_types(end).items():
            symbols.setdefault(name, Symbol(name, local.kind))
        for name in environment.type_variables(end):
            symbols.setdefault(name, Symbol(name, "type_parameter"))
        cases: dict[str, Visible] = {}  # a label names an enum's constant without its type
        if wanted and semantics.called_for and inference.blocks.is_case_label(end):
            constants = self._members.view(wanted[0].name, environment.owner(end), "static").visible
            cases = {name: visible for name, visible in constants.items() if name in semantics.called_for}
            fitting = set(cases)
        elif wanted:
            fitting |= scope.fitting(wanted, creating) - symbols.keys()

        def look_up(name: str) -> Visible | None:
            if name in cases:
                return cases[name]
            return Visible((symbols[name],), "local") if name in symbols else scope.look_up(name)

        names = LazyNames(look_up, lambda: chain(cases, symbols, scope.listed()))
        nearby = tuple(dict.fromkeys((*cases, *symbols, *scope.nearby)))[:MAX_NEARBY]
        return replace(
            semantics, names=names, fitting=frozenset(fitting), nearby=nearby, specialised=scope.specialised
        )

    def _scope(self, inference: TypeInference) -> TypeScope:
        code, owner = inference.code, inference.environment.owner(inference.code.end)
        static_from = None
        for depth, at in enumerate(inference.blocks.member_positions(code.end)):
            start = code.statement_start(at)
            if at < code.end and "static" in code.tokens[start : code.past_modifiers(start)]:
                static_from = depth
                break
        key = (owner.qualified_name, static_from)
        if key not in self._scopes:
            self._scopes[key] = TypeScope(self._members, owner, static_from)
        return self._scopes[key]


def _access_path(inference: TypeInference, receiver: Value) -> AccessPath:
    code = inference.code
    if code.tokens[code.end - 1] == "::":
        return "inside" if receiver.form == "super" else "reference"
    named = code.type_before(code.end - 1) if receiver.form == "type" else None
    if named and code.tokens[named[1] - 1] in ("new", "extends", "implements", "throws", "instanceof", "@"):
        return "types"
    return access_through(receiver)


def _place(inference: TypeInference, at_top: bool) -> Place:
    code, blocks = inference.code, inference.blocks
    at = code.end
    while blocks.role(code.parent[at]) == "type_arguments":
        at = code.parent[at]
    opener = code.parent[at]
    role = blocks.role(opener)
    if opener == ROOT and at_top and code.tokens[code.statement_start(at)] in ("import", "package"):
        return "import"
    if role == "type" and not blocks.in_initialiser(at):
        return "top" if opener == ROOT and at_top else "members"
    return "parameters" if role == "parameters" else "code"
