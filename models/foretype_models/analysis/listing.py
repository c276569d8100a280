"""A whole file's tokens with their places, cut into members whose variables are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.lexer import scan
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.chunks import read_chunk
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.variables import Variable, type_declared_at, variables_in
from foretype_models.tensors.arrays import Integers
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import ends_a_type

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Member:
    """A method, field, constant or initialiser. Its positions count from its own first token."""

    first: int  # the index of that token in the file
    code: Code
    variables: list[Variable]  # locals and parameters
    fields: dict[str, TypeRef]
    name_at: int | None  # only for a method or constructor that has a body

    @property
    def tokens(self) -> list[str]:
        return self.code.tokens[: self.code.end]

    def is_bare(self, at: int) -> bool:
        """Whether a token is a name with no receiver that is not called."""
        before, token, after = (self.code.tokens[at + step] for step in (-1, 0, 1))
        return is_name(token) and before not in (".", "::", "@", "new") and after != "("

    def variable_uses(self) -> dict[int, Variable]:
        """By position, declarations included."""
        named: dict[str, list[Variable]] = {}
        for variable in self.variables:
            named.setdefault(variable.name, []).append(variable)
        return {
            at: variable
            for at, token in enumerate(self.tokens)
            if token in named and self.is_bare(at)
            for variable in named[token]
            if variable.at == at or variable.reaches(at)
        }


class Listing:
    """Lines and columns count from 1, in characters."""

    def __init__(self, text: str) -> None:
        self._text = without_doubtful_quoting(text)  # it cuts only the ends of lines, so places hold
        scanned = list(scan(self._text))
        self.tokens = [token for token, _, _ in scanned]
        self._starts = np.array([start for _, start, _ in scanned], np.int64)
        line_starts = np.array([0, *(match.end() for match in LINE_END.finditer(self._text))])
        self.lines: Integers = line_starts.searchsorted(self._starts, "right")
        self.columns: Integers = self._starts - line_starts[self.lines - 1] + 1

    @cached_property
    def members(self) -> list[Member]:
        """Less those that are past the limits of the analysis."""
        found = []
        for first, end, enum in self._declarations():
            try:
                found.append(_member(first, Blocks(Code(self.tokens[first:end]), enum)))
            except (TooDeepError, RecursionError):
                continue
        return found

    def _declarations(self) -> Iterator[tuple[int, int, str]]:
        start, enums = 0, list[str]()  # for each open type its name if it is an enum, else ""
        while start < len(self._text):
            enum = enums[-1] if enums else ""
            try:
                chunk = read_chunk(self._text, start, len(self._text), enum)
            except TooDeepError:
                return
            first, end = self._starts.searchsorted([start, chunk.end]).tolist()
            if chunk.event.opens is not None:
                enums.append(chunk.event.opens)
            elif end - first > 1 and self.tokens[first] not in ("package", "import"):
                yield first, end, enum
            if chunk.event.closes:
                del enums[-1:]
            start = chunk.end


def _member(first: int, blocks: Blocks) -> Member:
    code, tokens = blocks.code, blocks.code.tokens
    fields, name_at = {}, None
    for at in code.level(0, code.end):
        if tokens[at] == "{" and name_at is None and blocks.role(at) == "method":
            header = blocks.header(at)
            name_at = header.parameters - 1 if header else None
        may_declare = (
            is_name(tokens[at]) and ends_a_type(tokens[at - 1]) and tokens[at + 1] in ("=", ";", ",")
        )
        if may_declare and (written := type_declared_at(blocks, at)):
            fields[tokens[at]] = written
    return Member(first, code, variables_in(blocks), fields, name_at)
