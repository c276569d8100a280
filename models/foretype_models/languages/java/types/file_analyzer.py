"""The way into the Java analysis: from an open file's text and a cursor to a `SemanticContext`."""

from dataclasses import dataclass

from foretype_models.errors import TooDeepError
from foretype_models.experts.binder import Scope
from foretype_models.languages.java.syntax.declarations import UNNAMED_CLASS, Outline
from foretype_models.languages.java.syntax.incremental_outline import IncrementalOutliner
from foretype_models.languages.java.syntax.limits import MAX_CACHED_NAMES
from foretype_models.languages.java.syntax.skeleton import Skeleton, skeleton
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.resolver import Resolver
from foretype_models.languages.java.types.scope_analyzer import ScopeAnalyzer
from foretype_models.languages.java.types.semantic_context import SemanticContext


@dataclass(frozen=True)
class CursorScope(Scope):
    """The open file's outline and the code around the cursor, ready to be analysed."""

    outline: Outline
    _enclosing: str = ""
    _skeleton: Skeleton | None = None
    _analyzer: ScopeAnalyzer | None = None

    def semantics(self, tokens: list[str], below: list[str] | None = None) -> SemanticContext:
        if self._analyzer and self._skeleton:
            resolver = self._analyzer.resolver
            outer = resolver.find(self._enclosing or UNNAMED_CLASS) or resolver.file
            declaration = self._skeleton.continued(tokens)
            try:
                return self._analyzer.analyze(outer, declaration, tokens, below or [])
            except (TooDeepError, RecursionError):  # each limit fits the stack, but not all of them at once
                pass
        return SemanticContext(after_dot=tokens[-1:] in (["."], ["::"]))


class FileAnalyzer:
    """Analyses one open file. It holds only caches, so it answers as a fresh one would."""

    def __init__(self) -> None:
        self._reader = IncrementalOutliner()
        self._analyzer: ScopeAnalyzer | None = None

    def scope_at(self, text: str, offset: int, index: TypeIndex, key: str) -> CursorScope:
        """Reads `text`, which lacks the word under the cursor, in place of the indexed file `key`."""
        try:
            around = self._reader.read(text, offset)
        except TooDeepError:
            return CursorScope(Outline())
        try:
            tokens = skeleton(text, around.lead, around.start, offset)
        except TooDeepError:
            return CursorScope(around.outline)
        return CursorScope(
            around.outline, around.enclosing, tokens, self._analyzer_for(index, key, around.outline)
        )

    def _analyzer_for(self, index: TypeIndex, key: str, outline: Outline) -> ScopeAnalyzer:
        if self._analyzer:
            known = self._analyzer.resolver
            is_current = known.index is index and known.key == key
            if (
                is_current
                and known.size < MAX_CACHED_NAMES
                and (known.outline is outline or known.outline == outline)
            ):
                return self._analyzer
        self._analyzer = ScopeAnalyzer(Resolver(index, key, outline))
        return self._analyzer
