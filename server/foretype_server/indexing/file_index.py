"""Holds a record of each file of a project: of its text on disk, or of unsaved edits that have settled."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from foretype_models.project.record import FileRecord
from foretype_models.text.source_file import MAX_SOURCE_BYTES
from foretype_server.indexing.buffers import Buffer
from foretype_server.indexing.builds.build import Build
from foretype_server.indexing.child import Child
from foretype_server.indexing.reading import (
    ReadRequest,
    ReadResult,
    digest_of,
    language_of_record,
    read_all,
    read_now,
)
from foretype_server.indexing.record_table import IndexEntry
from foretype_server.indexing.scan import FileOrigin, Scan, ScannedFile, Stamp, origin_of, stamp_of

_UNSAVED = Stamp(0, 2**63 - 1)  # newer than any file


class FileIndex:
    most_inline_bytes = 200_000

    def __init__(self, root: Path, child: Child) -> None:
        self.files: dict[str, IndexEntry] = {}
        self.link_targets: set[str] = set()
        self._root, self._child = root, child
        self._skipped: dict[str, Stamp] = {}
        self._problems: dict[str, str] = {}
        self._drafts: dict[str, IndexEntry] = {}
        self._buffers_read: dict[str, Buffer] = {}
        self._reported: dict[str, IndexEntry] = {}

    @property
    def problem(self) -> str | None:
        problems = self._problems.copy()
        for key, problem in problems.items():
            others = f" ({len(problems) - 1:,} more files have a problem)" if len(problems) > 1 else ""
            return f"{key} {problem}{others}"
        return None

    def retain(self, sources: Mapping[str, ScannedFile]) -> None:
        self.files = {key: entry for key, entry in self.files.items() if key in sources}
        self._skipped = {key: stamp for key, stamp in self._skipped.items() if key in sources}
        self._problems = {key: problem for key, problem in self._problems.items() if key in sources}

    def outdated(self, sources: Mapping[str, ScannedFile]) -> set[str]:
        stamps = self._skipped | {key: entry.stamp for key, entry in self.files.items()}
        return {key for key, source in sources.items() if stamps.get(key) != source.stamp}

    def known_sources(self, keys: Collection[str], build: Build) -> dict[str, ScannedFile] | None:
        """Looks at indexed files without a scan. Returns None if one is new, gone or no longer read."""
        found = Scan()
        for key in keys:
            stamp, origin = stamp_of(self._root / key), origin_of(self._root, key, self.link_targets)
            if key not in self.files or stamp is None or origin is FileOrigin.EXCLUDED:
                return None
            found.sources[key] = ScannedFile(stamp, origin is FileOrigin.GENERATED)
        found.follow_encodings(build)
        return found.sources

    def read_files(self, sources: Mapping[str, ScannedFile], edited: Collection[str]) -> Iterator[str]:
        """Yields each key once it is read, the most recently changed first."""
        requests = [
            ReadRequest(key, self._root / key, it.generated, self._digest_on_disk(key), it.encoding)
            for key, it in sorted(sources.items(), key=lambda item: -item[1].stamp.changed)
        ]
        small = {
            key for key in edited if key in sources and sources[key].stamp.size <= self.most_inline_bytes
        }
        for key, result in self._read(requests, small):
            stamp, earlier = sources[key].stamp, self.files.pop(key, None)
            self._skipped.pop(key, None)
            self._problems.pop(key, None)
            if result.packed:
                self.files[key] = _entry(key, stamp, result)
            elif result.digest and earlier:
                self.files[key] = replace(earlier, stamp=stamp)
            else:
                self._skipped[key] = stamp
            if result.problem:
                self._problems[key] = result.problem
            yield key

    def read_buffers(self, buffers: Mapping[str, Buffer], now: float) -> None:
        unsaved = {key: it.unsaved_text for key, it in buffers.items() if it.unsaved_text is not None}
        self._drafts = {key: draft for key, draft in self._drafts.items() if key in unsaved}
        self._buffers_read = {key: it for key, it in self._buffers_read.items() if it is buffers.get(key)}
        requests = []
        for key, text in unsaved.items():
            if now < buffers[key].counted_at or key in self._buffers_read:
                continue
            self._buffers_read[key] = buffers[key]
            self._drafts.pop(key, None)
            if len(text) <= MAX_SOURCE_BYTES and digest_of(text) != self._digest_on_disk(key):
                origin = origin_of(self._root, key, self.link_targets)
                if origin is not FileOrigin.EXCLUDED:
                    requests.append(ReadRequest(key, text, origin is FileOrigin.GENERATED))
        small = {key for key, text in unsaved.items() if len(text) <= self.most_inline_bytes}
        for key, result in self._read(requests, small):
            if result.packed:
                self._drafts[key] = _entry(key, _UNSAVED, result)

    def take_changes(self, leaving_out: set[str] | None = None) -> dict[str, FileRecord | None]:
        """Returns the records that changed since the last call, with None for a file that is gone."""
        present = self.files | self._drafts
        for key in leaving_out or ():
            present.pop(key, None)
        earlier, self._reported = self._reported, present
        if present == earlier:
            return {}
        changes: dict[str, FileRecord | None] = dict.fromkeys(earlier.keys() - present.keys())
        for key, entry in present.items():
            if (old := earlier.get(key)) is not entry and (old is None or old.packed != entry.packed):
                changes[key] = entry.record
        return changes

    def newest_first(self, records: Mapping[str, FileRecord]) -> dict[str, FileRecord]:
        changed = dict.fromkeys(records, 0) | {key: it.stamp.changed for key, it in self._reported.items()}
        return {key: records[key] for key in sorted(sorted(records), key=changed.__getitem__, reverse=True)}

    def _read(self, requests: list[ReadRequest], inline: set[str]) -> Iterator[tuple[str, ReadResult]]:
        """Reads small edited files here: completing parses them anyway, and a process costs more to start."""
        yield from ((it.key, read_now(it)) for it in requests if it.key in inline)
        yield from read_all(self._child, [it for it in requests if it.key not in inline])

    def _digest_on_disk(self, key: str) -> str:
        return self.files[key].digest if key in self.files else ""


def _entry(key: str, stamp: Stamp, result: ReadResult) -> IndexEntry:
    return IndexEntry(
        stamp, result.digest, result.packed, FileRecord.from_bytes(result.packed, language_of_record(key))
    )
