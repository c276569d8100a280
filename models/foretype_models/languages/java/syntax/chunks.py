"""Cuts a file into declarations and skips their bodies, so that a mistake in one spoils no other."""

import re
from typing import NamedTuple

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import NAME_PART
from foretype_models.text.brackets import MAX_NESTING

NAME = rf"{NAME_PART}++"
_SHEBANG = r"\A#![^\r\n]*+"
_COMMENT = rf"{_SHEBANG}|//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_LITERAL = (
    r'"""(?:[^"\\]++|\\.?|"(?!""))*+(?:""")?'
    r'|"(?:[^"\\\r\n]++|\\[^\r\n]?)*+"?'
    r"|'(?:[^'\\\r\n]++|\\[^\r\n]?)*+'?"
)
_TRIVIA = rf"(?:[\s\ufeff]++|{_COMMENT})*+"
TRIVIA = re.compile(_TRIVIA)
_NOISE = re.compile(rf"{_COMMENT}|\ufeff|({_LITERAL})", re.DOTALL)


def up_to(marks: str) -> re.Pattern[str]:
    """Matches up to the next mark outside comments and literals. Its group is the mark, if there is one."""
    return re.compile(
        rf"(?:{_SHEBANG})?+(?:[^{marks}\"'/]++|{_COMMENT}|{_LITERAL}|/)*+([{marks}]?)", re.DOTALL
    )


_TO_BRACE = up_to("{}")
_TO_HEADER_MARK = up_to("{}();=")
_TO_VALUE_MARK = up_to("{}();,")
_TYPE_HEADER = re.compile(
    rf"(?<![\w$.])(?:(?:class|interface|(?P<enum>enum))\s+(?P<name>{NAME})|record\s+{NAME}\s*[(<])"
)
_ANNOTATION = rf"@[\w.$]++\s*+(?:\((?:[^()\"';]++|{_LITERAL}|\([^();]*+\))*+\))?+"
_CONSTANT = re.compile(
    rf"{_TRIVIA}(?:(?:{_ANNOTATION}{_TRIVIA})*+(?!static\b)({NAME}){_TRIVIA}(?=[,;({{}}]|\Z)|(?=,))",
    re.DOTALL,
)
# The lookahead tells `int a = 1, b, c;` from `new Table<A, B, C>()`.
_DECLARATOR = re.compile(rf"\s*+({NAME}(?:\s*\[\])*+)\s*+(?=[=;]|,(?![\w\s,.?\[\]<]{{0,200}}+>))")
_DEPRECATED_TAG = re.compile(r"(?:\A/\*\*|\A///|[\r\n])[ \t*]*+@deprecated\b")
_DEPRECATED = re.compile(r"@(?:java\.lang\.)?Deprecated\b")
# Lombok's annotations take parts of names as strings.
_NAMING_ANNOTATION = re.compile(
    r"@(?:lombok[\w.]*\.)?(?:Accessors|Singular|(?:Super)?Builder)\s*\([^()]{0,500}+\)"
)
_MEMBER_WORD = r"(?:(?:public|private|protected|static|void)\s|@\w)"
_MEMBER_ON_NEXT_LINE = re.compile(rf"[ \t]*+[\r\n]\s*?(?<=[\r\n])([ \t]++)(?:{_MEMBER_WORD}|/\*\*)")
_MEMBER_LINE = re.compile(rf"[\r\n][ \t]*+{_MEMBER_WORD}")


class OutlineEvent(NamedTuple):
    """What one declaration adds to the outline."""

    header: str = ""  # without comments, literals, initialisers and body
    constant: bool = False  # the header ends with an enum constant's name
    opens: str | None = None  # a type's body starts: the name if it is an enum, else ""
    closes: bool = False  # the enclosing type's body ends
    damaged: bool = False  # half written, so members may have been missed


class Chunk(NamedTuple):
    """One declaration as it was read, and where it ends."""

    event: OutlineEvent
    end: int
    finished: bool = True  # False where the limit came first
    open_braces: int = 0


def read_chunk(text: str, start: int, limit: int, enum: str) -> Chunk:
    """The declaration from `start` on. `enum` names the enclosing type if that is an enum."""
    if enum and (constant := _CONSTANT.match(text, start, limit)) and constant[1] != enum:
        mark = "@Deprecated " if _DEPRECATED.search(_without_noise(constant[0])) else ""
        return _read_value(text, start, constant.end(), limit, mark + (constant[1] or ""), True)
    position, parentheses = start, 0
    while True:
        mark, position = next_mark(_TO_HEADER_MARK, text, position, limit)
        if not mark:
            return Chunk(
                OutlineEvent(damaged=not TRIVIA.fullmatch(text, start, limit)), limit, finished=False
            )
        if mark in "()":
            parentheses = _nested(parentheses, mark)
        elif mark == ";":
            return Chunk(OutlineEvent(_without_noise(text[start:position])), position)
        elif mark == "}":
            header = _without_noise(text[start : position - 1])
            return Chunk(OutlineEvent(header and header + ";", closes=True, damaged=bool(header)), position)
        elif mark == "=" and not parentheses:
            return _read_value(text, start, position, limit, _without_noise(text[start : position - 1]))
        elif mark == "{":
            header = "" if parentheses else _without_noise(text[start : position - 1])
            if declared := _TYPE_HEADER.search(header):
                return Chunk(
                    OutlineEvent(header + "{}", opens=declared["name"] if declared["enum"] else ""), position
                )
            position, open_braces, damaged = _skip_block(text, start, position, limit)
            if open_braces or damaged or not parentheses or _MEMBER_ON_NEXT_LINE.match(text, position, limit):
                event = OutlineEvent(header and header + "{}", damaged=damaged or parentheses > 0)
                return Chunk(event, position, not open_braces, open_braces)


