"""Finds a file's project and loads what is stored of it, for the commands that run without a server."""

import os
from contextlib import suppress
from itertools import chain
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.languages.registry import PLAIN_LANGUAGES
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.builds.build import Build
from foretype_server.indexing.paths import nearest_files, real, repository_of
from foretype_server.indexing.plain_index import is_plain, plain_sources
from foretype_server.indexing.reading import ReadRequest, digest_of, language_of_record, read_now, read_source
from foretype_server.indexing.record_table import IndexEntry
from foretype_server.indexing.scan import MODULE_FILES, Scan, ScannedFile, scan
from foretype_server.indexing.state_folder import StateFolder
from foretype_server.indexing.storage import Storage

_MOST_UNREAD_BYTES = 3_000_000  # a second or two of indexing
_PLAIN_COST = 3  # a plain file takes so many times longer to read


def find_root(path: Path) -> Path:
    """Returns the project around a path, which never reaches beyond the nearest repository.

    It is the nearest folder with stored state, or else the outermost build, or else the repository.
    """
    path = real(path)
    repository = repository_of(path)
    folders = [it for it in (path, *path.parents) if repository is None or it.is_relative_to(repository)]
    stored = (it for it in folders if _was_opened(StateFolder.of(it)))
    marks = (*MODULE_FILES, "build.xml")
    builds = (it for it in reversed(folders) if any(os.path.lexists(it / name) for name in marks))
    return next(chain(stored, builds), repository or (path if path.is_dir() else path.parent))


def stored_snapshot(file: Path, weights: AttentiveWeights | None) -> tuple[str, ProjectSnapshot]:
    """Returns the file's key, and a snapshot of the stored records that still hold and the nearest files."""
    file = real(file)
    root = find_root(file.parent)
    found = Scan()
    with suppress(ForetypeError):
        found = scan(root)
    build = Build(root, found.build_files)
    found.follow_encodings(build)
    sources = found.sources | plain_sources(found, PLAIN_LANGUAGES)
    storage = Storage(root, writable=False)
    storage.check()
    learned = storage.changed_learned(weights)
    records = {
        key: entry.record
        for key, entry in storage.load_entries().items()
        if key in sources and _is_current(entry, root / key, sources[key])
    }
    own_key = file.relative_to(root).as_posix()
    wanted = sources if is_plain(own_key) else found.sources
    unread = {Path(key): it for key, it in wanted.items() if key not in records and key != own_key}
    sizes = {path: it.stamp.size * (_PLAIN_COST if is_plain(path.name) else 1) for path, it in unread.items()}
    for path in nearest_files(Path(own_key), sizes, _MOST_UNREAD_BYTES):
        _, generated, encoding = unread[path]
        if packed := read_now(ReadRequest(path.as_posix(), root / path, generated, encoding=encoding)).packed:
            records[path.as_posix()] = FileRecord.from_bytes(packed, language_of_record(path.name))
    snapshot = build.applied_to(ProjectSnapshot()).updated(records)
    return own_key, snapshot.with_dynamic(learned.copy if learned else None)


def _was_opened(folder: StateFolder) -> bool:
    """Whether an editor made this state, and not only `foretype similar`."""
    return os.path.lexists(folder.records_file) or (
        folder.exists() and not os.path.lexists(folder.methods_file)
    )


def _is_current(entry: IndexEntry, path: Path, source: ScannedFile) -> bool:
    if entry.stamp == source.stamp:
        return True
    text = read_source(path, source.encoding)
    return text is not None and digest_of(text) == entry.digest
