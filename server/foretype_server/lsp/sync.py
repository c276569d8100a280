"""Keeps the session in step with the editor's documents, folders and files."""

from collections.abc import Iterable
from pathlib import Path

from foretype_server.engine.document import Document, Encoding
from foretype_server.engine.session import Session
from foretype_server.lsp.connection import Json
from foretype_server.lsp.positions import offset_of, path_of


class DocumentSync:
    def __init__(self, session: Session, encoding: Encoding) -> None:
        self._session = session
        self._encoding = encoding

    def add_first_folders(self, initialize: Json) -> None:
        root = initialize.get("rootUri")
        for folder in _paths(initialize.get("workspaceFolders") or ([{"uri": root}] if root else [])):
            self._session.add_folder(folder)

    def folders_changed(self, params: Json) -> None:
        for folder in _paths(params["event"]["removed"]):
            self._session.remove_folder(folder)
        for folder in _paths(params["event"]["added"]):
            self._session.add_folder(folder)

    def files_changed(self, params: Json) -> None:
        self._session.workspace.files_changed(_paths(params["changes"]))

    def opened(self, params: Json) -> None:
        uri, text = params["textDocument"]["uri"], params["textDocument"]["text"]
        editor_id = params["textDocument"].get("languageId") or "java"
        self._session.open(uri, Document(text, path_of(uri), self._encoding, editor_id))

    def changed(self, params: Json) -> None:
        document = self._session.documents.get(params["textDocument"]["uri"])
        if document is None:
            return
        for change in params["contentChanges"]:
            start, end = 0, len(document.text)
            if span := change.get("range"):
                start, end = sorted((offset_of(document, span["start"]), offset_of(document, span["end"])))
            self._session.replace(document, start, end, change["text"])
        self._session.edited(document)

    def moved(self, params: Json) -> None:
        if document := self._session.documents.get(params["textDocument"]["uri"]):
            self._session.rested(document, offset_of(document, params["position"]))

    def saved(self, params: Json) -> None:
        if document := self._session.documents.get(params["textDocument"]["uri"]):
            self._session.saved(document)

    def closed(self, params: Json) -> None:
        self._session.close(params["textDocument"]["uri"])


def _paths(items: Iterable[Json]) -> list[Path]:
    return [path for item in items if (path := path_of(item["uri"]))]
