"""Says how the open file and its project use a word, for names whose declarations are out of sight."""

from functools import cached_property
from typing import Protocol

from foretype_models.languages.java.syntax.declarations import TypeDeclaration
from foretype_models.languages.java.syntax.member_uses import declared_type, padded
from foretype_models.languages.java.types.resolver import Resolver
from foretype_models.text.brackets import positions_of
from foretype_models.text.tokens import is_name

TYPE_KEYWORDS = ("class", "interface", "enum", "record")


class ProjectWords(Protocol):
    """What the project's other files are known to hold."""

    def has_nearby(self, word: str) -> bool:
        """Whether another file of the open file's folder has a word."""

    def has_sequence(self, tokens: list[str]) -> bool: ...


class FileWords:
    def __init__(
        self,
        above: list[str],
        below: list[str],
        resolver: Resolver,
        owner: TypeDeclaration,
        project: ProjectWords | None,
    ) -> None:
        """`owner` is the type around the cursor."""
        self._above, self._below, self._resolver, self._owner = above, below, resolver, owner
        self.project = project

    def has(self, *sequence: str) -> bool:
        """Whether the file has these tokens in a row. One of them must be a name."""
        tokens, offset = self._file, next(at for at, token in enumerate(sequence) if is_name(token))
        starts = (at - offset for at in positions_of(sequence[offset], tokens))
        return any(tuple(tokens[at : at + len(sequence)]) == sequence for at in starts)

    def has_precedent(self, *sequence: str) -> bool:
        """Whether the file or the project has these tokens in a row."""
        return self.has(*sequence) or bool(self.project and self.project.has_sequence(list(sequence)))

    def is_used(self, word: str) -> bool:
        """Whether the file has a word as a simple name."""
        return any(not self._is_label(at) for at in self._unqualified(word))

    def is_used_undeclared(self, word: str) -> bool:
        """Whether the file uses a name that it does not declare: it is from elsewhere, or yet to come."""
        if word in self.members or not self.is_used(word):
            return False
        uses = self._unqualified(word)
        if word[0].islower() and uses[0] > len(self._above) + 2 and self._file[uses[0] + 1] != "(":
            return False  # a variable that only later lines use is the one being declared
        declared = [
            at
            for at in uses
            if declared_type(self._file, at) is not None or self._file[at - 1] in TYPE_KEYWORDS
        ]
        if self._resolver.is_local(self._owner):  # the outline lacks its members below the cursor
            return all(at > len(self._above) and self._is_member(at) for at in declared)
        return not declared

    def is_only_an_element(self, word: str) -> bool:
        """Whether the file has a word, and only as the name of an annotation's element."""
        found = list(positions_of(word, self._file))
        return bool(found) and all(self._is_label(at) and self._file[at + 1] == "=" for at in found)

    @cached_property
    def _file(self) -> list[str]:
        return padded(self._above, self._below)

    @cached_property
    def members(self) -> set[str]:
        return {each.name for declared in self._resolver.outline.types for each in declared.members}

    def _unqualified(self, word: str) -> list[int]:
        return [at for at in positions_of(word, self._file) if self._file[at - 1] not in (".", "::")]

    def _is_label(self, at: int) -> bool:
        """Whether a name is a case's constant, a statement's label or an annotation's element."""
        before, after = self._file[at - 1], self._file[at + 1]
        is_defined = (before in ("(", ",") and after == "=") or (before in (";", "{", "}") and after == ":")
        return is_defined or before in ("case", "break", "continue")

    def _is_member(self, at: int) -> bool:
        return self._file[at + 1] == "(" or "private" in self._file[max(at - 4, 0) : at]
