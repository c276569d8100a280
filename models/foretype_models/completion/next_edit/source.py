"""A whole file as tokens with paired brackets, which is what rules are read from and matched against."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from foretype_models.text.brackets import Brackets, positions_of
from foretype_models.text.language import Language
from foretype_models.text.lines import end_of_line
from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.tokens import PLACEHOLDERS


class Source:
    """A position is a token's index, and an offset an index into `text`. Each part is read when needed."""

    def __init__(self, key: str, text: str, language: Language) -> None:
        self.key, self.text, self.language = key, text, language
        self._lexed = [TokenBuffer(language)]  # the last version that was lexed, shared by all versions

    def with_text(self, text: str) -> Self:
        """Another version of the file. Only what differs is lexed."""
        other = type(self)(self.key, text, self.language)
        other._lexed = self._lexed
        return other

    @cached_property
    def buffer(self) -> TokenBuffer:
        buffer = self._lexed[0] = self._lexed[0].copy()
        buffer.update(self.text)
        return buffer

    @cached_property
    def starts(self) -> list[int]:
        return list(self.buffer.starts.tolist())

    @cached_property
    def ends(self) -> list[int]:
        return list(self.buffer.ends.tolist())

    @cached_property
    def code(self) -> Brackets:
        return Brackets(self.buffer.tokens)

    def code_of(self, text: str) -> Brackets:
        """The paired brackets of some other text in this language."""
        return type(self)("", text, self.language).code

    @cached_property
    def tokens(self) -> list[str]:
        """With placeholders for literals."""
        return self.code.tokens

    def __len__(self) -> int:
        return self.code.end

    def spelling(self, at: int) -> str:
        """A token as it is written. Empty outside the file."""
        if not 0 <= at < len(self):
            return ""
        token = self.tokens[at]
        return self.text[self.starts[at] : self.ends[at]] if token in PLACEHOLDERS else token

    def spellings(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(map(self.spelling, range(start, end)))

    def slice(self, start: int, end: int) -> str:
        """The text of a range of positions, with the spaces and comments inside it."""
        return self.text[self.starts[start] : self.ends[end - 1]] if start < end else ""

    def gap_before(self, at: int) -> str:
        """The spaces and comments between a token and the one before it."""
        return self.text[self.ends[at - 1] if at else 0 : self.starts[at] if at < len(self) else None]

    def positions_of(self, token: str) -> Iterator[int]:
        return positions_of(token, self.tokens)

    def count(self, token: str) -> int:
        return self.tokens.count(token)

    def position_at(self, offset: int) -> int:
        """That of the first token from an offset on."""
        return bisect_left(self.starts, offset)

    def line_around(self, offset: int) -> tuple[int, int]:
        """The offsets of a line's start, and of its end before the line break."""
        start = self.text.rfind("\n", 0, offset) + 1
        return max(start, self.text.rfind("\r", start, offset) + 1), end_of_line(self.text, offset)

    def indent_at(self, offset: int) -> str:
        start, end = self.line_around(offset)
        line = self.text[start:end]
        return line[: len(line) - len(line.lstrip())]

    def is_import(self, at: int) -> bool:
        """Whether a position is in an import, which the language itself keeps in step with the code."""
        return False

    def is_cast(self, opener: int) -> bool:
        """Whether a round bracket that an operand follows may hold a type."""
        return False
