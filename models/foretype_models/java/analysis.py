"""What the declarations say about a place in an open file, however half written that is."""

from dataclasses import dataclass

from foretype_models.java.declarations import UNNAMED_CLASS, Outline
from foretype_models.java.index import TypeIndex
from foretype_models.java.limits import MAX_CACHED_NAMES, TooDeepError
from foretype_models.java.resolver import Resolver
from foretype_models.java.situation import Situation
from foretype_models.java.skeleton import Skeleton, skeleton
from foretype_models.java.surroundings import SurroundingsReader
from foretype_models.java.survey import Surveyor


@dataclass(frozen=True)
class Scope:
    outline: Outline
    _enclosing: str = ""
    _skeleton: Skeleton | None = None
    _surveyor: Surveyor | None = None

    def situation(self, tokens: list[str]) -> Situation:
        """`tokens` are the last before the next word. They may go on past the cursor, as ghost text does."""
        if self._surveyor and self._skeleton:
            resolver = self._surveyor.resolver
            outer = resolver.find(self._enclosing or UNNAMED_CLASS) or resolver.file
            declaration = self._skeleton.continued(tokens)
            previous = tokens[-len(declaration) - 1] if len(tokens) > len(declaration) else ""
            try:
                return self._surveyor.survey(outer, declaration, previous)
            except (TooDeepError, RecursionError):  # each limit fits the stack, but not all of them at once
                pass
        return Situation(after_dot=tokens[-1:] in (["."], ["::"]))


class Analysis:
    """One for each open file. It holds caches only, so it answers as a fresh one would."""

    def __init__(self) -> None:
        self._reader = SurroundingsReader()
        self._surveyor: Surveyor | None = None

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
        return Scope(around.outline, around.enclosing, tokens, self._surveyor_for(index, key, around.outline))

    def _surveyor_for(self, index: TypeIndex, key: str, outline: Outline) -> Surveyor:
        if self._surveyor:
            known = self._surveyor.resolver
            is_current = known.index is index and known.key == key
            if (
                is_current
                and known.size < MAX_CACHED_NAMES
                and (known.outline is outline or known.outline == outline)
            ):
                return self._surveyor
        self._surveyor = Surveyor(Resolver(index, key, outline))
        return self._surveyor
