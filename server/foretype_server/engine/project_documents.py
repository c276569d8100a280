"""Gives next edit the other files of a project, as the editor has them or else as they are on disk."""

from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from foretype_server.engine.document import Document
from foretype_server.indexing.builds.build import declared_encoding
from foretype_server.indexing.reading import read_source


class ProjectDocuments:
    """The documents of one file's project, by key. Each is read at most once."""

    def __init__(
        self,
        document: Document,
        key: str,
        open_documents: Iterable[Document],
        before_reading: Callable[[], None],
    ) -> None:
        self._before_reading = before_reading
        self._encoding = document.encoding
        self._open = {it.path: it for it in open_documents}
        self._by_key = {key: document}
        # The root is spelled as the editor spells it, links and all, so that it knows its own files.
        path, depth = document.path, len(PurePosixPath(key).parts)
        self._root = path.parents[depth - 1] if path and path.as_posix().endswith(f"/{key}") else None

    def __getitem__(self, key: str) -> Document:
        """One that `text_of` has found."""
        return self._by_key[key]

    def text_of(self, key: str) -> str | None:
        if key not in self._by_key:
            self._before_reading()
            if not self._root or not (document := self._load(self._root / key)):
                return None
            self._by_key[key] = document
        return self._by_key[key].text

    def _load(self, path: Path) -> Document | None:
        if path in self._open:
            return self._open[path]
        text = read_source(path)
        if text and "\ufffd" in text:  # it is not UTF-8, so the build files are worth reading
            text = read_source(path, declared_encoding(path))
        return None if text is None else Document(text, path, self._encoding)
