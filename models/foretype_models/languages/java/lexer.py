"""Java text to model tokens. Comments vanish and literals become placeholders, so no model sees them."""

import re
import sys
from collections.abc import Iterator

from foretype_models.text.tokens import CHARACTER, NUMBER, OPERATORS, STRAY, STRING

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
_PLACEHOLDER_OF = {"block": STRING, "string": STRING, "char": CHARACTER, "number": NUMBER, "stray": STRAY}
_EMPTY = {"comment": "", "block": '""', "string": '""', "char": "' '", "number": "0"}
_LINE_BREAK = re.compile(r"[\r\n]")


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


def is_open(text: str, start: int, offset: int) -> bool:
    """Whether a comment or a quoted literal that begins at or after `start` is still open at `offset`."""
    for match in TOKEN.finditer(text, start):
        if match.start() >= offset:
            break
        if match.end() >= offset:
            is_quoted = match.lastgroup in ("comment", "block", "string", "char")
            return is_quoted and (match.end() > offset or not match[f"{match.lastgroup}_end"])
    return False


def redacted(text: str) -> str:
    """The text without its comments, and with its literals emptied. Its line breaks stay."""
    return TOKEN.sub(_emptied, text)


def _emptied(match: re.Match[str]) -> str:
    empty = _EMPTY.get(match.lastgroup or "")
    if empty is None or match[0] == "1":
        return match[0]
    return empty + "".join(_LINE_BREAK.findall(match[0]))
