"""Recognises new names with no type before them, such as an enum's constant or a type parameter."""

from foretype_models.languages.java.syntax.blocks import STATEMENT_HOLDERS, Blocks
from foretype_models.languages.java.syntax.code import GENERIC_TYPE_KEYWORDS, MODIFIERS
from foretype_models.languages.java.syntax.variables import type_declared_at
from foretype_models.text.brackets import ROOT
from foretype_models.text.tokens import is_name


def is_naming(blocks: Blocks, among_constants: bool) -> bool:
    """Whether the next word is such a name. `among_constants`: the tokens start among enum constants."""
    code = blocks.code
    return (
        code.tokens[code.end - 1] in (*GENERIC_TYPE_KEYWORDS, "enum")
        or _is_enum_constant(blocks, among_constants)
        or is_type_parameter(blocks, code.end)
        or _is_further_variable(blocks)
    )


def is_lambda_parameter(name: str, below: list[str]) -> bool:
    """Whether the tokens after a name make it a lambda's parameter. A capital may start its type."""
    at = 0
    while below[at : at + 1] == [","] and at + 1 < len(below) and is_name(below[at + 1]):
        at += 2
    return below[:1] == ["->"] or (below[at : at + 2] == [")", "->"] and not name[0].isupper())


def _is_enum_constant(blocks: Blocks, among_constants: bool) -> bool:
    code = blocks.code
    body = code.parent[code.end]
    if blocks.role(body) != "type" or code.tokens[code.end - 1] in MODIFIERS:
        return False
    if body != ROOT:
        among_constants = bool(blocks.enum_name(body))
    return (
        among_constants
        and code.after_last((";",), code.end) == body + 1
        and code.past_modifiers(code.after_last((",",), code.end)) == code.end
    )


def is_type_parameter(blocks: Blocks, at: int) -> bool:
    """Whether the word at a position declares a type variable."""
    code = blocks.code
    opener = code.parent[at]
    if code.tokens[opener] != "<" or code.tokens[at - 1] not in ("<", ","):
        return False
    return code.tokens[opener - 2] in GENERIC_TYPE_KEYWORDS or (
        blocks.role(code.parent[opener]) == "type"
        and code.past_modifiers(code.statement_start(opener)) == opener
    )


def _is_further_variable(blocks: Blocks) -> bool:
    """The `b` of `int a = 1, b`."""
    code, tokens = blocks.code, blocks.code.tokens
    role = blocks.role(code.parent[code.end])
    if tokens[code.end - 1] != "," or role not in (*STATEMENT_HOLDERS, "type", "resources"):
        return False
    level = code.level(code.statement_start(code.end), code.end)
    if any(tokens[at] == "<" and at not in code.closer for at in level):  # may open type arguments
        return False
    first = next((at - 1 for at in level if tokens[at] in ("=", ",")), code.end - 2)
    return is_name(tokens[first]) and type_declared_at(blocks, first) is not None
