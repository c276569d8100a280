"""Finds the literal that is being typed at the cursor."""

from typing import NamedTuple

from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING

TEXT_BLOCK = '"""'


class OpenLiteral(NamedTuple):
    start: int
    end: int  # the cursor, or just past a closing quote that the editor has put there
    typed: str  # with its opening quote


def open_literal(buffer: TokenBuffer, offset: int) -> OpenLiteral | None:
    """None unless the cursor is at the end of a number, or of what is written of a one-line literal."""
    index = int(buffer.starts.searchsorted(offset)) - 1
    if index < 0 or buffer.ends[index] < offset:
        return None
    token, start, end = buffer.tokens[index], int(buffer.starts[index]), int(buffer.ends[index])
    typed = buffer.text[start:offset]
    if token in (NUMBER, "0", "1"):
        return OpenLiteral(start, offset, typed) if end == offset else None
    if token not in (STRING, CHARACTER) or buffer.text.startswith(TEXT_BLOCK, start):
        return None
    if buffer.language.is_open(buffer.text, start, end):  # the rest of the line is code, taken for its inside
        return OpenLiteral(start, offset, typed)
    return OpenLiteral(start, end, typed) if end == offset + 1 else None
