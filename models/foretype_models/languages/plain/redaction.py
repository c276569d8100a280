"""Hides a text's strings, values and comments, so that what is left may be stored and shown elsewhere.

A word is kept only if the lexer calls it a name, and in configuration only if it also stands where keys do.
A mistake in quoting turns strings into code. So one that ends with its line hides that line, and any other
hides the whole text.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from foretype_models.languages.plain.syntax import QUOTES, Region, Syntax
from foretype_models.text.pieces import PIECE

HIDDEN = "\0"  # stands for a value, or the inside of a string
_MISTAKE = "\1"
_OPENING = re.compile(r"[A-Za-z]{0,2}(\"\"\"|'''|[\"'`])")
_LINE_WITH_MISTAKE = re.compile(rf"^[^\n{_MISTAKE}]*{_MISTAKE}.*", re.MULTILINE)
_NOT_STRUCTURE = r"""[^\s"'<>/=:,{}\[\]-]+"""
_LONG_NAME = re.compile(r"\w[\w-]{11,}")
_GENERATED_WORD = re.compile(r"\w{61}|\d{9}|[A-Z\d]{20}|\b(?=\w{12})(?:[^\W\d]*+\d++){3}")
_UUID = re.compile(r"(?:-[\da-fA-F]{4}){3}-")
_UNBROKEN = re.compile(r"[A-Za-z\d]{16,}")
_LEAST_PIECE = 3  # letters, on average, in the pieces of a name that a person wrote
_HIDDEN_RUN = re.compile(rf"{HIDDEN}(?:[ \t]*+{HIDDEN})+")
_TRAILING_BLANKS = re.compile(r"(?<![ \t])[ \t]++$", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?")
_DECLARATION_LENGTH = 8  # pieces
_LONGEST_LINE = 5000  # characters; with an unclosed quote, the lexers take time in the square of it


class _DoubtfulTextError(Exception):
    """It is not known where the text's strings or comments begin and end."""


def redacted(text: str, syntax: Syntax | None) -> str:
    """The same number of lines, ended by LF. Without a syntax they are all blank."""
    text = _LINE_END.sub("\n", text.removeprefix("\ufeff"))
    nothing = _line_breaks(text)
    if (
        syntax is None
        or HIDDEN in text
        or _MISTAKE in text
        or max(map(len, text.split("\n"))) > _LONGEST_LINE
    ):
        return nothing
    if syntax.opaque:
        text = re.sub(syntax.opaque, _kept_start, text)
    try:
        shown = _without_values(text + "\n", syntax)
    except _DoubtfulTextError:
        return nothing
    if syntax.doubtful:
        shown = re.sub(syntax.doubtful, _hidden, shown, flags=re.MULTILINE)
    shown = _LINE_WITH_MISTAKE.sub("", shown)
    if syntax.key:
        pattern = rf"(?P<key>{syntax.key})|{_NOT_STRUCTURE}"
        shown = re.sub(pattern, lambda it: it["key"] or HIDDEN, shown, flags=re.MULTILINE)
    shown = _LONG_NAME.sub(lambda it: HIDDEN if _is_random(it[0]) else it[0], shown)
    return _TRAILING_BLANKS.sub("", _HIDDEN_RUN.sub(HIDDEN, shown)).removesuffix("\n")


def _kept_start(match: re.Match[str]) -> str:
    kept = match["kept"] or ""
    return kept + _line_breaks(match[0][len(kept) :])


def _hidden(match: re.Match[str]) -> str:
    """A mistake in it still hides its whole line."""
    return HIDDEN + re.sub(rf"[^\n{_MISTAKE}]+", "", match[0])


def _is_random(name: str) -> bool:
    """Whether a name, with its dashes, looks like a key, a hash or a token."""
    if _GENERATED_WORD.search(name) or _UUID.search(name):
        return True
    return any(len(it) < _LEAST_PIECE * len(PIECE.findall(it)) for it in _UNBROKEN.findall(name))


def _without_values(text: str, syntax: Syntax) -> str:
    shown: list[str] = []
    at = 0
    for region, group in groupby(_whole_literals(text, syntax), lambda it: it[0]):
        piece = "".join(it for _, it in group)
        at += len(piece)
        if region is Region.STRING:
            before = "".join(shown[-_DECLARATION_LENGTH:])
            declares = syntax.declaration and re.search(rf"(?:{syntax.declaration})\Z", before + piece)
            shown.append(piece if declares else _emptied(piece, text[at : at + 1], syntax))
        elif region is Region.VALUE:
            shown.append(re.sub(r"\S(?:.*\S)?", HIDDEN, piece))
        elif region is Region.COMMENT:
            if syntax.nests_comments and piece.startswith("/*") and piece.count("/*") > piece.count("*/"):
                raise _DoubtfulTextError
            shown.append(_line_breaks(piece))
        else:
            shown.append(_MISTAKE + piece if region is Region.ERROR else piece)
    if at < len(text):
        raise _DoubtfulTextError
    return "".join(shown)


def _whole_literals(text: str, syntax: Syntax) -> Iterator[tuple[Region, str]]:
    """The lexer's regions, but a string includes its interpolations, and a number its letters."""
    at, depth, last, open_quote = 0, 0, Region.PUNCTUATION, ""
    for region, piece in syntax.regions(text):
        is_code = region in (Region.NAME, Region.PUNCTUATION, Region.ERROR)
        if is_code and not depth and syntax.block_comment and text.startswith(syntax.block_comment, at):
            raise _DoubtfulTextError  # half of a comment's marks
        if region is Region.INTERPOLATION:
            depth = max(depth + piece.count("{") - piece.count("}"), 0)
        if depth or region is Region.INTERPOLATION or (region is Region.ERROR and piece[0] in QUOTES):
            region = Region.STRING
        elif region is Region.NAME and last in (Region.STRING, Region.VALUE) and _continues(text, at):
            region = last
        elif open_quote and piece.isspace():  # YAML's lexer leaves blanks out of a string
            region = Region.STRING
        if region is not Region.STRING or piece == open_quote:
            open_quote = ""
        elif last is not Region.STRING and piece in syntax.long_quotes:
            open_quote = piece
        yield region, piece
        at, last = at + len(piece), region


def _continues(text: str, at: int) -> bool:
    return bool(re.match(r"[\w$]\w", text[at - 1 : at + 1]))


def _emptied(string: str, following: str, syntax: Syntax) -> str:
    """A string's quotes alone, or the mark of a mistake."""
    opening = _OPENING.match(string)
    quote = opening[1] if opening else ""
    is_closed = opening and string[opening.end() :].endswith(quote) and not following.isalnum()
    if is_closed and (quote in syntax.long_quotes or "\n" not in string):
        return f"{quote[0]}{HIDDEN}{quote[0]}{_line_breaks(string)}"
    if quote in syntax.long_quotes or "\n" in string:
        raise _DoubtfulTextError
    return _MISTAKE


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")
