"""What the declarations say about a place in an open file, however half written that is."""

from dataclasses import dataclass

from foretype_models.java.syntax.declarations import UNNAMED_CLASS, Outline
from foretype_models.java.syntax.limits import MAX_CACHED_NAMES, TooDeepError
from foretype_models.java.syntax.skeleton import Skeleton, skeleton
from foretype_models.java.syntax.surroundings import SurroundingsReader
from foretype_models.java.types.index import TypeIndex
from foretype_models.java.types.resolver import Resolver
from foretype_models.java.types.scope_analyzer import ScopeAnalyzer
from foretype_models.java.types.semantic_context import SemanticContext


@dataclass(frozen=True)
class Scope:
    outline: Outline
    _enclosing: str = ""
    _skeleton: Skeleton | None = None
    _analyzer: ScopeAnalyzer | None = None

    def semantics(self, tokens: list[str]) -> SemanticContext:
        """`tokens` are the last before the next word. They may go on past the cursor, as ghost text does."""
        if self._analyzer and self._skeleton:
            resolver = self._analyzer.resolver
            outer = resolver.find(self._enclosing or UNNAMED_CLASS) or resolver.file
            declaration = self._skeleton.continued(tokens)
            previous = tokens[-len(declaration) - 1] if len(tokens) > len(declaration) else ""
            try:
                return self._analyzer.survey(outer, declaration, previous)
            except (TooDeepError, RecursionError):  # each limit fits the stack, but not all of them at once
                pass
        return SemanticContext(after_dot=tokens[-1:] in (["."], ["::"]))


class Analysis:
    """One for each open file. It holds caches only, so it answers as a fresh one would."""

    def __init__(self) -> None:
        self._reader = SurroundingsReader()
        self._analyzer: ScopeAnalyzer | None = None

    def scope_at(self, text: str, offset: int, index: TypeIndex, key: str) -> Scope:
        """`text` lacks the word under the cursor. It replaces the file that `index` has under `key`."""
        try:
            around = self._reader.read(text, offset)
        except TooDeepError:
            return Scope(Outline())
        try:
            tokens = skeleton(text, around.lead, around.start, offset)
        except TooDeepError:
            return Scope(around.outline)
        return Scope(around.outline, around.enclosing, tokens, self._analyzer_for(index, key, around.outline))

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
