"""Describes a plain language's syntax, and sorts the tokens of its Pygments lexer into a few regions."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer

QUOTES = "\"'`"
C_COMMENT, XML_COMMENT = ("/*", "*/"), ("<!--", "-->")
_LONGEST_LINE = 300  # characters that are lexed to tell where the cursor is
_LONGEST_BLOCK = 20_000


class Region(IntEnum):
    NAME = 0  # a key, a tag, an identifier or a keyword
    PUNCTUATION = 1  # and white space
    STRING = 2
    VALUE = 3  # a number, a value without quotes, or the text between tags
    COMMENT = 4
    ERROR = 5
    INTERPOLATION = 6  # the marks around code inside a string


@dataclass(frozen=True)
class Syntax:
    """Patterns are regular expressions over the text in which strings, values and comments are hidden."""

    lexer: str  # its name in Pygments
    names: tuple[str, ...] = ("Name", "Keyword", "Operator.Word")  # Pygments' types, with those under them
    strings: tuple[str, ...] = ("Literal.String",)
    long_quotes: tuple[str, ...] = ()  # those that may span lines
    block_comment: tuple[str, str] | None = None
    nests_comments: bool = False
    opaque: str = ""  # over the whole text: where the lexer would find names. Its group `kept` stays.
    key: str = ""  # if given, a name is shared only where this matches too
    declaration: str = ""  # matches up to the end of a string that declares a name, which is then shared
    doubtful: str = ""  # what the lexer reads as code, though it may be a value or a comment
    has_prose: bool = False  # outside its tags, where no list should open

    def regions(self, text: str) -> Iterator[tuple[Region, str]]:
        """The pieces of a text whose lines all end with LF. They stop early if the lexer loses its place."""
        at, regions = 0, self._regions
        for _, kind, piece in _lexer(self.lexer).get_tokens_unprocessed(text):
            if not text.startswith(piece, at):
                return
            if kind not in regions:
                regions[kind] = self._region_of(".".join(kind))
            region = regions[kind]
            if piece:
                is_blank = region is not Region.STRING and piece.isspace()
                yield Region.PUNCTUATION if is_blank else region, piece
            at += len(piece)

    def region_after(self, text: str) -> Region:
        """Where a word would be at the end of a text. It reads little and can err, so it hides nothing."""
        if self.block_comment:
            opener, closer = (text.rfind(it, -_LONGEST_BLOCK) for it in self.block_comment)
            if opener > closer and not text[opener - 1 : opener].strip():  # not as in "src/*"
                return Region.COMMENT
        if any(text.count(it) % 2 for it in self.long_quotes if len(it) > 1 or it == "`"):
            return Region.STRING
        text = text[-_LONGEST_LINE:]
        start = max(text.rfind("\n"), text.rfind("\r")) + 1
        if self.block_comment == XML_COMMENT and text.rfind("<") > text.rfind(">"):
            start = text.rfind("<")
        found = Region.NAME
        for region, piece in self.regions(text[start:].replace("\r", "\n") + "x\n"):
            if region is Region.ERROR and piece[0] in QUOTES:
                return Region.STRING
            found = region if piece.strip() else found
        return Region.STRING if found is Region.INTERPOLATION else found

    @cached_property
    def _regions(self) -> dict[tuple[str, ...], Region]:
        return {}

    def _region_of(self, kind: str) -> Region:
        for region, kinds in (
            (Region.NAME, self.names),
            (Region.INTERPOLATION, ("Literal.String.Interpol",)),
            (Region.STRING, self.strings),
            (Region.PUNCTUATION, ("Punctuation", "Operator")),
            (Region.COMMENT, ("Comment",)),
            (Region.ERROR, ("Error",)),
        ):
            if any(f"{kind}.".startswith(f"{it}.") for it in kinds):
                return region
        return Region.VALUE


@cache
def _lexer(name: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name  # a launch, and a project of Java alone, do not pay for it

    return get_lexer_by_name(name)
