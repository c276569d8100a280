"""One editor's state: its settings, folders and open documents, and the model that serves them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.completion.items import Completion
from foretype_models.completion.next_edit.offers import NextEdits
from foretype_models.completion.suggestion import Suggestion
from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.languages.registry import PLAIN_LANGUAGES
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE
from foretype_models.predictor import Predictor
from foretype_models.text.lines import rest_of_line
from foretype_models.text.shared_edits import edits_seen_from
from foretype_models.text.source_file import MAX_SOURCE_BYTES
from foretype_server.engine.caches import DocumentCaches
from foretype_server.engine.document import Document
from foretype_server.engine.ghost_state import GhostState
from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.process_state import ProcessState
from foretype_server.engine.project_documents import ProjectDocuments
from foretype_server.engine.recent_edits import RecentEdits
from foretype_server.engine.settings import Settings, environment_problems, with_absolute_paths
from foretype_server.engine.state_commands import forget
from foretype_server.engine.workspace import Workspace
from foretype_server.indexing.paths import is_secret, real

_COMPANION_ITEMS = 3
_COMPANION_PROBABILITY = 0.15
_TOO_LARGE = "too large"


class Session:
    """What the protocol's handlers call, from one thread. Only `on_status_change` is called from another."""

    def __init__(
        self,
        options: object,
        warn: Callable[[str], None],
        on_status_change: Callable[[], None],
        shared: ProcessState | None = None,
        working_folder: Path = Path(),
    ) -> None:
        self.settings = Settings()
        self.documents: dict[str, Document] = {}
        self.recent_edits = RecentEdits()
        self._shared = shared or ProcessState(ProjectPool(is_shared=False))
        self.ghosts = GhostState(self._shared.pretrained, on_status_change)
        self._working_folder = working_folder
        self._warn = warn
        self._on_status_change = on_status_change
        self._folders: list[Path] = []
        self._unsaved: set[Document] = set()
        self._secrets: set[Document] = set()  # their text is not even kept
        self._cursor: tuple[Document, int] | None = None  # where the next keystroke is likeliest
        self._is_cursor_new = False
        self._read_settings(options)
        self._start(*(self._own_weights() or (SHIPPED_ATTENTIVE, self._shared.predictor())))
        self.ghosts.configure(self.settings)

    def end(self) -> None:
        self.ghosts.leave_model()
        self.workspace.close()

    def configure(self, options: object) -> None:
        old = self.settings
        self._read_settings(options)
        self.ghosts.configure(self.settings)
        if self.settings.learn != old.learn:
            self.workspace.set_learn(self.settings.learn)
        self._settle_languages()
        if (self.settings.checkpoint or SHIPPED_ATTENTIVE) == self._checkpoint:
            return
        if own := self._own_weights():
            self._restart(*own)
        elif self._checkpoint != SHIPPED_ATTENTIVE:
            self._restart(SHIPPED_ATTENTIVE, self._shared.predictor())

    def add_folder(self, folder: Path) -> None:
        if folder not in self._folders:
            self._folders.append(folder)
            self._read_folder(folder)

    def remove_folder(self, folder: Path) -> None:
        if folder in self._folders:
            self._folders.remove(folder)
            self.workspace.remove_folder(folder)

    def forget_typing(self) -> None:
        """Forgets the recent edits, and which ghost text they passed over."""
        self.recent_edits.clear()
        self.ghosts.forget()

    def forget(self) -> None:
        self.forget_typing()
        if self.predictor.uses_the_project:
            self.workspace.forget()
        else:  # no project is open, but other weights may have stored these folders
            for folder in self._folders:
                forget(real(folder))

    def open(self, name: str, document: Document) -> None:
        self.close(name)
        self.documents[name] = document
        if is_secret(document.path or Path(name.partition("?")[0])):
            self._secrets.add(document)
            document.replace(0, len(document.text), "")
        self._moved(document, max(document.text.rfind("}"), 0), reads_ahead=False)

    def why_off(self, document: Document) -> str | None:
        """In a few words, why a document gets no suggestions."""
        if document in self._secrets:
            return "may hold secrets"
        if not self.settings.serves(document.language, document.editor_id):
            return "not in the setting languages"
        return _TOO_LARGE if document.is_too_large else None

    def is_companion(self, document: Document) -> bool:
        return self.settings.is_companion(document.language, document.editor_id)

    def rested(self, document: Document, offset: int) -> None:
        """The cursor has come to rest. The pretrained model reads ahead only at the end of a line."""
        is_at_end = not rest_of_line(document.text, offset).strip()
        self._moved(document, offset, reads_ahead=is_at_end and not self.why_off(document))

    def replace(self, document: Document, start: int, end: int, text: str) -> None:
        """Makes one change. Call `edited` after the last change of a message."""
        if document in self._secrets:
            return
        if self.why_off(document) in (None, _TOO_LARGE):
            self.recent_edits.changing(document, start, end, text)
        document.replace(start, end, text)
        self._moved(document, start + len(text), reads_ahead=False)
        self.ghosts.stop_drafting()

    def edited(self, document: Document) -> None:
        self.recent_edits.changed(
            document, self.workspace.locate(document.path)[0], self._project_of(document)
        )
        if document.path and not self.why_off(document):
            self._unsaved.add(document)
            self.workspace.edited(document.path, document.text)

    def saved(self, document: Document) -> None:
        self._unsaved.discard(document)
        if document.path:
            self.workspace.saved(document.path)

    def close(self, name: str) -> None:
        if document := self.documents.pop(name, None):
            self._unsaved.discard(document)
            self._secrets.discard(document)
            self.caches.release(document)
            if self._cursor and self._cursor[0] is document:
                self._cursor = None
            if document.path:
                self.workspace.closed(document.path)

    def complete(self, document: Document, offset: int) -> Completion:
        """Returns the predictor's list for a position, less what the settings turn off."""
        query, settings = self._query(document, offset), self.settings
        if query is None:
            return Completion(offset, offset, [])
        is_companion = self.is_companion(document)
        count = min(settings.top_k, _COMPANION_ITEMS) if is_companion else settings.top_k
        session, history = self.caches.session_of(document), self.ghosts.history_of(document)
        completion = self.predictor.complete(session, query, count, history)
        if is_companion and completion.crosses_languages:  # the other server has nothing here
            completion = self.predictor.complete(session, query, settings.top_k, history)
            is_companion = False
        found = completion.suggestions
        if is_companion:
            found = [it for it in found if it.confidence >= _COMPANION_PROBABILITY]
        if not settings.insert_parentheses:
            found = [it.without_call() for it in found]
        if not settings.auto_import:
            found = [it.without_imports() for it in found]
        return replace(completion, suggestions=found)

    def inline_completion(self, document: Document, offset: int, request: GhostRequest) -> Suggestion | None:
        """Returns the predictor's ghost text for a position, less what the settings turn off."""
        settings = self.settings
        if not settings.ghost_text or (query := self._query(document, offset)) is None:
            return None
        request = self.ghosts.attached_to(replace(request, threshold=settings.ghost_threshold), document)
        ghost = self.predictor.inline_completion(self.caches.session_of(document), query, request)
        self.ghosts.plan_reading(True)
        return ghost.without_imports() if ghost and not settings.auto_import else ghost

    def next_edits(
        self, document: Document, offset: int, between_files: Callable[[], None], are_all_wanted: bool
    ) -> tuple[NextEdits, ProjectDocuments]:
        """Returns the edits that the recent ones lead to, and the documents that they are in."""
        query, recent = self._query_at(document, offset), self.recent_edits
        documents = ProjectDocuments(document, query.key, self.documents.values(), between_files)
        if not self.settings.next_edit or self.why_off(document):
            return NextEdits(), documents
        # Rules are read from the edits as they were made. Next edit itself decides what may leave a file.
        query = replace(query, edits=tuple(recent.all(self._project_of(document))))
        found = self.predictor.next_edits(recent.history, query, documents.text_of, are_all_wanted)
        if not self.settings.auto_import:
            found = replace(found, edits=[it.without_imports() for it in found.edits])
        return found, documents

    def work_ahead(self) -> Iterator[None]:
        """Warms the caches at the cursor, in short steps. Drop the iterator before any other call."""
        self.ghosts.stop_drafting()  # no request is waiting now, so any draft is of one that was given up
        if self._cursor is None or self.why_off(self._cursor[0]):
            return
        document, offset = self._cursor
        # Resting editors must not take each other's caches back at every change of status.
        if self._is_cursor_new or self.caches.is_warm(document):
            self._is_cursor_new = False
            query = self._query_at(document, offset)
            self.ghosts.read_ahead(query)
            yield from self.predictor.prepare(self.caches.session_of(document), query)

    def _moved(self, document: Document, offset: int, reads_ahead: bool) -> None:
        self._cursor, self._is_cursor_new = (document, offset), True
        self.ghosts.plan_reading(reads_ahead)

    def _read_folder(self, folder: Path) -> None:
        if self.predictor.uses_the_project:
            self.workspace.add_folder(folder)

    def _project_of(self, document: Document) -> Path | Document:
        """A document outside every folder is a project of its own."""
        return (document.path and self.workspace.root_of(document.path)) or document

    def _query(self, document: Document, offset: int) -> Query | None:
        if (reason := self.why_off(document)) == _TOO_LARGE:
            name = document.path.name if document.path else "This buffer"
            self._warn(f"{name} is over {MAX_SOURCE_BYTES / 1e6:g} MB, so it gets no completions.")
        if reason:
            return None
        self.workspace.typing()
        self._cursor = document, offset
        return self._query_at(document, offset)

    def _query_at(self, document: Document, offset: int) -> Query:
        key, snapshot = self.workspace.locate(document.path)
        edits = edits_seen_from(key, self.recent_edits.all(self._project_of(document)))
        weight = None if document.language.is_plain else self.settings.dynamic_weight  # it weighs networks
        return Query(
            document.text,
            offset,
            key,
            snapshot,
            weight,
            edits,
            language=document.language,
        )

    def _read_settings(self, options: object) -> None:
        options = with_absolute_paths(options, self._working_folder)
        self.settings, problems = self.settings.updated(options)
        for problem in (*problems, *environment_problems()):
            self._warn(problem)

    def _own_weights(self) -> tuple[Path, Predictor] | None:
        path = self.settings.checkpoint
        try:
            return (path, self._shared.predictor(path)) if path else None
        except ForetypeError as error:
            self._warn(f"{error}. The shipped weights are used instead.")
            return None

    def _start(self, checkpoint: Path, predictor: Predictor) -> None:
        self._checkpoint, self.predictor = checkpoint, predictor
        self.caches = DocumentCaches(predictor, self._shared.caches)
        self.workspace = Workspace(predictor, self.settings.learn, self._on_status_change, self._shared.pool)
        self._settle_languages()

    def _settle_languages(self) -> None:
        self.workspace.set_languages(frozenset(filter(self.settings.serves, PLAIN_LANGUAGES)))

    def _restart(self, checkpoint: Path, predictor: Predictor) -> None:
        """Switches to other weights. That takes a new workspace, whose dynamic copies grow from them."""
        old = self.workspace
        self._start(checkpoint, predictor)
        for folder in self._folders:
            self._read_folder(folder)
        old.close()  # only now, or a shared project could learn in between
        for document in list(self._unsaved):
            self.edited(document)
