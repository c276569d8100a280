"""Finds the member of a type that a declaration in its code stands for."""

from foretype_models.languages.java.syntax.code import UNKNOWN
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.syntax.variables import Variable
from foretype_models.languages.java.types.environment import Environment
from foretype_models.languages.java.types.members import OwnedMember


def is_component(environment: Environment, at: int) -> bool:
    """Whether a position is directly in a record's header."""
    blocks, opener = environment.blocks, environment.code.parent[at]
    return blocks.role(opener) == "parameters" and blocks.type_keyword(opener) is not None


def declared_field(environment: Environment, at: int) -> list[OwnedMember]:
    """The field, enum constant or record component named at a position. Several if the name is repeated."""
    code, owner = environment.code, environment.owner(at)
    if is_component(environment, at):
        owner = environment.body(code.next_of(("{",), code.parent[at])) or owner
    fields = (each for each in owner.members if each.kind in ("field", "enum_constant"))
    return [OwnedMember(each, owner) for each in fields if each.name == code.tokens[at]]


def declared_method(environment: Environment, at: int) -> list[OwnedMember]:
    """The method or constructor named at a position. Several if its signature is repeated."""
    code, owner = environment.code, environment.owner(at)
    methods = (each for each in (*owner.members, *owner.constructors) if each.kind == "method")
    named = [each for each in methods if each.name == code.tokens[at]]
    if code.tokens[at + 1] == "{":  # a compact constructor's parameters are the record's fields
        fields = [each.name for each in owner.members if each.kind == "field" and not each.static]
        named = [each for each in named if [it.name for it in each.parameters] == fields]
    elif len(named) > 1:
        written = [each for each in environment.variables if code.parent[each.at] == at + 1]
        named = [each for each in named if _has_parameters(each, written)]
    return [OwnedMember(each, owner) for each in named]


def _has_parameters(method: Symbol, variables: list[Variable]) -> bool:
    written = (each.written or UNKNOWN for each in variables)
    declared = [(each.type.name, each.type.dimensions) for each in method.parameters]
    return declared == [(each.name, each.dimensions) for each in written]
