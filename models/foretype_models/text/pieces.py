"""The words inside a name: `parseHTTPHeader` is parse, http, header."""

import re
from functools import lru_cache

PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
UNIT = re.compile(r"[\w$]+|\r\n|\W")
"""A word, a line end or any other character: what a diff does not split."""
SHAPES = ("lower", "camel", "capitalised", "constant", "letter", "capital", "other")


@lru_cache(maxsize=1 << 15)
def pieces_of(name: str) -> tuple[str, ...]:
    return tuple(piece.lower() for piece in PIECE.findall(name)) or (name,)


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def camel_case(pieces: tuple[str, ...]) -> str:
    return pieces[0] + "".join(map(capitalised, pieces[1:]))


def shape_of(name: str) -> int:
    """An index into SHAPES. Java's conventions make the shape say what kind of thing is named."""
    if name[0].islower():
        shape = "letter" if len(name) == 1 else "lower" if name.islower() else "camel"
    elif name[0].isupper():
        shape = "capital" if len(name) == 1 else "constant" if name.isupper() else "capitalised"
    else:
        shape = "other"
    return SHAPES.index(shape)
