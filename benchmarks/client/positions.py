"""Converts between offsets in a text and LSP positions, and applies a completion item to a line."""

import re
from typing import Any

Position = dict[str, int]

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def width(text: str, encoding: str = "utf-16") -> int:
    """The number of columns that a piece of one line takes."""
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec)) // unit


def position_after(text: str, encoding: str = "utf-16") -> Position:
    breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    return {"line": breaks, "character": width(last_line, encoding)}


def offset_of(text: str, position: Position) -> int:
    """The offset of a UTF-16 position in a text whose lines end in LF."""
    *above, line = text.split("\n")[: position["line"] + 1]
    return sum(map(len, above)) + len(above) + len(_before(line, position["character"]))


def line_after_accepting(line: str, item: dict[str, Any]) -> str:
    """The line up to the cursor once a list's item or a ghost text is accepted at its end."""
    edit = item.get("textEdit") or {}
    span = edit.get("range") or edit.get("insert") or item.get("range")
    text: str = edit.get("newText") or item.get("insertText") or item["label"]
    if span:
        return _before(line, span["start"]["character"]) + text
    return (re.sub(r"[\w$]*$", "", line) if "label" in item else line) + text


def _before(line: str, column: int) -> str:
    return line.encode("utf-16-le")[: 2 * column].decode("utf-16-le")
