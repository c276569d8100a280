"""Checks that an annotation can stand where it is written, and that its values are constants."""

from itertools import pairwise, takewhile

from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.syntax.blocks import STATEMENT_HOLDERS
from foretype_models.languages.java.syntax.code import Code, simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, Symbol, TypeDeclaration
from foretype_models.languages.java.syntax.member_uses import declared_type, padded
from foretype_models.text.brackets import positions_of
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

_OF_TYPES = {"TYPE", "TYPE_USE"}
_LONGEST_HEADER = 200  # tokens


def is_constant(meaning: Meaning, place: CursorPlace) -> bool:
    """Whether a name can be, or lead to, an annotation's value or a `case` label."""
    if not meaning.symbols:
        return True
    if (element := _element_type(place)) and element.kind in ("enum", "annotation"):
        return element.kind == "enum" and _leads_to_constant(meaning, element, place)
    if element and element.qualified_name == "java.lang.Class":  # only `X.class` is one
        return any(each.kind in (*TYPE_KINDS, "package") for each in meaning.symbols)
    return any(_is_constant(each, place) for each in meaning.symbols)


def is_constant_keyword(word: str, place: CursorPlace) -> bool:
    element = _element_type(place)
    return word in ("true", "false", *PRIMITIVES) and not (element and element.kind in ("enum", "annotation"))


def _element_type(place: CursorPlace) -> TypeDeclaration | None:
    return place.resolver.find(place.wanted[0].name) if place.wanted else None


def _leads_to_constant(meaning: Meaning, enum: TypeDeclaration, place: CursorPlace) -> bool:
    """Whether a name is one of an enum's constants, the enum, or a type or package that holds it."""
    if meaning.declared:
        name, resolver = meaning.declared.qualified_name, place.resolver
        return any(it.qualified_name in resolver.hierarchy(name).types for it in resolver.nesting(enum))
    constants = (it for it in enum.members if it.kind == "enum_constant")
    return (
        meaning.symbols[0].kind == "package"
        or any(it in meaning.symbols for it in constants)
        or not enum.complete
    )


def _is_constant(symbol: Symbol, place: CursorPlace) -> bool:
    if symbol.kind == "method":
        return not symbol.type  # without one it is a guess, from an import
    if symbol.kind in ("parameter", "type_parameter"):
        return False
    if symbol.kind not in ("field", "local") or not symbol.type:
        return True
    is_final, code = symbol.final, place.code
    if symbol.kind == "local" and (variable := place.environment.variable(symbol.name, code.end)):
        is_final = "final" in code.tokens[code.statement_start(variable.at) : variable.at]
    name = simple_name(symbol.type.name)
    is_plain = not symbol.type.dimensions and (name in PRIMITIVES or name in ("String", "var"))
    return is_final and is_plain and not _is_computed(symbol, place)


def _is_computed(symbol: Symbol, place: CursorPlace) -> bool:
    """Whether a field of the open file has no initialiser, or one that calls something."""
    if not any(it is symbol for declared in place.resolver.outline.types for it in declared.members):
        return False
    tokens, verdicts = padded(place.above, place.below), []
    for at in positions_of(symbol.name, tokens):
        if tokens[at + 1] in ("=", ";") and declared_type(tokens, at) is not None:
            value = list(takewhile(lambda it: it != ";", tokens[at + 1 : at + _LONGEST_HEADER]))
            verdicts.append(not value or any(is_name(one) and two == "(" for one, two in pairwise(value)))
    return bool(verdicts) and all(verdicts)


def may_annotate(annotation: TypeDeclaration, place: CursorPlace) -> bool:
    """Whether an annotation's `@Target` admits it at the cursor."""
    targets = _targets_at(place) if annotation.targets else None
    return targets is None or not targets.isdisjoint(annotation.targets)


def _targets_at(place: CursorPlace) -> set[str] | None:
    """The kinds of element that an annotation here may belong to. None if any."""
    code, blocks = place.code, place.inference.blocks
    opener = code.parent[code.end]
    role, named = blocks.role(opener), code.type_before(opener)
    if role == "parameters":
        is_record = named and code.tokens[named[1] - 1] == "record"
        return {"PARAMETER", "TYPE_USE", *(("RECORD_COMPONENT", "FIELD", "METHOD") if is_record else ())}
    if role == "type_arguments":
        return {"TYPE_USE", "TYPE_PARAMETER"}
    if role == "resources":
        return {"TYPE_USE", "PARAMETER" if code.tokens[opener - 1] == "catch" else "LOCAL_VARIABLE"}
    if role in STATEMENT_HOLDERS and place.knows_inherited:  # among unbalanced braces it may be a member
        return _OF_TYPES | {"LOCAL_VARIABLE"}
    if role != "type" or place.semantics.place == "code":
        return None
    return _targets_of(Code(place.below[:_LONGEST_HEADER])) if place.adjoins_code else None


def _targets_of(header: Code) -> set[str] | None:
    """The same, for the declaration that some code starts with."""
    tokens, first = header.tokens, header.past_modifiers(0)
    end = header.next_of(("(", "=", ";", ",", "{"), first)
    words = {tokens[at] for at in header.level(first, end)}
    if tokens[first : first + 2] == ["@", "interface"]:
        return _OF_TYPES | {"ANNOTATION_TYPE"}
    if words & {"class", "interface", "enum"} or (tokens[first] == "record" and end > first + 1):
        return _OF_TYPES
    result = header.type_before(end - 1)
    if not result or result[1] < first or words & {"package", "import", "module", "return", "new"}:
        return None  # a constructor or an enum's constant, or no declaration at all
    if tokens[end] == "(":
        return {"METHOD"} if result[0].name == "void" else {"METHOD", "TYPE_USE"}
    return {"FIELD", "TYPE_USE"} if tokens[end] in ("=", ";", ",") else None
