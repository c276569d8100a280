"""Gives Java's analysis and rules for a completion context, which its experts, list and ghost text share."""

import re

from foretype_models.experts.binder import NameBinder, ScopeReader
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.languages.java.indexer import types_of
from foretype_models.languages.java.rules.cursor_rules import CursorRules
from foretype_models.languages.java.rules.place import Surroundings
from foretype_models.languages.java.syntax.declarations import Outline
from foretype_models.languages.java.types.file_analyzer import CursorScope, FileAnalyzer
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.languages.java.types.source_set_view import seen_from
from foretype_models.project.project_view import ProjectView
from foretype_models.project.snapshot import ProjectSnapshot

_CODE_ON_THE_LINE = re.compile(r"[ \t]*+(?:/\*[^\r\n]*?\*/[ \t]*+)*+[^\r\n/]")
_NEXT_LINE = re.compile(r"[ \t]*+(?:\r\n?|\n)(?P<indent>[ \t]*+)[^\s/]")


class JavaBinder(NameBinder):
    def open(self) -> ScopeReader:
        scope_at = FileAnalyzer().scope_at
        return lambda text, offset, key, snapshot: scope_at(text, offset, _seen(key, snapshot), key)


def types_at(query: Query) -> TypeIndex:
    """The types that a file can compile against."""
    return _seen(query.key, query.snapshot)


def _seen(key: str, snapshot: ProjectSnapshot) -> TypeIndex:
    return seen_from(key, types_of(snapshot))


def scope_of(context: CompletionContext) -> CursorScope:
    """Empty for the papers' models, which are served without the binder."""
    return context.scope if isinstance(context.scope, CursorScope) else CursorScope(Outline())


def semantics_at(context: CompletionContext) -> SemanticContext:
    """`context.semantics`, with all that Java knows."""
    found = context.semantics
    return found if isinstance(found, SemanticContext) else scope_of(context).semantics(context.above)


def rules_at(context: CompletionContext) -> CursorRules:
    return context.cached(_rules)


def following_token(context: CompletionContext) -> str:
    """The token after the word under the cursor, or "" if the line ends first."""
    is_on_the_line = _CODE_ON_THE_LINE.match(context.query.text, context.cursor.end)
    return context.below[0] if is_on_the_line and context.below and not context.generated else ""


def _rules(context: CompletionContext) -> CursorRules:
    following = following_token(context)
    around = Surroundings(context.above, context.below, following, bool(following) or _heads_a_line(context))
    return CursorRules(
        semantics_at(context), around, _OtherFiles(context.project) if context.project else None
    )


def _heads_a_line(context: CompletionContext) -> bool:
    """Whether the cursor is in an annotation's name, directly above code that starts in the same column."""
    text, at = context.query.text, context.cursor.start - 1
    below = _NEXT_LINE.match(text, context.cursor.end) if text[at : at + 1] == "@" else None
    return bool(below and text.endswith((f"\n{below['indent']}", f"\r{below['indent']}"), 0, at))


class _OtherFiles:
    def __init__(self, view: ProjectView) -> None:
        self._view = view

    def has_nearby(self, word: str) -> bool:
        number = self._view.counts.ids([word])[0]
        return bool(number > 0 and self._view.neighbours_using[number])

    def has_sequence(self, tokens: list[str]) -> bool:
        counts = self._view.counts
        _, depths, _, owners = counts.all_tokens.matches(counts.ids(tokens))
        return bool(self._view.others[owners[depths >= len(tokens)]].any())
