"""Classifies the cursor's place by the kind of name that the grammar allows there."""

from typing import Literal

from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

Slot = Literal[
    "any",  # nothing is known, or a label or a new name may stand here
    "expression",
    "element",  # in an annotation's brackets: an element's name, or the value of `value`
    "constant",  # an enum's, after `case`
    "type",
    "annotation",
    "new",
    "inner",  # after `outer.new`
    "class",  # after a class's `extends`
    "interface",
    "exception",
]
TYPE_SLOTS = ("type", "annotation", "new", "class", "interface", "exception")
_CLAUSES: dict[str, Slot] = {
    "throws": "exception",
    "implements": "interface",
    "extends": "type",
    "permits": "type",
}
_MEMBER_MODIFIERS = frozenset(("public", "protected", "private", "static"))
_WITH_CONSTANT_LABELS = ("String", "Integer", "Character", "Byte", "Short", "Long", "Boolean")


def slot_at(inference: TypeInference, semantics: SemanticContext) -> Slot:
    """The slot of the name at the cursor, or of the dotted name that it continues."""
    code, blocks = inference.code, inference.blocks
    at = code.end
    if semantics.after_dot:
        dotted = code.type_before(at - 1) if code.tokens[at - 1] == "." else None
        if not dotted:
            return "expression"
        at = dotted[1]
    before, opener = code.tokens[at - 1], code.parent[at]
    role = blocks.role(opener)
    if before == "@":
        return "annotation"
    if before == "new":
        return "inner" if code.tokens[at - 2] == "." else "new"
    if role == "resources" and code.tokens[opener - 1] == "catch":
        return "exception"
    if role == "type_arguments":
        is_comparison = inference.environment.variable(code.tokens[opener - 1], at)
        return "expression" if is_comparison else "type"
    if before in ("instanceof", "final"):
        return "type"
    if before in (*_CLAUSES, ",") and (clause := _clause(inference, at)):
        return clause
    if semantics.labelling and before in ("case", ","):
        return "expression" if semantics.after_dot else _case_slot(inference, opener)
    if role == "annotation" and before in ("(", ",") and not semantics.after_dot:
        return "element"
    if before == "default" and role == "type" and code.tokens[at - 2] == ")":  # an annotation element's value
        return "expression"
    if semantics.place != "code":
        return "type" if semantics.place != "top" and _starts_declaration(inference, at) else "any"
    is_after_type = before in PRIMITIVES or (is_name(before) and before not in ("yield", "when"))
    is_after_type |= at - 1 in code.opener and (before == ">" or code.tokens[at - 2] == "[")
    return "any" if is_after_type or before in ("break", "continue") else "expression"


def header_keyword(inference: TypeInference, at: int) -> int | None:
    """Where `class` or the like is, if a position is in the header of a type, a sealed one included."""
    code = inference.code
    first = code.past_modifiers(code.statement_start(at))
    first += 2 * (code.tokens[first : first + 3] == ["non", "-", "sealed"])
    if code.tokens[first] != "sealed":
        return inference.blocks.type_keyword(at)
    first = code.past_modifiers(first + 1)
    return first if code.tokens[first] in ("class", "interface") and first < at else None


def _clause(inference: TypeInference, at: int) -> Slot | None:
    """The slot of the `throws`, `implements`, `extends` or `permits` list that a position is in."""
    code = inference.code
    word = code.tokens[code.after_last((*_CLAUSES, ";", "}", "="), at) - 1]
    keyword = header_keyword(inference, at) if word in ("extends", "permits") else None
    if word == "extends" and keyword is not None:
        return "interface" if code.tokens[keyword] == "interface" else "class"
    return None if word == "permits" and keyword is None else _CLAUSES.get(word)


def _case_slot(inference: TypeInference, brace: int) -> Slot:
    value = inference.switched_on(brace)
    if value and (
        value.type.name in PRIMITIVES or value.type.name[len("java.lang.") :] in _WITH_CONSTANT_LABELS
    ):
        return "expression"
    declared = inference.resolver.find(value.type.name) if value and value.exact else None
    if not declared or not declared.complete:
        return "any"
    return "constant" if declared.kind == "enum" else "type"


def _starts_declaration(inference: TypeInference, at: int) -> bool:
    """Whether a member or a parameter has only modifiers and type parameters before a position."""
    code = inference.code
    owner = inference.environment.owner(at)
    is_whole = owner is not inference.resolver.file and (owner.complete or inference.resolver.is_local(owner))
    if not is_whole and _MEMBER_MODIFIERS.isdisjoint(code.tokens[code.statement_start(at) : at]):
        return False  # among unbalanced braces, what looks like a member may be a statement
    first = code.past_modifiers(code.after_last((";", "}", ","), at))
    if code.tokens[first] == "<" and first in code.closer:
        first = code.past_modifiers(code.closer[first] + 1)
    return first == at
