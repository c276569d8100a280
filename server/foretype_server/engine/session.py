"""One editor's state: its settings, folders and open documents, and the model that serves them."""

from collections.abc import Callable, Iterator
from pathlib import Path

from foretype_models.completion.ghost.line import Ghost
from foretype_models.completion.items import Completion
from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.java.syntax.source_text import MAX_SOURCE_BYTES
from foretype_models.networks.pointer.checkpoint import SHIPPED_CHECKPOINT
from foretype_models.predictor import Predictor
from foretype_server.engine import stored_state
from foretype_server.engine.completer import Completer
from foretype_server.engine.document import Document
from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.process_state import ProcessState
from foretype_server.engine.settings import Settings
from foretype_server.engine.workspace import Workspace


class Session:
    """Use it from one thread. Only `on_status_change` is called from another."""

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
        self._shared = shared or ProcessState(ProjectPool(is_shared=False))
        self._working_folder = working_folder
        self._warn = warn
        self._on_status_change = on_status_change
        self._folders: list[Path] = []
        self._unsaved: set[Document] = set()
        self._cursor: tuple[Document, int] | None = None  # where the next keystroke is likeliest
        self._is_cursor_new = False
        self._read_settings(options)
        self._start(*(self._own_weights() or (SHIPPED_CHECKPOINT, self._shared.predictor())))

    def configure(self, options: object) -> None:
        old = self.settings
        self._read_settings(options)
        if self.settings.learn != old.learn:
            self.workspace.set_learn(self.settings.learn)
        if (self.settings.checkpoint or SHIPPED_CHECKPOINT) == self._checkpoint:
            return
        if own := self._own_weights():
            self._restart(*own)
        elif self._checkpoint != SHIPPED_CHECKPOINT:
            self._restart(SHIPPED_CHECKPOINT, self._shared.predictor())

    def add_folder(self, folder: Path) -> None:
        if folder not in self._folders:
            self._folders.append(folder)
            self._read_folder(folder)

    def remove_folder(self, folder: Path) -> None:
        if folder in self._folders:
            self._folders.remove(folder)
            self.workspace.remove_folder(folder)

    def forget(self) -> None:
        if self.completer.predictor.uses_the_project:
            self.workspace.forget()
        else:  # no project is open, but other weights may have stored these folders
            for folder in self._folders:
                stored_state.forget(folder, folder)

    def open(self, name: str, document: Document) -> None:
        self.close(name)
        self.documents[name] = document
        self.moved(document, max(document.text.rfind("}"), 0))

    def moved(self, document: Document, offset: int) -> None:
        self._cursor, self._is_cursor_new = (document, offset), True

    def edited(self, document: Document) -> None:
        if document.path and not document.is_too_large:
            self._unsaved.add(document)
            self.workspace.edited(document.path, document.text)

    def saved(self, document: Document) -> None:
        self._unsaved.discard(document)
        if document.path:
            self.workspace.saved(document.path)

    def close(self, name: str) -> None:
        if document := self.documents.pop(name, None):
            self._unsaved.discard(document)
            self.completer.release(document)
            if self._cursor and self._cursor[0] is document:
                self._cursor = None
            if document.path:
                self.workspace.closed(document.path)

    def complete(self, document: Document, offset: int) -> Completion:
        query = self._query(document, offset)
        if query is None:
            return Completion(offset, offset, [])
        return self.completer.complete(document, query, self.settings)

    def continue_line(self, document: Document, offset: int, selected: str) -> Ghost | None:
        query = self._query(document, offset) if self.settings.ghost_text else None
        return self.completer.continue_line(document, query, self.settings, selected) if query else None

    def work_ahead(self) -> Iterator[None]:
        """Short steps that make the next answer quick. Drop them before any other call."""
        if self._cursor is None or self._cursor[0].is_too_large:
            return
        document, offset = self._cursor
        # Resting editors must not take each other's caches back at every change of status.
        if self._is_cursor_new or self.completer.is_warm(document):
            self._is_cursor_new = False
            yield from self.completer.prepare(document, self._query_at(document, offset))

    def _read_folder(self, folder: Path) -> None:
        if self.completer.predictor.uses_the_project:
            self.workspace.add_folder(folder)

    def _query(self, document: Document, offset: int) -> Query | None:
        if document.is_too_large:
            name = document.path.name if document.path else "This buffer"
            self._warn(f"{name} is over {MAX_SOURCE_BYTES / 1e6:g} MB, so it gets no completions.")
            return None
        self.workspace.typing()
        self._cursor = document, offset
        return self._query_at(document, offset)

    def _query_at(self, document: Document, offset: int) -> Query:
        key, knowledge = self.workspace.locate(document.path)
        return Query(document.text, offset, key, knowledge, self.settings.dynamic_weight)

    def _read_settings(self, options: object) -> None:
        self.settings, problems = self.settings.updated(_anchored(options, self._working_folder))
        for problem in problems:
            self._warn(problem)

    def _own_weights(self) -> tuple[Path, Predictor] | None:
        path = self.settings.checkpoint
        try:
            return (path, self._shared.predictor(path)) if path else None
        except ForetypeError as error:
            self._warn(f"{error}. The shipped weights are used instead.")
            return None

    def _start(self, checkpoint: Path, predictor: Predictor) -> None:
        self._checkpoint = checkpoint
        self.completer = Completer(predictor, self._shared.completers)
        self.workspace = Workspace(
            predictor.checkpoint, checkpoint, self.settings.learn, self._on_status_change, self._shared.pool
        )

    def _restart(self, checkpoint: Path, predictor: Predictor) -> None:
        """A workspace's dynamic copies descend from one static network, so other weights need a new one."""
        old = self.workspace
        self._start(checkpoint, predictor)
        for folder in self._folders:
            self._read_folder(folder)
        old.close()  # only now, or a shared project could learn in between
        for document in list(self._unsaved):
            self.edited(document)


def _anchored(options: object, folder: Path, is_section: bool = False) -> object:
    """A relative `checkpoint` starts from the editor's working folder, which a service does not share."""
    if not isinstance(options, dict):
        return options
    if "foretype" in options and not is_section:
        return {"foretype": _anchored(options["foretype"], folder, is_section=True)}
    path = options.get("checkpoint")
    if path and isinstance(path, str) and not path.startswith(("~/", "~\\")):
        return {**options, "checkpoint": str(folder / path)}
    return options
