"""Splits Java text into tokens, independently of the lexer that is being measured."""

import re
from collections.abc import Iterator

WORD = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
TOKEN = re.compile(
    r'(?P<comment>//[^\n]*|/\*.*?\*/)|""".*?"""|"(?:\\.|[^"\\\n])*"'
    rf"|'(?:\\.[^'\n]*|[^'\\\n])'|\.?\d[\w.]*|(?P<word>{WORD.pattern})"
    r"|\.\.\.|->|::|\+\+|--|&&|\|\||<<=?|[-+*/%&|^!=<>]=|\S",
    re.DOTALL,
)
# For other languages: a word or one character, also in comments. The groups are those of `TOKEN`.
PLAIN_TOKEN = re.compile(r"(?P<word>\w+)|\S(?P<comment>)")
KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class const continue default do
    double else enum extends false final finally float for goto if implements import
    instanceof int interface long native new null package private protected public return
    short static strictfp super switch synchronized this throw throws transient true try
    void volatile while""".split()  # noqa: SIM905
)

Token = re.Match[str]


def scan(text: str) -> Iterator[Token]:
    """Every token but the comments."""
    return (token for token in TOKEN.finditer(text) if not token["comment"])


def lex(text: str) -> list[str]:
    return [token[0] for token in scan(text)]


def is_name(token: str) -> bool:
    return token not in KEYWORDS and WORD.fullmatch(token) is not None
