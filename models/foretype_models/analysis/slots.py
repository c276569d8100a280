"""Finds the places where one wrong token could still compile, and the alternatives at each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from foretype_models.analysis.listing import Listing, Member
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.text.spacing import TYPE_NAME, kind_of
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

SlotKind = Literal["variable", "member", "operator", "constant"]

_OPERATORS = (
    "== !=",
    "< <= > >=",
    "&& ||",
    "+ - * / %",
    "+= -=",
    "++ --",
    "& | ^",
    "|= &=",
    "break continue",
)
_CONSTANTS = ("true false", "0 1")
_FAMILY_OF = {token: family.split() for family in (*_OPERATORS, *_CONSTANTS) for token in family.split()}
_BEFORE_A_SIGN = frozenset(("(", ",", "=", "return", "case", "?", ":", "{", "[", "==", "!=", "<", ">"))
_MOST_FIELDS = 100


@dataclass(frozen=True)
class Slot:
    at: int  # the token's index in the file
    kind: SlotKind
    alternatives: list[str]  # none for a member, whose alternatives only the project knows
    same_type: frozenset[str] = frozenset()  # those of a variable's alternatives that are declared as it is
    local_uses: dict[str, int] = field(default_factory=dict)  # for each local in scope


def slots_of(listing: Listing) -> Iterator[Slot]:
    """Declared names, types and punctuation are left to the compiler."""
    fields = {name: written for member in listing.members for name, written in member.fields.items()}
    for member in listing.members:
        yield from _slots_in(member, fields)


def _slots_in(member: Member, fields: dict[str, TypeRef]) -> Iterator[Slot]:
    code, uses = member.code, member.variable_uses()
    times = {variable.at: -1 for variable in member.variables}  # its declaration is no use
    for variable in uses.values():
        times[variable.at] += 1
    offered = dict(list(fields.items())[:_MOST_FIELDS])
    for at, token in enumerate(member.tokens):
        if token in _FAMILY_OF:
            if _is_free(code, at):
                kind: SlotKind = "constant" if " ".join(_FAMILY_OF[token]) in _CONSTANTS else "operator"
                yield Slot(member.first + at, kind, [other for other in _FAMILY_OF[token] if other != token])
        elif not is_name(token) or at in times or _is_declared(code, at):
            continue
        elif at in uses or (token in fields and member.is_bare(at)):
            near = {variable.name: variable for variable in member.variables if variable.reaches(at)}
            types = offered | {name: variable.written for name, variable in near.items()}
            written = uses[at].written if at in uses else fields[token]
            alternatives = [name for name in types if name != token]
            same = frozenset(name for name in alternatives if written and types[name] == written)
            local_uses = {name: times[variable.at] for name, variable in near.items()}
            yield Slot(member.first + at, "variable", alternatives, same, local_uses)
        elif kind_of(token) != TYPE_NAME and code.tokens[at - 1] not in ("@", "new"):
            yield Slot(member.first + at, "member", [])


def _is_declared(code: Code, at: int) -> bool:
    before = code.tokens[at - 1]
    if before == ">":
        return at - 1 in code.opener and code.tokens[code.opener[at - 1] - 1] != "."
    return (is_name(before) and before != "yield") or before in PRIMITIVES or before == "]"


def _is_free(code: Code, at: int) -> bool:
    """False for the brackets of type arguments, the parts of a shift, and a sign."""
    before, token, after = (code.tokens[at + step] for step in (-1, 0, 1))
    if token in ("<", ">", ">="):
        return at not in code.closer and at not in code.opener and before != ">" and after not in (">", ">=")
    return token not in ("+", "-") or before not in _BEFORE_A_SIGN
