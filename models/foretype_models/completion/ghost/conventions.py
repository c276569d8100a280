"""The bodies that a Java header all but dictates, since they only repeat its names.

A constructor stores its parameters in the fields of the same names. An accessor returns or sets its field,
if the one above it does no more than that.
"""

from collections.abc import Callable
from itertools import pairwise

_REACH = 300  # tokens
# How often the code of 17 packaged projects goes on so. Assignments count in any order.
_ACCESSOR, _FIRST_ASSIGNMENT, _LATER_ASSIGNMENT = 0.93, 0.9, 0.96
_LAST_GETTER = 0.87
_ASSIGNMENT_TOKENS = 6


def conventional_token(
    above: list[str], below: list[str], is_field: Callable[[str], bool]
) -> tuple[str, float] | None:
    """The next token of such a body and its probability, if the body so far follows the convention."""
    recent = above[-_REACH:]
    brace = _last(recent, "{")
    bracket = _last(recent[:brace], "(")
    if bracket < 1 or brace < 0 or recent[brace - 1] != ")":
        return None
    name, parameters, body = recent[bracket - 1], recent[bracket + 1 : brace], recent[brace + 1 :]
    if name[0].isupper() and body:
        fields = [it for it, after in pairwise(parameters) if after in (",", ")") and is_field(it)]
        written = [it for it in body[2::_ASSIGNMENT_TOKENS] if it in fields]
        rest = below[: below.index("}")] if "}" in below else below
        missing = [it for it in fields if it not in written and it not in rest]
        expected = [token for it in (*written, *missing) for token in ("this", ".", it, "=", it, ";")]
        whole = _FIRST_ASSIGNMENT if len(body) < _ASSIGNMENT_TOKENS else _LATER_ASSIGNMENT
        probability = whole ** (1 / _ASSIGNMENT_TOKENS)
    else:
        expected = _accessor_body(recent, bracket) if is_field(_field_of(name)) else []
        probability = _ACCESSOR ** (1 / max(len(expected), 1))
    is_followed = len(body) < len(expected) and expected[: len(body)] == body
    return (expected[len(body)], probability) if is_followed else None


def conventional_getter(above: list[str], lacking: list[str]) -> tuple[str, float] | None:
    """The name of a getter declared just after a plain accessor, if only one of its type is `lacking`."""
    recent = above[-30:]
    ending = recent[: max(_last(recent, "}"), 0)][-3:]
    is_after_accessor = ending[:1] in (["return"], ["."], ["="]) and ending[2:] == [";"]
    return (lacking[0], _LAST_GETTER) if is_after_accessor and len(lacking) == 1 else None


def _accessor_body(tokens: list[str], bracket: int) -> list[str]:
    """For the accessor whose parameters open at `bracket`: the plain body that the last of its kind has."""
    is_setter = tokens[bracket - 1].startswith("set")
    for at in range(bracket - 1, 0, -1):
        name = tokens[at - 1]
        if tokens[at] == "(" and _field_of(name) and name.startswith("set") == is_setter:
            start = tokens.index("{", at) + 1
            if (
                tokens[start - 2] == ")" and ";" not in tokens[at:start] and tokens[at - 2] != "."
            ):  # a declaration, and not a call
                bodies = zip(_plain_bodies(tokens, at), _plain_bodies(tokens, bracket), strict=True)
                return next((new for old, new in bodies if tokens[start : start + len(old)] == old), [])
    return []


def _plain_bodies(tokens: list[str], bracket: int) -> list[list[str]]:
    name = tokens[bracket - 1]
    field = _field_of(name)
    if name.startswith("set"):
        return [["this", ".", field, "=", tokens[tokens.index(")", bracket) - 1], ";", "}"]]
    return [["return", field, ";", "}"], ["return", "this", ".", field, ";", "}"]]


def _field_of(accessor: str) -> str:
    """`title` for `getTitle`. Empty for a name that is no accessor's."""
    rest = accessor[2:] if accessor.startswith("is") else accessor[3:] * accessor.startswith(("get", "set"))
    return rest[0].lower() + rest[1:] if rest[:1].isupper() else ""


def _last(tokens: list[str], token: str) -> int:
    return len(tokens) - 1 - tokens[::-1].index(token) if token in tokens else -1
