"""Tells declarations from uses, and which declaration a use means, from one file's tokens alone."""

from dataclasses import dataclass
from typing import Literal

from foretype_models.completion.next_edit.source import Source
from foretype_models.java.syntax.code import ROOT, looks_like_type, simple_name
from foretype_models.text.lexer import is_name
from foretype_models.text.pieces import pieces_of

Declared = Literal["type", "method", "field", "variable"]

_TYPE_KEYWORDS = ("class", "interface", "enum", "record")
_AFTER_A_VARIABLE = ("=", ";", ",", ")", ":", "[", "&&", "||", "?", "->", "when")
_COMMON_VERBS = ("get", "set", "is", "to", "add", "has")


def declared_at(source: Source, at: int) -> Declared | None:
    """What the name at a position declares; None for a use. A constructor is a method."""
    code, tokens, blocks = source.code, source.tokens, source.blocks
    if not is_name(tokens[at]) or tokens[at - 1] in (".", "::", "@"):
        return None
    if tokens[at - 1] in _TYPE_KEYWORDS:
        return "type"
    if _is_enum_constant(source, at):
        return "field"
    if tokens[at + 1] == "(":
        return "method" if blocks.role(at + 1) == "parameters" else None
    role = blocks.role(code.parent[at])
    if tokens[at + 1] == "->" and not blocks.is_case_label(at):
        return "variable"
    if role == "lambda_parameters" and tokens[at + 1] in (",", ")"):
        return "variable"
    written = code.type_before(at)
    if tokens[at + 1] not in _AFTER_A_VARIABLE or not written or not looks_like_type(written[0]):
        return None
    is_component = role == "parameters" and blocks.type_keyword(code.parent[at]) is not None
    return "field" if role == "type" or is_component else "variable"


def variables_named(source: Source, name: str) -> dict[int, range]:
    """The positions that declare a variable or field of this name, each with its scope."""
    declarations = (
        at for at in source.positions_of(name) if declared_at(source, at) in ("field", "variable")
    )
    return {at: _scope_of(source, at) for at in declarations}


def nearest_declaration(at: int, scopes: dict[int, range]) -> int | None:
    return min((each for each in scopes if at in scopes[each]), key=lambda it: len(scopes[it]), default=None)


def enclosing_types(source: Source, at: int) -> list[int]:
    """The positions of the names of the types around a position, the innermost first."""
    keywords = (source.blocks.type_keyword(opener) for opener in source.blocks.around(at))
    return [keyword + 1 for keyword in keywords if keyword is not None]


@dataclass(frozen=True)
class Owner:
    """The type that declares a member."""

    key: str
    name: str
    is_private: bool  # the member is

    @staticmethod
    def of(source: Source, at: int) -> "Owner":
        around = enclosing_types(source, at)
        is_private = "private" in source.tokens[source.code.statement_start(at) : at]
        is_private &= source.tokens[source.code.parent[at]] != "("  # a record's component has an accessor
        return Owner(source.key, source.tokens[around[0]] if around else "", is_private)

    def holds(self, source: Source, at: int) -> bool:
        """Whether a position is inside this type, or one that extends or implements it directly."""
        headers = (range(name, source.code.next_of(("{",), name)) for name in enclosing_types(source, at))
        return any(self._is_named_by(source, each) for header in headers for each in header)

    def is_receiver(self, source: Source, at: int) -> bool:
        """Whether the member that is used at a position belongs to this type, as far as one file tells."""
        tokens, receiver = source.tokens, at - 2
        if tokens[at - 1] not in (".", "::") or tokens[receiver] in ("this", "super"):
            return self.holds(source, at) or self._is_imported(source, tokens[at])
        if is_name(tokens[receiver]):
            declaration = nearest_declaration(receiver, variables_named(source, tokens[receiver]))
            written = source.code.type_before(declaration) if declaration is not None else None
            if written and written[0].name != "var":
                return simple_name(written[0].name) == self.name
            if tokens[receiver][0].isupper():
                return tokens[receiver] == self.name
        elif created := source.code.created_before(source.code.opener.get(receiver, 0)):
            return simple_name(created[0].name) == self.name
        # The receiver's type is unknown, so the name must be one that other types are unlikely to have.
        pieces = pieces_of(tokens[at])
        return len(pieces) - (pieces[0] in _COMMON_VERBS) > 1

    def _is_named_by(self, source: Source, at: int) -> bool:
        return source.tokens[at] == self.name and source.tokens[source.code.parent[at]] not in ("<", "(")

    def _is_imported(self, source: Source, member: str) -> bool:
        imports = (at for at in source.positions_of(self.name) if source.is_import(at))
        return any(source.tokens[at + 2] in (member, "*") for at in imports)


def _is_enum_constant(source: Source, at: int) -> bool:
    code, body = source.code, source.code.parent[at]
    keyword = source.blocks.type_keyword(body) if body != ROOT and source.tokens[body] == "{" else None
    if keyword is None or source.tokens[keyword] != "enum":
        return False
    return at < code.next_of((";",), body + 1) and code.past_modifiers(code.after_last((",",), at)) == at


def _scope_of(source: Source, at: int) -> range:
    """The positions at which the variable or field declared at `at` can be used by its bare name."""
    code = source.code
    parent = code.parent[at]
    if source.tokens[at + 1] == "->":
        return range(at, code.next_of((",", ";"), at))
    if source.tokens[parent] == "(":
        return range(at, code.statement_end(parent))
    return range(parent if source.blocks.role(parent) == "type" else at, code.closer[parent])
