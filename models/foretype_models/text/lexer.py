"""Java text to model tokens. Comments vanish and literals become placeholders, so no model sees them."""

import re
import sys
from collections.abc import Iterator

START, STRING, CHARACTER, NUMBER, STRAY = "<start>", "<string>", "<char>", "<number>", "<stray>"
PLACEHOLDERS = (START, STRING, CHARACTER, NUMBER, STRAY)
KEYWORDS = tuple(
    """abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface long
    native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try void volatile while""".split()  # noqa: SIM905
)
# `>` is always emitted singly, because `>>` closes two generics far more often than it shifts.
OPERATORS = tuple(
    """<<= ... -> :: ++ -- && || << += -= *= /= %= &= |= ^= != == <= >=
    ( ) { } [ ] ; , . @ = > < ! ~ ? : + - * / & | ^ %""".split()  # noqa: SIM905
)
FIXED_TOKENS = (*PLACEHOLDERS, *KEYWORDS, *OPERATORS, "0", "1")
"""Every token that is not a name. Checkpoints number them in this order."""
FIXED_INDEX = {token: index for index, token in enumerate(FIXED_TOKENS)}
NAME_CLASS = len(FIXED_TOKENS)
"""A token's class is its index among the fixed tokens, or this one for any name."""

_FIXED = frozenset(FIXED_TOKENS)
_KEYWORDS = frozenset(KEYWORDS)
# Wider than \w, which lacks the combining marks and currency signs that Java allows in a name.
NAME_PART = r"[^\x00-#%-/:-@\[-^`{-\x7f\s\ufeff]"
# A literal or comment that is never closed runs as far as javac would read it.
QUOTED = re.compile(
    r"(?P<comment>(?://|\A#!)[^\r\n]*|/\*.*?(?:(?P<comment_end>\*/)|\Z))"
    r'|(?P<block>"""(?:[^"\\]++|\\.?|"(?!""))*+(?P<block_end>""")?)'
    r'|(?P<string>"(?:[^"\\\r\n]++|\\[^\r\n]?)*+(?P<string_end>")?)'
    r"|(?P<char>'(?:[^'\\\r\n]++|\\[^\r\n]?)*+(?P<char_end>')?)",
    re.DOTALL,
)
TOKEN = re.compile(
    rf"(?P<word>(?:[^\W\d]|[$£¥€\ufffd]){NAME_PART}*)|{QUOTED.pattern}"
    r"|(?P<number>\.?\d(?:[eEpP][+-]\d|[\w.])*+)"
    rf"|(?P<operator>{'|'.join(map(re.escape, OPERATORS))})"
    r"|(?P<stray>[^\s\ufeff])",
    re.DOTALL,
)
_LINE_BREAK = re.compile(r"[\r\n]")
_PLACEHOLDER_OF = {"block": STRING, "string": STRING, "char": CHARACTER, "number": NUMBER, "stray": STRAY}


def scan(text: str, start: int = 0) -> Iterator[tuple[str, int, int]]:
    """Each token from `start` on, with its start and end offsets."""
    for match in TOKEN.finditer(text, start):
        kind = match.lastgroup or ""
        if kind == "comment":
            continue
        token = match[0]
        if kind in _PLACEHOLDER_OF and token not in ("0", "1"):
            token = _PLACEHOLDER_OF[kind]
        yield sys.intern(token), match.start(), match.end()


def lex(text: str) -> list[str]:
    return [token for token, _, _ in scan(text)]


def end_of_line(text: str, offset: int) -> int:
    found = _LINE_BREAK.search(text, offset)
    return found.start() if found else len(text)


def newline_of(text: str) -> str:
    """The line ending that a text uses first."""
    at = end_of_line(text, 0)
    return "\r\n" if text.startswith("\r\n", at) else text[at : at + 1] or "\n"


def is_name(token: str) -> bool:
    return token not in _FIXED


def is_word(token: str) -> bool:
    """Whether a token is a name or a keyword: something that a list can offer."""
    return token not in _FIXED or token in _KEYWORDS
