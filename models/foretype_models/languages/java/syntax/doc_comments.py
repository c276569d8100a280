"""Reads what is being written in a doc comment: a tag, a parameter's name, or the target of a link."""

import re
from typing import Literal, NamedTuple

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import NAME_PART, TOKEN
from foretype_models.languages.java.syntax.chunks import read_chunk
from foretype_models.languages.java.syntax.headers import Header, read_headers
from foretype_models.languages.java.syntax.limits import MAX_DECLARATION_LENGTH

DocSlot = Literal["block_tag", "inline_tag", "parameter", "type_parameter", "exception", "type", "member"]

_TAG = r"^[ \t]*+(?:/\*\*|///|\*+)?[ \t]*+@"
_LINK = rf"(?:\{{@(?:link|linkplain|value)|{_TAG}see)[ \t]++"
_OWNER = rf"(?P<owner>(?:{NAME_PART}|\.)*)"
_SLOTS: dict[DocSlot, re.Pattern[str]] = {
    "block_tag": re.compile(rf"{_TAG}$"),
    "inline_tag": re.compile(r"\{@$"),
    "parameter": re.compile(rf"{_TAG}param[ \t]+$"),
    "type_parameter": re.compile(rf"{_TAG}param[ \t]+<$"),
    "exception": re.compile(rf"{_TAG}(?:throws|exception)[ \t]+$"),
    "member": re.compile(rf"{_LINK}{_OWNER}#$"),
    "type": re.compile(rf"{_LINK}(?:{_OWNER}\.)?$"),
}
_WORD = re.compile(rf"{NAME_PART}*")
_LONGEST_LINE = 400


class DocCursor(NamedTuple):
    slot: DocSlot
    start: int  # of the word under the cursor
    end: int
    owner: str  # what is written before the `#` or dot of a link
    comment: range
    documented: Header | None  # the declaration below the comment
    parameters: frozenset[str]  # those that the comment describes already


def doc_cursor(text: str, gap: int, offset: int) -> DocCursor | None:
    """None unless a doc comment wants a name here. No token lies between `gap` and the cursor."""
    comment = next((it for it in TOKEN.finditer(text, gap) if it.end() >= offset), None)
    if not comment or comment.start() >= offset or comment[0][:3] not in ("/**", "///"):
        return None
    line = re.split(r"[\r\n]", text[max(comment.start(), offset - _LONGEST_LINE) : offset])[-1]
    typed = _word_length(line[::-1], 0)
    for slot, pattern in _SLOTS.items():
        if found := pattern.search(line[: len(line) - typed]):
            start, end = offset - typed, offset + _word_length(text, offset)
            others = text[gap:start] + "\n" + text[end : comment.end()]
            described = frozenset(re.findall(rf"@param[ \t]+<?({NAME_PART}+)", others))
            owner, whole = found.groupdict().get("owner") or "", range(*comment.span())
            return DocCursor(slot, start, end, owner, whole, _header_at(text, comment.end()), described)
    return None


def _word_length(text: str, start: int) -> int:
    return len(found[0]) if (found := _WORD.match(text, start)) else 0


def _header_at(text: str, start: int) -> Header | None:
    try:
        chunk = read_chunk(text, start, min(len(text), start + MAX_DECLARATION_LENGTH), "")
        return next(iter(read_headers(chunk.event.header)[0]), None)
    except TooDeepError:
        return None
