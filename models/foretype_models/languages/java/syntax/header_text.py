"""Simplifies a header before tree-sitter parses it, as deep nesting would cost it gigabytes."""

import re
from typing import NamedTuple

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import NAME_PART
from foretype_models.text.brackets import MAX_NESTING

_BRACKET = re.compile(r"[<(\[{>)\]}]")
_PARENTHESIS = re.compile(rf"(?P<annotation>@\s*+{NAME_PART}++(?:\s*+\.\s*+{NAME_PART}++)*+\s*+)?\(|\)")
_OPERATOR = re.compile(r"[+*/%^|!~:=]|-(?!sealed\b)")


class PlainHeader(NamedTuple):
    text: str
    arguments: dict[str, str]  # of the annotations, by what stands for them in the text
    sound: bool


def without_expressions(source: str) -> PlainHeader:
    """Replaces each annotation's arguments with a number. A valid header has no other expression."""
    parts: list[str] = []
    arguments: dict[str, str] = {}
    depth = start = 0
    for mark in _PARENTHESIS.finditer(source):
        if depth:
            depth += -1 if mark[0] == ")" else 1
            if not depth:
                parts.append(f"({len(arguments)})")
                arguments[parts[-1]], start = source[start : mark.end()], mark.end()
        elif mark["annotation"]:
            parts.append(source[start : mark.end() - 1])
            depth, start = 1, mark.end() - 1
    parts.append(" " + source[start + 1 :] if depth else source[start:])
    text, operators = _OPERATOR.subn(" ", "".join(parts))
    return PlainHeader(text, arguments, not depth and not operators)


def refuse_deep_nesting(source: str) -> None:
    if len(source) <= MAX_NESTING:
        return
    depth = 0
    for bracket in _BRACKET.findall(source):
        depth = depth + 1 if bracket in "<([{" else max(0, depth - 1)
        if depth > MAX_NESTING:
            raise TooDeepError
