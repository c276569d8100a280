"""Works out the `SemanticContext` at the end of a declaration's tokens."""

from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from foretype_models.languages.java.syntax.code import UNKNOWN, simple_name
from foretype_models.languages.java.syntax.declarations import UNNAMED_CLASS, Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.syntax.limits import MAX_NEARBY
from foretype_models.languages.java.syntax.member_uses import padded
from foretype_models.languages.java.syntax.modules import module_start
from foretype_models.languages.java.syntax.naming import is_naming
from foretype_models.languages.java.syntax.variables import type_declared_at
from foretype_models.languages.java.types.conversions import assignable
from foretype_models.languages.java.types.directives import in_directive, package_names
from foretype_models.languages.java.types.environment import ANONYMOUS, Environment
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import INT, Value, access_through
from foretype_models.languages.java.types.members import AccessPath, Members, Visible
from foretype_models.languages.java.types.required_names import required_names
from foretype_models.languages.java.types.resolver import OBJECT, Resolver
from foretype_models.languages.java.types.semantic_context import CursorAnalysis, Place, SemanticContext
from foretype_models.languages.java.types.type_scope import LazyNames, TypeScope, fits
from foretype_models.languages.java.types.used_members import used_members
from foretype_models.text.brackets import ROOT
from foretype_models.text.written_types import PRIMITIVES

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
        self._fitting: dict[tuple[TypeRef, str, AccessPath, tuple[TypeRef, ...]], frozenset[str]] = {}

    def analyze(
        self, outer: TypeDeclaration, tokens: list[str], above: list[str], below: list[str]
    ) -> SemanticContext:
        """Describes the word after `tokens`, which start in `outer`'s body, between `above` and `below`."""
        if outer.qualified_name[0] == "<" and (brace := module_start(tokens)) is not None:
            statement = " ".join(tokens[brace + 1 :]).rpartition(";")[2].split()
            return in_directive(self._members, statement, in_module=True)
        previous = above[-len(tokens) - 1] if len(above) > len(tokens) else ""
        inference = TypeInference(Environment(self._members, outer, tokens))
        code, blocks = inference.code, inference.blocks
        arguments = code.opener.get(code.end - 1, 0)
        if tokens[-1:] == [">"] and code.tokens[arguments - 1] in (".", "::"):  # `List.<String>`
            return self.analyze(outer, tokens[:arguments], above, below)
        place = _place(inference, outer is self.resolver.file or outer.qualified_name == UNNAMED_CLASS)
        after_dot = code.tokens[code.end - 1] in (".", "::")
        if place == "import":
            return in_directive(self._members, tokens[code.statement_start(code.end) :], in_module=False)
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
        if after_dot:
            return self._with_members(semantics, inference, wanted, padded(above, below))
        return self._with_scope(semantics, inference, wanted)

    def _with_members(
        self,
        semantics: SemanticContext,
        inference: TypeInference,
        wanted: tuple[TypeRef, ...],
        file: list[str],
    ) -> SemanticContext:
        code = inference.code
        receiver = inference.before(code.end - 1)
        receiver = receiver and inference.as_receiver(receiver, code.end)
        semantics = replace(semantics, analysis=CursorAnalysis(inference, wanted, receiver=receiver))
        if not receiver:
            return semantics
        name, viewer = receiver.type.name, inference.environment.owner(code.end)
        if receiver.form == "package":
            # Elsewhere than in the JDK, a variable whose declaration is unknown looks like a package.
            names = package_names(self.resolver, name)
            return replace(semantics, names=names, exhaustive=bool(names) and f"{name}.".startswith("java."))
        if receiver.type.dimensions:
            inherited = self._members.view(OBJECT.name, viewer, "instance").visible
            if receiver.form == "type":
                is_reference = code.tokens[code.end - 1] == "::"
                methods = {"clone": _ARRAY_MEMBERS["clone"], **inherited} if is_reference else {}
                return replace(semantics, names=methods, exhaustive=bool(inherited) or not is_reference)
            fitting = frozenset(["length"] if INT in wanted else [])
            exhaustive = receiver.exact and bool(inherited)
            return replace(
                semantics, names=_ARRAY_MEMBERS | inherited, exhaustive=exhaustive, fitting=fitting
            )
        if name in PRIMITIVES:
            return replace(semantics, exhaustive=receiver.exact)
        access = _access_path(inference, receiver)
        view = self._members.view(name, viewer, access)
        key = (receiver.type, viewer.qualified_name, access, wanted)
        if code.tokens[code.end - 1] == "::":
            fitting = frozenset(word for word in view.members if inference.reference_fits(code.end - 1, word))
        elif key in self._fitting:
            fitting = self._fitting[key]
        else:
            fitting = self._fitting[key] = frozenset(
                word
                for word, named in (view.members.items() if wanted else ())
                if any(fits(self._members, each, receiver.type, wanted) for each in named)
            )
        exhaustive = receiver.exact and self.resolver.hierarchy(name).complete
        used = used_members(inference, receiver, file) if exhaustive and access != "types" else {}
        return replace(
            semantics,
            names=view.visible | used if used else view.visible,
            exhaustive=exhaustive,
            fitting=fitting,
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

        names = LazyNames(cache(look_up), lambda: chain(cases, symbols, scope.listed()))
        nearby = tuple(dict.fromkeys((*cases, *symbols, *scope.nearby)))[:MAX_NEARBY]
        return replace(
            semantics,
            names=names,
            fitting=frozenset(fitting),
            nearby=nearby,
            specialised=scope.specialised,
            analysis=CursorAnalysis(inference, wanted, scope),
        )

    def _scope(self, inference: TypeInference) -> TypeScope:
        owner = inference.environment.owner(inference.code.end)
        members = enumerate(inference.blocks.member_positions(inference.code.end))
        static_from = next((depth for depth, at in members if _is_static(inference, at)), None)
        if is_in_constructor_call(inference) and not self._has_outer_instance(owner):
            static_from = 0
        key = (owner.qualified_name, static_from)
        if key not in self._scopes:
            self._scopes[key] = TypeScope(self._members, owner, static_from)
        return self._scopes[key]

    def _has_outer_instance(self, owner: TypeDeclaration) -> bool:
        outer = next(islice(self.resolver.nesting(owner), 1, None), None)
        name = simple_name(owner.qualified_name)
        return outer is not None and not any(it.static and it.name == name for it in outer.members)


def _is_static(inference: TypeInference, at: int) -> bool:
    """Whether the member that holds a position in a type's body has no instance."""
    code, blocks = inference.code, inference.blocks
    start = code.statement_start(at)
    if blocks.in_initialiser(at):
        if inference.environment.owner(at).kind in ("interface", "annotation"):
            return True
    elif at == code.end:
        return False
    is_constant = code.tokens[at] == "(" and blocks.is_enum_constant(at - 1)
    return is_constant or "static" in code.tokens[start : code.past_modifiers(start)]


def is_in_constructor_call(inference: TypeInference) -> bool:
    """Whether the cursor is in the arguments of `this(…)` or `super(…)`, where there is no instance yet."""
    code = inference.code
    brackets = inference.blocks.around(code.end)
    return any(code.tokens[at] == "(" and code.tokens[at - 1] in ("this", "super") for at in brackets)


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