def _read_value(
    text: str, start: int, position: int, limit: int, header: str, constant: bool = False
) -> Chunk:
    """Skips a field's initialisers, or an enum constant's arguments and body."""
    parentheses, open_braces, damaged = 0, 0, False
    while True:
        previous = position
        mark, position = next_mark(_TO_VALUE_MARK, text, position, limit)
        next_member = None if parentheses else _MEMBER_LINE.search(text, previous, position)
        if next_member and _MEMBER_LINE.search(_NOISE.sub(" ", text[previous:position])):
            mark, position, damaged = ";", next_member.start(), True
        elif mark == "{":
            position, open_braces, damaged = _skip_block(text, start, position, limit)
        elif mark in ("(", ")"):
            parentheses = _nested(parentheses, mark)
        elif mark == "," and not parentheses:
            if constant:
                mark = ";"
            elif declarator := _DECLARATOR.match(text, position, limit):
                header += "," + declarator[1]
        if mark in ("", ";", "}") or open_braces or damaged:
            event = OutlineEvent(
                header if constant else header + ";", constant, closes=mark == "}", damaged=damaged
            )
            return Chunk(event, position, bool(mark) and not open_braces, open_braces)


def _nested(parentheses: int, mark: str) -> int:
    if parentheses > MAX_NESTING:
        raise TooDeepError
    return max(0, parentheses + (1 if mark == "(" else -1))


def _skip_block(text: str, start: int, position: int, limit: int) -> tuple[int, int, bool]:
    """Where a block ends, how many braces are open there, and whether a missing closer was made up for."""
    depth = 1
    while depth:
        mark, position = next_mark(_TO_BRACE, text, position, limit)
        if not mark:
            break
        depth += 1 if mark == "{" else -1
        if depth > MAX_NESTING:
            raise TooDeepError
        if depth and mark == "}" and (following := _MEMBER_ON_NEXT_LINE.match(text, position, limit)):
            own = indentation_at(text, after_trivia(text, start, limit), start)
            if own == following[1] == indentation_at(text, position - 1, start):
                return position, 0, True
    return position, depth, False


def next_mark(pattern: re.Pattern[str], text: str, start: int, limit: int) -> tuple[str, int]:
    match = pattern.match(text, start, limit)
    return (match[1], match.end()) if match else ("", limit)


def after_trivia(text: str, start: int, limit: int) -> int:
    match = TRIVIA.match(text, start, limit)
    return match.end() if match else start


def indentation_at(text: str, position: int, earliest: int = 0) -> str | None:
    """The blanks before a position, or None if it is not the first thing on its line."""
    start = position
    while start > earliest and text[start - 1] in " \t":
        start -= 1
    return text[start:position] if start == 0 or (start > earliest and text[start - 1] in "\r\n") else None


def _without_noise(header: str) -> str:
    """Drops comments and literals. A `@deprecated` tag becomes the annotation, and Lombok's "m" `$m$`."""

    def replacement(noise: re.Match[str]) -> str:
        is_tagged = "@deprecated" in noise[0] and _DEPRECATED_TAG.search(noise[0])
        return "0" if noise[1] else " @Deprecated " if is_tagged and noise[0][:3] in ("/**", "///") else " "

    if '"' in header:
        header = _NAMING_ANNOTATION.sub(lambda found: re.sub(r'"(\w*)"', r"$\1$", found[0]), header)
    return _NOISE.sub(replacement, header).strip()


class ChunkReader:
    """Reads runs of declarations, and recognises those that it has read before wherever they move."""

    _KEY_LENGTH = 200
    _CAPACITY = 20_000

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], tuple[str, OutlineEvent]] = {}

    def read(
        self, text: str, start: int, limit: int, open_types: list[str]
    ) -> tuple[list[OutlineEvent], list[int], Chunk]:
        """The finished declarations, where each ends, and the rest. Keeps `open_types` up to date."""
        if len(self._seen) > self._CAPACITY:
            self._seen.clear()
        events: list[OutlineEvent] = []
        ends: list[int] = []
        while True:
            enum = open_types[-1] if open_types else ""
            key = (text[start : start + self._KEY_LENGTH], enum)
            seen = self._seen.get(key)
            if seen and text.startswith(seen[0], start, limit):
                event, start = seen[1], start + len(seen[0])
            else:
                chunk = read_chunk(text, start, limit, enum)
                if not chunk.finished:
                    return events, ends, chunk
                if not chunk.event.damaged:  # where a damaged one ends depends on what follows it
                    self._seen[key] = (text[start : chunk.end], chunk.event)
                event, start = chunk.event, chunk.end
            events.append(event)
            ends.append(start)
            if event.opens is not None:
                open_types.append(event.opens)
                if len(open_types) > MAX_NESTING:
                    raise TooDeepError
            elif event.closes and open_types:
                open_types.pop()
