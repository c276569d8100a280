"""Where lines end, whichever line ending a text uses."""

import re

_LINE_BREAK = re.compile(r"[\r\n]")


def end_of_line(text: str, offset: int) -> int:
    found = _LINE_BREAK.search(text, offset)
    return found.start() if found else len(text)


def rest_of_line(text: str, offset: int) -> str:
    return text[offset : end_of_line(text, offset)]


def newline_of(text: str) -> str:
    """The line ending that a text uses first."""
    at = end_of_line(text, 0)
    return "\r\n" if text.startswith("\r\n", at) else text[at : at + 1] or "\n"
