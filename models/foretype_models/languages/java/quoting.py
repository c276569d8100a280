"""Removes the text after a missing quote, where what reads as code may be the inside of a string."""

import re

from foretype_models.languages.java.lexer import QUOTED
from foretype_models.text.lines import end_of_line

_BLOCK_OPENING = re.compile(r'"""[ \t\f]*(?:[\r\n]|\Z)')
# In Shift-JIS, GBK and Big5 a letter's second byte can be that of a backslash, which then escapes nothing.
_DOUBTFUL_ESCAPE = re.compile(r"\ufffd\\++[\"']")


def without_doubtful_quoting(text: str) -> str:
    """Cuts a doubtful line from its first literal on. A doubtful block cuts all from the first block on."""
    kept: list[str] = []
    position = resume = first_on_line = line_end = 0
    first_block = len(text)
    while match := QUOTED.search(text, position):
        kind, position = match.lastgroup, match.end()
        is_sound = kind == "comment" or (match[f"{kind}_end"] and not _DOUBTFUL_ESCAPE.search(match[0]))
        if kind == "block":
            first_block = min(first_block, match.start())
            if not is_sound or not _BLOCK_OPENING.match(text, match.start()):
                return without_doubtful_quoting(text[:first_block])
        elif kind != "comment":
            if match.start() >= line_end:
                first_on_line = match.start()
                line_end = end_of_line(text, first_on_line)
            if not is_sound:
                kept += [text[resume:first_on_line], '"";']
                position = resume = line_end
    return "".join([*kept, text[resume:]])
