"""Holds the records of a project's plain files, apart from those of its Java."""

from collections.abc import Collection, Iterator
from pathlib import Path

from foretype_models.languages.plain.files import is_indexed
from foretype_models.languages.registry import language_of
from foretype_models.text.language import Language
from foretype_server.indexing.child import Child
from foretype_server.indexing.file_index import FileIndex
from foretype_server.indexing.scan import Scan, ScannedFile, stamp_of

MOST_PLAIN_BYTES = 12_000_000  # about 25 seconds of indexing


def is_plain(key: str) -> bool:
    return bool((language := language_of(key)) and language.is_plain)


def plain_sources(found: Scan, languages: Collection[Language]) -> dict[str, ScannedFile]:
    """The plain files that are indexed. Past the limit, those that changed last are taken."""
    stamps = {
        key: stamp
        for key, entry, admits in found.others
        if language_of(key) in languages and is_indexed(key, 0) and admits(entry.name)
        if (stamp := stamp_of(entry)) and is_indexed(key, stamp.size)
    }
    sources, room = {}, MOST_PLAIN_BYTES
    for key in sorted(stamps, key=lambda it: (-stamps[it].changed, it)):
        if (room := room - stamps[key].size) >= 0:
            sources[key] = ScannedFile(stamps[key], generated=False)
    return sources


class PlainIndex(FileIndex):
    most_inline_bytes = 30_000  # their lexers are slow, and would hold up the keystrokes

    def __init__(self, root: Path, child: Child, languages: Collection[Language]) -> None:
        super().__init__(root, child)
        self.languages = languages

    def follow(self, found: Scan | None, touched: set[str], edited: set[str]) -> Iterator[str]:
        """Reads what a scan found changed, or else the `touched` files. Yields each key once it is read."""
        if found is None:
            stamps = {it: stamp_of(self._root / it) for it in touched & self.files.keys()}
            unread = {it: ScannedFile(stamp, generated=False) for it, stamp in stamps.items() if stamp}
        else:
            sources = plain_sources(found, self.languages)
            self.retain(sources)
            self.link_targets = found.link_targets
            unread = {it: sources[it] for it in self.outdated(sources) | (touched & sources.keys())}
        return self.read_files(unread, edited)
