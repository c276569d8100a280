"""Says from syntax alone what a name is there for: to declare something, to name a type, and so on."""

from typing import Literal

from foretype_models.languages.java.syntax.blocks import STATEMENT_HOLDERS, Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.naming import is_type_parameter
from foretype_models.text.tokens import is_name

NameRole = Literal[
    "type_declaration",  # or a type variable's
    "method_declaration",  # or a constructor's
    "field_declaration",  # or an enum constant's, or a record component's
    "type",  # or a package before one
    "call",
    "method_reference",
    "element",  # of an annotation
    "case_constant",
    "label_declaration",
    "label",
    "expression",  # a variable or field; before a dot perhaps a type or a package
]
_BEFORE_A_TYPE = ("new", "@", "instanceof", "extends", "implements", "throws")


def name_role(blocks: Blocks, at: int) -> NameRole:
    """The role of a name that is not the declaration of a local variable or parameter."""
    code, opener = blocks.code, blocks.code.parent[at]
    before, after, around = code.tokens[at - 1], code.tokens[at + 1], blocks.role(opener)
    in_header = around == "type" and not blocks.in_initialiser(at)
    if blocks.type_keyword(at) == at - 1 or is_type_parameter(blocks, at):
        return "type_declaration"
    if before == "::":
        return "method_reference"
    if blocks.is_enum_constant(at) or (around == "type" and _is_field(code, at, in_header)):
        return "field_declaration"
    if around == "parameters" and after in (",", ")", "[") and _follows_a_type(code, at):
        return "field_declaration"
    if in_header and before not in (".", "@") and after == "(":
        return "method_declaration"
    if in_header and after == "{" and code.past_modifiers(code.statement_start(at)) == at:  # a compact one
        return "method_declaration"
    is_default = in_header and code.tokens[code.after_last(("default", ";"), at) - 2] == ")"
    if (in_header and not is_default) or around in ("type_arguments", "parameters") or _is_type(blocks, at):
        return "type"
    if after == "(":
        return "call"
    if around == "annotation" and after == "=":
        return "element"
    if before in ("case", ",") and after in (",", ":", "->") and blocks.is_case_label(at):
        return "case_constant"
    starts = around in STATEMENT_HOLDERS and before in ("{", "}", ";", ":", ")", "else")
    if after == ":" and starts and code.tokens[at + 2] in ("for", "while", "do", "{", "switch", "if"):
        return "label_declaration"
    return "label" if before in ("break", "continue") else "expression"


def _follows_a_type(code: Code, at: int) -> bool:
    written = code.type_before(at)
    return written is not None and code.tokens[written[1] - 1] != "@"


def _is_field(code: Code, at: int, in_header: bool) -> bool:
    tokens = code.tokens
    if tokens[at + 1] not in ("=", ",", ";", "["):
        return False
    if tokens[at - 1] != ",":
        return in_header and _follows_a_type(code, at) and tokens[at - 1] != "permits"
    first = code.next_of(("=", ","), code.statement_start(at)) - 1
    while tokens[first] == "]":
        first -= 2
    return is_name(tokens[first]) and _follows_a_type(code, first) and tokens[first - 1] != "permits"


def _is_type(blocks: Blocks, at: int) -> bool:
    """Whether the dotted name around a position in a statement can only be a type."""
    code, tokens, start, end = blocks.code, blocks.code.tokens, at, at + 1
    while tokens[start - 1] == "." and is_name(tokens[start - 2]):
        start -= 2
    while tokens[end] == "." and is_name(tokens[end + 1]):
        end += 2
    before, after = tokens[start - 1], tokens[end]
    if before in _BEFORE_A_TYPE or (is_name(after) and tokens[at] != "when"):
        return True
    if after == "(":  # a record pattern
        opener = code.parent[start]
        return before == "case" or (
            blocks.role(opener) == "call"
            and _is_type(blocks, opener - 1)
            and not code.created_before(opener)
            and before in ("(", ",")
        )
    if after == "|":
        return tokens[code.parent[at] - 1] == "catch"
    return (after == "<" and end in code.closer) or (after, tokens[end + 1]) in (
        ("[", "]"),
        (".", "class"),
        (".", "this"),
        (".", "super"),
        ("::", "new"),
    )
