"""The text that a file holds while one of its tokens is being typed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from foretype_models.languages.java.lexer import scan
from foretype_models.text.lines import end_of_line

Hole = Literal["file", "method", "line", "line with closers", "token"]
"""How much is missing from the cursor on: the rest of the file, of the method, of the line, or one token."""

_DECLARES_A_TYPE = ("class", "interface", "enum", "record")
_FOLLOWING = 10


class TokenPlace(NamedTuple):
    """A token, and the offsets at which a hole that starts with it can end."""

    token: str
    start: int
    end: int
    in_import: bool
    line_end: int
    open_calls: int  # round brackets that are open on its line
    method_end: int  # the offset of the brace that closes the method around it, or else of its line's end
    following: tuple[str, ...]  # the next few tokens


def places_in(text: str) -> list[TokenPlace]:
    tokens, places = list(scan(text)), list[TokenPlace]()
    in_import, line_end, open_calls = False, -1, 0
    words = tuple(token for token, _, _ in tokens)
    for at, ((token, start, end), method_end) in enumerate(zip(tokens, _method_ends(tokens), strict=True), 1):
        if start > line_end:
            line_end, open_calls = end_of_line(text, end), 0
        ends = line_end, open_calls, method_end or line_end
        places.append(TokenPlace(token, start, end, in_import, *ends, words[at : at + _FOLLOWING]))
        in_import = token in ("import", "package") or (in_import and token != ";")
        open_calls = max(open_calls + (token == "(") - (token == ")"), 0)
    return places


def text_around(text: str, place: TokenPlace, hole: Hole) -> tuple[str, int]:
    """The text with the hole in it, and the cursor's offset."""
    later_lines = max(place.line_end, place.end)
    resumes = {"file": len(text), "method": max(place.method_end, later_lines), "token": place.end}
    closers = ")" * place.open_calls if hole == "line with closers" else ""
    # Spaces keep the cursor off its neighbours, or at the `.` of `list.` it would be on `list`.
    return f"{text[: place.start]}  {closers}{text[resumes.get(hole, later_lines) :]}", place.start + 1


def _method_ends(tokens: list[tuple[str, int, int]]) -> Iterator[int]:
    """For each token, where the outermost block around it that is no type's body ends; 0 if there is none."""
    depth, pending, declares_type, previous = 0, 0, False, ""
    for token, start, _ in tokens:
        if depth:
            depth, pending = depth + (token == "{") - (token == "}"), pending + 1
            if not depth:
                yield from [start] * pending
                pending = 0
            continue
        yield 0
        depth = int(token == "{" and not declares_type)
        declares_type = token not in "{};" and (
            declares_type or (token in _DECLARES_A_TYPE and previous != ".")
        )
        previous = token
    yield from [0] * pending
