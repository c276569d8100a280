"""Recognises the type that is written before a declared name, from the tokens before that name alone."""

from typing import NamedTuple

from foretype_models.text.brackets import depths
from foretype_models.text.tokens import FIXED_TOKENS, START, is_name

ARRAY = "["
PRIMITIVES = frozenset(("boolean", "byte", "char", "short", "int", "long", "float", "double", "void"))
NOT_IN_TYPES = frozenset(FIXED_TOKENS) - PRIMITIVES - {*"<>,.?[]&@", "extends", "super"}
_NEVER_ENDS_A_TYPE = frozenset(FIXED_TOKENS) - PRIMITIVES - {">", "]", "..."}
LONGEST_TYPE = 200


class WrittenType(NamedTuple):
    name: str  # the simple one
    argument: str  # the last name among its type arguments, ARRAY, or START
    start: int  # of the type, with its qualifiers


def type_ending_at(tokens: list[str], end: int) -> WrittenType | None:
    """The type that ends before a position, if it is spelled like one and is no annotation."""
    at, argument = end - 1, START
    while at > 1 and (tokens[at] == "..." or (tokens[at] == "]" and tokens[at - 1] == "[")):
        at, argument = at - (1 if tokens[at] == "..." else 2), ARRAY
    if at > 0 and tokens[at] == ">":
        opener = _type_arguments_before(tokens, at)
        if opener is None:
            return None
        names = [each for each in tokens[opener:at] if is_name(each)]
        if tokens[opener - 1].isupper() and names and not is_type_name(names[-1]):  # `f(MAX < a, b > c)`
            return None
        at, argument = opener - 1, names[-1] if names and argument == START else argument
    if at < 0 or not is_type_name(tokens[at]):
        return None
    start = at
    while start > 1 and tokens[start - 1] == "." and is_name(tokens[start - 2]):
        start -= 2
    is_annotation = start > 0 and tokens[start - 1] == "@" and tokens[at] not in PRIMITIVES
    return None if is_annotation else WrittenType(tokens[at], argument, start)


def _type_arguments_before(tokens: list[str], closer: int) -> int | None:
    backwards = (tokens[at] for at in range(closer, max(closer - LONGEST_TYPE, 0), -1))
    for back, (token, depth) in enumerate(depths(backwards, "><")):
        if not depth or token in NOT_IN_TYPES:
            return None if depth else closer - back
    return None


def ends_a_type(token: str) -> bool:
    return token not in _NEVER_ENDS_A_TYPE


def is_type_name(simple: str) -> bool:
    """Whether a word is spelled like a type. Only that tells `a b` from two unfinished statements."""
    return (
        simple in PRIMITIVES or simple == "var" or simple.lstrip("_$")[:1].isupper() or not simple.isascii()
    )
