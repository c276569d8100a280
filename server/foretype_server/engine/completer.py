"""What is offered at a place in a document: the predictor's answer, shaped by the settings."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakSet

from foretype_models.completion.ghost.line import Ghost
from foretype_models.completion.items import Completion
from foretype_models.experts.context import Query
from foretype_models.java.imports.layout import import_insertion
from foretype_models.java.syntax.declarations import Import
from foretype_models.predictor import Predictor
from foretype_models.ranking.session import DocumentSession
from foretype_server.engine.document import Document
from foretype_server.engine.settings import Settings

_WARM_DOCUMENTS = 3
_WARM_IN_ALL = 16  # for all editors of a service
_COMPANION_ITEMS = 3
_COMPANION_PROBABILITY = 0.15
_uses = itertools.count()


@dataclass
class _Caches:
    context: DocumentSession
    last_use: int = 0
    head: str = ""  # the start of the text, on which `insertions` depend
    insertions: dict[Import, tuple[int, str]] = field(default_factory=dict)


class Completer:
    def __init__(self, predictor: Predictor, peers: "WeakSet[Completer] | None" = None) -> None:
        """It joins `peers`, whose caches are bounded together."""
        self.predictor = predictor
        self._warm: dict[Document, _Caches] = {}
        self._peers = WeakSet() if peers is None else peers
        self._peers.add(self)

    def complete(self, document: Document, query: Query, settings: Settings) -> Completion:
        count = min(settings.top_k, _COMPANION_ITEMS) if settings.companion else settings.top_k
        completion = self.predictor.complete(self._caches(document).context, query, count)
        found = completion.suggestions
        if settings.companion:
            found = [it for it in found if it.probability >= _COMPANION_PROBABILITY]
        if not settings.insert_parentheses:
            found = [replace(it, call="no") for it in found]
        if not settings.auto_import:
            found = [replace(it, needs_import=None) for it in found]
        return replace(completion, suggestions=found)

    def continue_line(
        self, document: Document, query: Query, settings: Settings, selected: str
    ) -> Ghost | None:
        context = self._caches(document).context
        ghost = self.predictor.continue_line(context, query, settings.ghost_threshold, selected)
        return replace(ghost, imports=()) if ghost and not settings.auto_import else ghost

    def prepare(self, document: Document, query: Query) -> Iterator[None]:
        return self.predictor.prepare(self._caches(document).context, query)

    def import_insertion(self, document: Document, needed: Import) -> tuple[int, str]:
        """The offset at which the import goes, and its text."""
        caches, text = self._caches(document), document.text
        if not (caches.head and text.startswith(caches.head)):
            caches.head, caches.insertions = _head(caches.context, text), {}
        if needed not in caches.insertions:
            caches.insertions[needed] = import_insertion(text, needed)
        return caches.insertions[needed]

    def is_in_code(self, document: Document, offset: int) -> bool:
        buffer = self._caches(document).context.buffer
        buffer.update(document.text)
        return buffer.cursor(offset) is not None

    def is_warm(self, document: Document) -> bool:
        return document in self._warm

    def release(self, document: Document) -> None:
        self._warm.pop(document, None)

    def _caches(self, document: Document) -> _Caches:
        if document not in self._warm:
            self._make_room([self], _WARM_DOCUMENTS)
            self._make_room(self._peers, _WARM_IN_ALL)
            self._warm[document] = _Caches(self.predictor.open())
        self._warm[document].last_use = next(_uses)
        return self._warm[document]

    @staticmethod
    def _make_room(completers: Iterable["Completer"], most: int) -> None:
        by_use = {it.last_use: (one, document) for one in completers for document, it in one._warm.items()}
        if len(by_use) >= most:
            owner, document = by_use[min(by_use)]
            owner.release(document)


def _head(context: DocumentSession, text: str) -> str:
    """Up to the end of the line that opens the first type's body. Empty while there is no such line."""
    buffer = context.buffer
    buffer.update(text)
    if "{" not in buffer.tokens:
        return ""
    brace = buffer.tokens.index("{")
    if buffer.tokens[:1] == ["@"]:  # the brace may be in an annotation above the package and the imports
        return ""
    return text[: text.find("\n", buffer.starts[brace]) + 1]
