"""Tells declarations from uses, and which declaration a use means, from one file's tokens alone."""

from dataclasses import dataclass
from typing import Literal

from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.next_edit.type_names import (
    TYPE_KEYWORDS,
    TypeName,
    enclosing_types,
    written_at,
)
from foretype_models.java.syntax.blocks import STATEMENT_HOLDERS
from foretype_models.java.syntax.code import ROOT, looks_like_type
from foretype_models.text.lexer import is_name
from foretype_models.text.pieces import pieces_of

Declared = Literal["type", "method", "field", "variable"]

_AFTER_A_VARIABLE = ("=", ";", ",", ")", ":", "[", "&&", "||", "?", "->", "when")
_COMMON_VERBS = ("get", "set", "is", "to", "add", "has")


def declared_at(source: Source, at: int) -> Declared | None:
    """What the name at a position declares; None for a use. A constructor is a method."""
    code, tokens, blocks = source.code, source.tokens, source.blocks
    if not is_name(tokens[at]) or tokens[at - 1] in (".", "::", "@"):
        return None
    if tokens[at - 1] in TYPE_KEYWORDS:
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
    if tokens[at + 1] not in _AFTER_A_VARIABLE or not (_has_type(source, at) or _shares_type(source, at)):
        return None
    is_component = role == "parameters" and blocks.type_keyword(code.parent[at]) is not None
    return "field" if role == "type" or is_component else "variable"


def variables_named(source: Source, name: str) -> dict[int, range]:
    """The positions that declare a variable or field of this name, each with its scope."""
    if name not in source.variable_scopes:
        declared = (
            at for at in source.positions_of(name) if declared_at(source, at) in ("field", "variable")
        )
        source.variable_scopes[name] = {at: _scope_of(source, at) for at in declared}
    return source.variable_scopes[name]


def nearest_declaration(at: int, scopes: dict[int, range]) -> int | None:
    return min((each for each in scopes if at in scopes[each]), key=lambda it: len(scopes[it]), default=None)


def is_static_field(source: Source, at: int) -> bool:
    around = enclosing_types(source, at)
    is_constant = _is_enum_constant(source, at) or bool(
        around and source.tokens[around[0] - 1] == "interface"
    )
    is_component = source.tokens[source.code.parent[at]] == "("
    return is_constant or (
        not is_component and "static" in source.tokens[source.code.statement_start(at) : at]
    )


@dataclass(frozen=True)
class Owner:
    """The type that declares a member."""

    key: str
    type: TypeName
    is_private: bool  # the member is

    @property
    def name(self) -> str:
        return self.type.name

    @staticmethod
    def of(source: Source, at: int) -> "Owner":
        around = enclosing_types(source, at)
        is_private = "private" in source.tokens[source.code.statement_start(at) : at]
        is_private &= source.tokens[source.code.parent[at]] != "("  # a record's component has an accessor
        return Owner(
            source.key, TypeName.of(source, around[0]) if around else TypeName((), (), ""), is_private
        )

    def holds(self, source: Source, at: int) -> bool:
        """Whether a position is inside this type, or one that extends or implements it directly."""
        return any(self._is_in_header(source, name) for name in enclosing_types(source, at))

    def is_this(self, source: Source, at: int) -> bool:
        """Whether `this` at a position is of this type, and not of a class inside it."""
        body = next((it for it in source.blocks.around(at) if source.blocks.role(it) == "type"), None)
        keyword = None if body is None else source.blocks.type_keyword(body)
        return keyword is not None and self._is_in_header(source, keyword + 1)

    def is_receiver(self, source: Source, at: int) -> bool:
        """Whether the member that is used at a position belongs to this type, as far as one file tells."""
        tokens, receiver = source.tokens, at - 2
        if tokens[at - 1] not in (".", "::") or tokens[receiver] in ("this", "super"):
            return self.holds(source, at) or self._is_imported(source, tokens[at])
        if is_name(tokens[receiver]):
            declaration = nearest_declaration(receiver, variables_named(source, tokens[receiver]))
            written = source.code.type_before(declaration) if declaration is not None else None
            if written and written[0].name != "var":
                return self.type.is_meant(source, written[0].name)
            if tokens[receiver][0].isupper():
                return self.type.is_meant(source, written_at(source, receiver))
        elif created := source.code.created_before(source.code.opener.get(receiver, 0)):
            return self.type.is_meant(source, created[0].name)
        # The receiver's type is unknown, so the name must be one that other types are unlikely to have.
        pieces = pieces_of(tokens[at])
        return len(pieces) - (pieces[0] in _COMMON_VERBS) > 1 and not self.type.is_hidden(source)

    def _is_in_header(self, source: Source, name: int) -> bool:
        header = source.code.level(name, source.code.next_of(("{",), name))
        named = (at for at in header if source.tokens[at] == self.name)
        return any(self.type.is_meant(source, written_at(source, at)) for at in named)

    def _is_imported(self, source: Source, member: str) -> bool:
        return any((*self.type.path, it) in source.imports for it in (member, "*"))


def _has_type(source: Source, at: int) -> bool:
    written = source.code.type_before(at)
    return written is not None and looks_like_type(written[0])


def _shares_type(source: Source, at: int) -> bool:
    """Whether a name is a later one of a declaration, as `b` is in `int a = 1, b`."""
    code, tokens = source.code, source.tokens
    if tokens[at - 1] != "," or source.blocks.role(code.parent[at]) not in (
        "type",
        "resources",
        *STATEMENT_HOLDERS,
    ):
        return False
    earlier = code.level(code.after_last((";",), at), at)
    return any(
        is_name(tokens[it]) and tokens[it + 1] in ("=", ",", "[") and _has_type(source, it) for it in earlier
    )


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
