"""Gathers what the rules ask about the cursor's place: its slot, what is unknown, and the file's words."""

from functools import cached_property
from typing import Protocol

from foretype_models.java.rules.slots import Slot, slot_at
from foretype_models.java.syntax.declarations import TypeDeclaration
from foretype_models.java.syntax.member_uses import declared_type, padded, positions_of
from foretype_models.java.types.project_scan import scan_of
from foretype_models.java.types.resolver import OBJECT
from foretype_models.java.types.semantic_context import CursorAnalysis, SemanticContext


class ProjectWords(Protocol):
    """What the project's other files are known to hold."""

    def has(self, word: str) -> bool: ...

    def has_sequence(self, tokens: list[str]) -> bool: ...


class CursorPlace:
    def __init__(
        self,
        semantics: SemanticContext,
        analysis: CursorAnalysis,
        above: list[str],
        below: list[str],
        following: str,
        project: ProjectWords | None,
    ) -> None:
        """`following` is the next token if it is on the cursor's line."""
        self.semantics, self.inference, self.wanted = semantics, analysis.inference, analysis.wanted
        self.scope, self.receiver = analysis.scope, analysis.receiver
        self.above, self.below, self.following, self.project = above, below, following, project
        self.code, self.environment = self.inference.code, self.inference.environment
        self.resolver = self.inference.resolver
        self.owner = self.environment.owner(self.code.end)
        self.slot: Slot = slot_at(self.inference, semantics)

    @cached_property
    def knows_inherited(self) -> bool:
        """Whether every member of the enclosing types is known. It is not in a class that is still open."""
        resolver = self.resolver
        if self.owner is resolver.file:
            return bool(resolver.outline.types and resolver.find(OBJECT.name))
        names = [
            it.name
            for each in resolver.nesting(self.owner)
            for it in (
                (*resolver.supertypes(each), OBJECT)
                if resolver.is_local(each)
                else [self.environment.this(each)]
            )
        ]
        return all(resolver.hierarchy(name).complete for name in names)

    @cached_property
    def has_unknown_wildcard(self) -> bool:
        """Whether a wildcard imports types from somewhere that is not on the disk."""
        resolver = self.resolver
        return any(
            not (resolver.exports(it.name) if it.module else resolver.is_known(it.name))
            for it in self.owner.imports
            if it.wildcard and not it.static
        )

    @cached_property
    def has_unknown_static_wildcard(self) -> bool:
        wildcards = (it.name for it in self.owner.imports if it.wildcard and it.static)
        return not all(self.resolver.hierarchy(name).complete for name in wildcards)

    def is_package_root(self, word: str) -> bool:
        return word.islower() and word in self._package_roots

    def can_access(self, declared: TypeDeclaration) -> bool:
        """Whether a type's own modifier lets this code name it."""
        if declared.access == "private":
            return self.resolver.is_own(declared.qualified_name)
        return declared.access != "package" or declared.package == self.owner.package

    def file_has(self, word: str, before: str = "", after: str = "") -> bool:
        """Whether the file has a word between these tokens. An empty one stands for any."""
        tokens = self._file
        return any(
            before in ("", tokens[at - 1]) and after in ("", tokens[at + 1])
            for at in positions_of(word, tokens)
        )

    def has_precedent(self, word: str, before: str = "", after: str = "") -> bool:
        """The same, for the file or the project."""
        sequence = list(filter(None, (before, word, after)))
        return self.file_has(word, before, after) or bool(
            self.project and self.project.has_sequence(sequence)
        )

    def is_used(self, word: str) -> bool:
        """Whether the file has a word as a simple name."""
        return any(not self._is_label(at) for at in self._unqualified(word))

    def is_used_undeclared(self, word: str) -> bool:
        """Whether the file uses a name that it does not declare: it is from elsewhere, or yet to come."""
        if word in self._declared_in_file or not self.is_used(word):
            return False
        declared = [at for at in self._unqualified(word) if declared_type(self._file, at) is not None]
        if self.resolver.is_local(self.owner):  # the outline lacks its members below the cursor
            return all(at > len(self.above) and self._is_member(at) for at in declared)
        return not declared

    def is_only_an_element(self, word: str) -> bool:
        """Whether the file has a word, and only as the name of an annotation's element."""
        found = list(positions_of(word, self._file))
        return bool(found) and all(self._is_label(at) and self._file[at + 1] == "=" for at in found)

    @cached_property
    def _file(self) -> list[str]:
        return padded(self.above, self.below)

    @cached_property
    def _package_roots(self) -> set[str]:
        imports = (self.owner.package, *(it.name for it in self.owner.imports))
        known = (*self.resolver.index.children(""), *scan_of(self.resolver.index).imported_under(""))
        return {"java", *known, *(name.partition(".")[0] for name in imports)}

    @cached_property
    def _declared_in_file(self) -> set[str]:
        return {each.name for declared in self.resolver.outline.types for each in declared.members}

    def _unqualified(self, word: str) -> list[int]:
        return [at for at in positions_of(word, self._file) if self._file[at - 1] not in (".", "::")]

    def _is_label(self, at: int) -> bool:
        """Whether a name is a case's constant or an annotation's element, which no scope declares."""
        before, after = self._file[at - 1], self._file[at + 1]
        return before in ("case", "break", "continue") or (before in ("(", ",") and after == "=")

    def _is_member(self, at: int) -> bool:
        return self._file[at + 1] == "(" or "private" in self._file[max(at - 4, 0) : at]
