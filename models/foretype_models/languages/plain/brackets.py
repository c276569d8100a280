"""Finds the brackets, quotes and tags that a plain text leaves open."""

import re
from collections.abc import Sequence

from foretype_models.languages.plain.syntax import QUOTES
from foretype_models.text.tokens import LINE_BREAK

CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
OPENER_OF = {closer: opener for opener, closer in CLOSER_OF.items()}
TAG = re.compile(r"<(?P<end>/?)(?P<name>[\w:.-]++)[^<>]*+(?<!/)>")
_MOST_TOKENS, _MOST_CHARACTERS = 1000, 10_000  # that are searched for an opener


def last_line(tokens: list[str], most: int = 200) -> list[str]:
    """The tokens after the last line break."""
    backwards = tokens[: -most - 1 : -1]
    return (backwards[: backwards.index(LINE_BREAK)] if LINE_BREAK in backwards else backwards)[::-1]


def first_line(tokens: list[str], most: int = 200) -> list[str]:
    tokens = tokens[:most]
    return tokens[: tokens.index(LINE_BREAK)] if LINE_BREAK in tokens else tokens


def open_quote(line: Sequence[str]) -> str:
    """The quote that a line's tokens leave open, if any."""
    quote = ""
    for at, token in enumerate(line):
        before = line[at - 1] if at else ""
        if token == quote and before != "\\":
            quote = ""
        elif not quote and token in QUOTES and not (token == "'" and len(before) > 1):  # as in "don't"
            quote = token
    return quote


def open_bracket(tokens: Sequence[str]) -> int | None:
    """The index of the innermost bracket that is open after these tokens, or characters."""
    depth = 0
    for at in range(len(tokens) - 1, max(len(tokens) - _MOST_TOKENS, 0) - 1, -1):
        if tokens[at] in OPENER_OF:
            depth += 1
        elif tokens[at] in CLOSER_OF and (depth := depth - 1) < 0:
            return at
    return None


def open_tag(text: str) -> re.Match[str] | None:
    """The start tag of the innermost element that is open at the end of a text."""
    stack: list[re.Match[str]] = []
    for tag in TAG.finditer(text, max(len(text) - _MOST_CHARACTERS, 0)):
        if not tag["end"]:
            stack.append(tag)
        else:
            while stack and stack.pop()["name"] != tag["name"]:  # HTML leaves some elements open
                pass
    return stack[-1] if stack else None
