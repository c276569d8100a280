"""A whole file as tokens with paired brackets, which is what rules are read from and matched against."""

from collections.abc import Iterator
from functools import cached_property

from foretype_models.java.syntax.blocks import Blocks
from foretype_models.java.syntax.code import Code
from foretype_models.text.lexer import PLACEHOLDERS, end_of_line
from foretype_models.text.token_buffer import TokenBuffer


class Source:
    """A position is a token's index. An offset is an index into `text`."""

    def __init__(self, key: str, buffer: TokenBuffer) -> None:
        self.key, self.text = key, buffer.text
        self.starts: list[int] = buffer.starts.tolist()
        self.ends: list[int] = buffer.ends.tolist()
        self.code = Code(buffer.tokens)
        self.blocks = Blocks(self.code, enum="")
        self.tokens = self.code.tokens  # with placeholders for literals
        # Caches by name. Each use of a name asks again, which would use up the steps that `Code` allows.
        self.variable_scopes: dict[str, dict[int, range]] = {}
        self.type_paths: dict[str, list[tuple[str, ...]]] = {}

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
        at = -1
        for _ in range(self.tokens.count(token)):
            yield (at := self.tokens.index(token, at + 1))

    def line_around(self, offset: int) -> tuple[int, int]:
        """The offsets of a line's start, and of its end before the line break."""
        start = self.text.rfind("\n", 0, offset) + 1
        return max(start, self.text.rfind("\r", start, offset) + 1), end_of_line(self.text, offset)

    def indent_at(self, offset: int) -> str:
        start, end = self.line_around(offset)
        line = self.text[start:end]
        return line[: len(line) - len(line.lstrip())]

    @cached_property
    def package(self) -> tuple[str, ...]:
        return next(map(self._path_after, self.positions_of("package")), ())

    @cached_property
    def imports(self) -> list[tuple[str, ...]]:
        """Each as its names, the last of which may be `*`."""
        return [
            self._path_after(at + (self.tokens[at + 1] == "static")) for at in self.positions_of("import")
        ]

    def _path_after(self, at: int) -> tuple[str, ...]:
        return tuple(self.tokens[at + 1 : self.code.next_of((";",), at) : 2])

    def is_import(self, at: int) -> bool:
        """Whether a position is in an import or package statement."""
        return self.tokens[self.code.statement_start(at)] in ("import", "package")
