"""Gathers what the rules ask about the cursor's place: its slot, and what is expected or unknown there."""

from functools import cached_property
from itertools import dropwhile, pairwise
from typing import Literal, NamedTuple

from foretype_models.languages.java.rules.code_below import initial_type, labels_in
from foretype_models.languages.java.rules.file_words import TYPE_KEYWORDS, FileWords, ProjectWords
from foretype_models.languages.java.rules.slots import Slot, slot_at
from foretype_models.languages.java.rules.thrown import already_caught
from foretype_models.languages.java.syntax.declarations import Symbol, TypeDeclaration, TypeRef
from foretype_models.languages.java.types.conversions import function_type
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.languages.java.types.resolver import OBJECT
from foretype_models.languages.java.types.semantic_context import CursorAnalysis, SemanticContext
from foretype_models.text.pieces import pieces_of

_VOID = TypeRef("void")
_BEFORE_A_VALUE = ("=", "+=", "-=", "return", "throw", "!", "&&", "||", "==", "!=", "+", "-", "*", "/", "?")


class Surroundings(NamedTuple):
    above: list[str]
    below: list[str]
    following: str  # the next token, if it is on the cursor's line
    adjoins_code: bool  # what is written here belongs to the code that follows


class CursorPlace:
    def __init__(
        self,
        semantics: SemanticContext,
        analysis: CursorAnalysis,
        around: Surroundings,
        project: ProjectWords | None,
    ) -> None:
        self.semantics, self.inference, self.wanted = semantics, analysis.inference, analysis.wanted
        self.scope, self.receiver = analysis.scope, analysis.receiver
        self.above, self.below, self.following, self.adjoins_code = around
        self.code, self.environment = self.inference.code, self.inference.environment
        self.resolver = self.inference.resolver
        self.owner = self.environment.owner(self.code.end)
        self.words = FileWords(self.above, self.below, self.resolver, self.owner, project)
        self.slot: Slot = slot_at(self.inference, semantics)

    @cached_property
    def knows_inherited(self) -> bool:
        """Whether every member of the enclosing types is known. It is not in a class that is still open."""
        resolver = self.resolver
        if self.owner is resolver.file:
            return bool(resolver.outline.types and resolver.find(OBJECT.name))
        names = [
            it.name
            for each in resolver.nesting(self.owner)
            for it in (
                (*resolver.supertypes(each), OBJECT)
                if resolver.is_local(each)
                else [self.environment.this(each)]
            )
        ]
        return all(resolver.hierarchy(name).complete for name in names)

    @cached_property
    def has_unknown_wildcard(self) -> bool:
        """Whether a wildcard imports types from somewhere that is not on the disk."""
        resolver = self.resolver
        return any(
            not (resolver.exports(it.name) if it.module else resolver.is_known(it.name))
            for it in self.owner.imports
            if it.wildcard and not it.static
        )

    @cached_property
    def has_unknown_static_wildcard(self) -> bool:
        wildcards = (it.name for it in self.owner.imports if it.wildcard and it.static)
        return not all(self.resolver.hierarchy(name).complete for name in wildcards)

    @cached_property
    def lambda_start(self) -> Literal["parameters", "expected", "argument", "no"]:
        """Why a lambda's parameter may stand here. An `argument`'s callee is unknown or overloaded."""
        code, inference = self.code, self.inference
        before, opener = code.tokens[code.end - 1], code.parent[code.end]
        if self.following not in ("", ")", ";") or before not in ("(", ",", "=", "return", ")"):
            return "no"
        in_group = before in ("(", ",") and inference.blocks.role(opener) == "group"
        if in_group and before == ",":  # only a lambda's parameters are listed in brackets of their own
            return "parameters"
        start = opener if in_group else code.end
        cast = code.type_before(start - 1) if code.tokens[start - 1] == ")" else None
        expected = [self.environment.qualify(cast[0], start)] if cast else inference.expected_at(start).types
        types = (function_type(inference.members, each) for each in expected)
        functions = [bool(it and it.certain and it.parameters) for it in types]
        if functions and all(functions):
            return "parameters" if in_group else "expected"
        is_argument = inference.blocks.role(code.parent[start]) == "call"
        return "argument" if is_argument and (any(functions) or not functions) else "no"

    @cached_property
    def needs_value(self) -> bool:
        """Whether the expression at the cursor can be neither a statement nor a lambda's whole body."""
        code = self.code
        if self.slot != "expression" or code.tokens[code.end - 1] == "::":
            return False
        start = code.chain_start(code.end - 1) if self.semantics.after_dot else code.end
        if code.tokens[start - 1] in ("(", ","):
            return self.inference.blocks.role(code.parent[start]) in ("call", "condition")
        return code.tokens[start - 1] in _BEFORE_A_VALUE

    def lacks_due_value(self, symbols: tuple[Symbol, ...]) -> bool:
        """Whether a name means only `void` methods, where a value must stand."""
        return bool(symbols) and self.needs_value and all(each.type == _VOID for each in symbols)

    @cached_property
    def in_annotation(self) -> bool:
        """Whether the cursor is among an annotation's values, or in an element's `default`."""
        code, blocks = self.code, self.inference.blocks
        if any(blocks.role(each) == "annotation" for each in blocks.around(code.end)):
            return True
        at = next(blocks.member_positions(code.end))
        return (
            self.owner.kind == "annotation"
            and code.tokens[code.after_last(("default", ";"), at) - 1] == "default"
        )

    @cached_property
    def needs_constant(self) -> bool:
        """Whether the cursor is in an annotation's value, or in a `case` label before any guard."""
        code = self.code
        is_label = (
            self.semantics.labelling
            and code.tokens[code.after_last(("case", "when"), code.end) - 1] == "case"
        )
        return self.in_annotation or (is_label and self.slot == "expression")

    @cached_property
    def elements(self) -> set[str] | None:
        """The elements of the annotation around the cursor, if it is known."""
        annotation = self.inference.before(self.code.parent[self.code.end])
        declared = self.resolver.find(annotation.type.name) if annotation else None
        return {each.name for each in declared.members} if declared and declared.complete else None

    @property
    def needs_element_name(self) -> bool:
        if self.slot != "element" or self.elements is None:
            return False
        return "value" not in self.elements or self.code.tokens[self.code.end - 1] == ","

    @cached_property
    def caught(self) -> set[str]:
        """The exceptions that are taken before the cursor, if it is in the brackets of a `catch`."""
        return already_caught(self.inference, self.code.parent[self.code.end] - 1)

    @cached_property
    def later_labels(self) -> set[str]:
        return labels_in(self.below) if self.semantics.labelling else set()

    @cached_property
    def matched_types(self) -> set[str]:
        """The simple names of the types that the switch's other cases match without a guard."""
        if self.slot != "type" or not self.semantics.labelling:
            return set()
        return self.later_labels | labels_in(
            self.code.tokens[self.code.parent[self.code.end] + 1 : self.code.end]
        )

    @cached_property
    def field_stems(self) -> list[str]:
        """The names of the enclosing type's instance fields, in lower case without underscores."""
        fields = (it for it in self.owner.members if it.kind == "field" and not it.static)
        return ["".join(pieces_of(it.name)) for it in fields]

    @cached_property
    def initial_type(self) -> TypeRef | None:
        return initial_type(self.inference, self.below) if self.following else None

    @cached_property
    def types_in_declaration(self) -> set[str]:
        """The types that the code at the cursor declares, which the outline may lack as yet."""
        return {name for keyword, name in pairwise(self.code.tokens) if keyword in TYPE_KEYWORDS}

    def is_package_root(self, word: str) -> bool:
        return word.islower() and word in self._package_roots

    def can_access(self, declared: TypeDeclaration) -> bool:
        """Whether a type's own modifier lets this code name it."""
        if declared.access == "private":
            return self.resolver.is_own(declared.qualified_name)
        return declared.access != "package" or declared.package == self.owner.package

    def is_declared_later(self, name: str) -> bool:
        """Whether a field cannot be read here, in the initialiser of itself or of an earlier one."""
        return name in self._later_fields

    @cached_property
    def _later_fields(self) -> set[str]:
        code, blocks = self.code, self.inference.blocks
        at = next(blocks.member_positions(code.end))
        fields = [each for each in self.owner.members if each.kind == "field"]
        name = code.tokens[code.after_last(("=",), at) - 2] if blocks.in_initialiser(at) else ""
        later = list(dropwhile(lambda each: each.name != name, fields))
        return {each.name for each in later if each.static == later[0].static}

    @cached_property
    def _package_roots(self) -> set[str]:
        imports = (self.owner.package, *(it.name for it in self.owner.imports))
        known = (*self.resolver.index.children(""), *scan_of(self.resolver.index).imported_under(""))
        return {"java", *known, *(name.partition(".")[0] for name in imports)}
