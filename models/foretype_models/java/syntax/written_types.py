"""Recognises the type that is written before a declared name, from the tokens before that name alone."""

from typing import NamedTuple

from foretype_models.java.syntax.brackets import depths
from foretype_models.java.syntax.code import LONGEST_TYPE, NOT_IN_TYPES, PRIMITIVES, is_type_name
from foretype_models.text.lexer import START, is_name

ARRAY = "["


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
