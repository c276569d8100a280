"""Keeps the caches that make the next keystroke in a document fast, within a bound on their number."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakSet

from foretype_models.predictor import Predictor
from foretype_models.ranking.session import DocumentSession
from foretype_server.engine.document import Document
from foretype_server.indexing.memory import release_free_memory

_WARM_DOCUMENTS = 3
_WARM_IN_ALL = 16  # for all editors of a service
_uses = itertools.count()


@dataclass
class _Entry:
    session: DocumentSession
    last_use: int = 0


class DocumentCaches:
    """Holds the predictor's sessions for one editor's documents, and drops the least recently used."""

    def __init__(self, predictor: Predictor, peers: "WeakSet[DocumentCaches]") -> None:
        """`peers` are the caches of the process's other editors, which share one bound."""
        self._predictor = predictor
        self._warm: dict[Document, _Entry] = {}
        self._peers = peers
        self._peers.add(self)

    def is_warm(self, document: Document) -> bool:
        return document in self._warm

    def release(self, document: Document) -> None:
        if self._warm.pop(document, None):
            release_free_memory()

    def session_of(self, document: Document) -> DocumentSession:
        if document not in self._warm:
            self._make_room([self], _WARM_DOCUMENTS)
            self._make_room(self._peers, _WARM_IN_ALL)
            self._warm[document] = _Entry(self._predictor.open(document.language))
        self._warm[document].last_use = next(_uses)
        return self._warm[document].session

    @staticmethod
    def _make_room(owners: Iterable["DocumentCaches"], most: int) -> None:
        by_use = {it.last_use: (one, document) for one in owners for document, it in one._warm.items()}
        if len(by_use) >= most:
            owner, document = by_use[min(by_use)]
            owner.release(document)
