"""Splits a script, in Groovy or Kotlin, into statements and their arguments."""

import re
from collections.abc import Iterator
from itertools import tee
from typing import NamedTuple

from foretype_models.text.brackets import depths

STRING = r""""(?:\\.|\$\{[^{}\n]*+\}|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+\'"""

_TOKEN = re.compile(
    rf'''""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|{STRING}|["'][^\n]*+|//[^\n]*+|/\*.*?(?:\*/|\Z)|\s++|[\w.$]++|\?:|.''',
    re.DOTALL,
)
_CALL = re.compile(r"""([\w.*]++|"\w++")(?:<[\w.]++>)?\s*+(.*)""", re.DOTALL)
_NAMED = re.compile(r"""(["']?)([\w.-]++)\1\s*+(?::|=|to\b)\s*+(.+)""", re.DOTALL)
_MAX_DEPTH = 32
_MAX_STATEMENT_LENGTH = 100_000


class Statement(NamedTuple):
    text: str  # without comments, and without the block that follows it
    outer: tuple[str, ...]  # the statements whose blocks it is in, the outermost first
    body: list["Statement"]  # all the statements in its block, however deep


def statements(script: str) -> list[Statement]:
    """Every statement, each before those in its block."""
    found: list[Statement] = []
    open_blocks: list[Statement] = []
    for text, end in _pieces(script):
        if (text or end == "{") and len(text) <= _MAX_STATEMENT_LENGTH:
            found.append(Statement(text, tuple(it.text for it in open_blocks), []))
            for block in open_blocks:
                block.body.append(found[-1])
        if end == "{" and found:
            open_blocks.append(found[-1])
        elif end == "}" and open_blocks:
            open_blocks.pop()
        if len(open_blocks) > _MAX_DEPTH:
            break
    return found


def call(text: str) -> tuple[str, list[str]]:
    """The name and the arguments of `f(a, b)` or `f a, b`. What follows the brackets is dropped."""
    found = _CALL.fullmatch(text)
    if not found:
        return "", []
    return found[1].strip('"'), split(inside(found[2]) if found[2].startswith("(") else found[2], ",")


def named(arguments: list[str]) -> dict[str, str]:
    """The arguments that are written as `name: value`, `name = value` or `"name" to value`."""
    return {found[2]: found[3] for found in map(_NAMED.fullmatch, arguments) if found}


def inside(text: str) -> str:
    """What lies between the bracket at the start and its partner."""
    end = next((token.start() for token, depth in _depths(text) if depth == 0), len(text))
    return text[1:end]


def split(text: str, separator: str) -> list[str]:
    """Splits at a token, where that is outside brackets and strings."""
    cuts = [token.span() for token, depth in _depths(text) if depth == 0 and token[0] == separator]
    starts, ends = [0, *(it[1] for it in cuts)], [*(it[0] for it in cuts), len(text)]
    return [part for start, end in zip(starts, ends, strict=True) if (part := text[start:end].strip())]


def _depths(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, and how many brackets are open after it."""
    tokens, copies = tee(_TOKEN.finditer(text))
    counted = depths(it[0] for it in copies)
    return zip(tokens, (depth for _, depth in counted), strict=True)


def _pieces(script: str) -> Iterator[tuple[str, str]]:
    """The text of each statement, and the token that ends it. A block's end also ends an unclosed call."""
    pending: list[str] = []
    brackets = braces = 0
    last = ""
    for match in _TOKEN.finditer(script):
        token = match[0]
        if token.startswith(("//", "/*")):
            continue
        if token.isspace():
            goes_on = last in (",", "=", "+", ":", "?:") or script.startswith((".", "{", "?"), match.end())
            token = ";" if "\n" in token and not brackets and not goes_on else " "
        else:
            last = token
        if (token in (";", "{") and not brackets) or (token == "}" and not braces):
            yield "".join(pending).strip(), token
            pending, brackets, braces = [], 0, 0
        else:
            pending.append(token)
            brackets = max(0, brackets + (token in ("(", "[")) - (token in (")", "]")))
            braces += (token == "{") - (token == "}")
    yield "".join(pending).strip(), ";"
