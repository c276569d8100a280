"""The request for a prediction, and the context that every expert is given for it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from foretype_models.experts.binder import Scope, Semantics
from foretype_models.network.interface import Prompt
from foretype_models.project.file_counts import FileCounts, Numbering
from foretype_models.project.file_usage import FileUsage, FileUses
from foretype_models.project.project_view import ProjectView
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import Edit, EditsAtCursor
from foretype_models.text.language import Language
from foretype_models.text.layout import SpacingModel
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.tokens import PLACEHOLDERS, is_name

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Query:
    """A place in a text, and what is known of the project around it."""

    text: str
    offset: int  # in characters
    key: str = ""  # the file's path within its project; outside one its name, if it has any
    snapshot: ProjectSnapshot = field(default_factory=ProjectSnapshot)
    dynamic_weight: float | None = None  # a fixed weight instead of the learned mixer
    edits: tuple[Edit, ...] = ()  # the user's latest in this project, the oldest first
    drafted: tuple[str, float] | None = None  # the word that ghost text had here, and its probability
    language: Language = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class CompletionContext:
    """The place of one token to predict. It is valid until its document's session is given another query."""

    query: Query
    buffer: TokenBuffer  # all the document's tokens
    cursor: Cursor
    typed: str  # the letters of the token that are written already
    above: list[str]  # the last few thousand tokens before it
    below: list[str]  # and the first few thousand after it
    scope: Scope
    project: ProjectView | None  # None if the project has no other file
    layout: SpacingModel
    numbering: Numbering
    usage: FileUsage
    edits: EditsAtCursor
    generated: tuple[str, ...] = ()  # the ghost text so far, with which `above` ends
    _caches: dict[object, Any] = field(default_factory=dict)

    def followed_by(self, token: str) -> "CompletionContext":
        """The place after this one, supposing that `token` is written here."""
        above, generated = [*self.above, token], (*self.generated, token)
        caches = self.cached(_supposed).setdefault(token, {})
        return replace(self, typed="", above=above, generated=generated, _caches=caches)

    def before(self, tokens: list[str]) -> "CompletionContext":
        """This place, supposing that other tokens follow it."""
        return replace(self, below=tokens, _caches=self.cached(_supposed).setdefault(tuple(tokens), {}))

    def cached(self, compute: Callable[["CompletionContext"], _Value]) -> _Value:
        """Calls `compute` once for this place. The result outlasts each letter, so must not use `typed`."""
        if compute not in self._caches:
            self._caches[compute] = compute(self)
        value: _Value = self._caches[compute]
        return value

    def clear_cache(self) -> None:
        """Drops what is cached for this place, once an expert has read more for it between keystrokes."""
        self._caches.clear()

    @property
    def prompt(self) -> Prompt:
        """This place, as a network reads it."""
        return Prompt(self.buffer, self.cursor, self.query.key, self.generated)

    @property
    def semantics(self) -> Semantics:
        """What the declarations say about the token."""
        return self.cached(_semantics)

    @property
    def file_counts(self) -> FileCounts:
        """How often words are used in the open file, and after which tokens."""
        return self.cached(_file_counts)

    @property
    def file_uses(self) -> FileUses:
        """On which receivers and in which calls the open file uses its words."""
        return self.cached(_file_uses)

    @property
    def follows_value(self) -> bool:
        """Whether a variable or a literal comes just before, so that punctuation is all but certain."""
        last = self.above[-1] if self.above else ""
        return last in PLACEHOLDERS or (
            last[:1].islower() and is_name(last) and not self.semantics.follows_type
        )

    def is_in_use(self, word: str) -> bool:
        """Whether the open file or another of the project holds the word."""
        return self.file_counts.has(word) or bool(self.project and self.project.has(word))


def _semantics(context: CompletionContext) -> Semantics:
    return context.scope.semantics(context.above, context.below)


def _file_uses(context: CompletionContext) -> FileUses:
    return context.usage.at(context.above, context.below)


def _file_counts(context: CompletionContext) -> FileCounts:
    return FileCounts(context.numbering, context.above, context.below)


def _supposed(context: CompletionContext) -> dict[object, dict[object, Any]]:
    """The caches of the places that are derived from one, by what is supposed."""
    return {}
