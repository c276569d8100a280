"""Finds, describes and erases a project's stored state for the command line, without a server."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from foretype_models.adaptation.state import FORMAT as NETWORK_FORMAT
from foretype_models.errors import ForetypeError
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.indexing.builds.discover import find_archives
from foretype_server.indexing.paths import nearest_files, real, repository_of
from foretype_server.indexing.reading import ReadRequest, digest_of, read_now, read_source
from foretype_server.indexing.record_table import IndexEntry, RecordTable
from foretype_server.indexing.scan import MODULE_FILES, Scan, Stamp, scan
from foretype_server.indexing.state_folder import StateFolder
from foretype_server.indexing.storage import Storage

_MOST_UNREAD_BYTES = 3_000_000  # a second or two of indexing


def find_root(path: Path) -> Path:
    """The nearest folder with stored state; else the outermost build within the repository, or that."""
    path = real(path)
    folders = [path, *path.parents]
    if stored := next((it for it in folders if StateFolder.of(it).exists()), None):
        return stored
    build = None
    for folder in folders:
        if any(os.path.lexists(folder / name) for name in (*MODULE_FILES, "build.xml")):
            build = folder
        if os.path.lexists(folder / ".git"):
            return build or folder
    return build or (path if path.is_dir() else path.parent)


def stored_snapshot(file: Path, static: Checkpoint) -> tuple[str, ProjectSnapshot]:
    """Returns the file's key, and a snapshot of the stored records that still hold and the nearest files."""
    file = real(file)
    root = find_root(file.parent)
    found = Scan()
    with suppress(ForetypeError):
        found = scan(root)
    storage = Storage(root, writable=False)
    storage.check()
    adaptation = storage.changed_adaptation(static)
    records = {
        key: entry.record
        for key, entry in storage.load_entries().items()
        if key in found.sources and _is_current(entry, root / key, found.sources[key].stamp)
    }
    own_key = file.relative_to(root).as_posix()
    unread = {Path(key): it for key, it in found.sources.items() if key not in records and key != own_key}
    sizes = {path: source.stamp.size for path, source in unread.items()}
    for path in nearest_files(Path(own_key), sizes, _MOST_UNREAD_BYTES):
        if packed := read_now(ReadRequest(path.as_posix(), root / path, unread[path].generated)).packed:
            records[path.as_posix()] = FileRecord.from_bytes(packed)
    library = ArchiveLibrary(find_archives(root, list(map(Path, found.build_files))))
    snapshot = ProjectSnapshot().updated(records).with_library(library)
    return own_key, snapshot.with_dynamic(adaptation.serving if adaptation else None)


def describe(root: Path) -> str:
    folder = StateFolder.of(root)
    if not folder.exists():
        return f"Nothing is stored for {root}."
    facts = {"project": str(root), "state": str(folder.path), "size": _megabytes(folder.size())}
    manifest = folder.manifest()
    if manifest and manifest.is_newer:
        facts["note"] = "a newer Foretype wrote this state"
    else:
        facts["files"] = f"{RecordTable(folder.records_file).count():,}"
        facts["tokens learned"] = _tokens_learned(folder)
    with suppress(OSError):
        facts["last used"] = f"{datetime.fromtimestamp(folder.path.stat().st_mtime):%Y-%m-%d %H:%M}"
    return "\n".join(f"{name + ':':<16}{value}" for name, value in facts.items())


def forget(root: Path, asked: Path) -> str:
    """`asked` is the path that the user gave. A repository does not stand for a folder around it."""
    if (inner := repository_of(real(asked))) and root in inner.parents:
        raise ForetypeError(f"{inner} is stored only as a part of {root}: name that folder to erase it all")
    folder = StateFolder.of(root)
    if not folder.exists():
        return f"Nothing is stored for {root}."
    size = folder.size()
    try:
        with folder.locked():
            folder.erase()
    except OSError as error:
        raise ForetypeError(f"{folder.path} cannot be erased: {error}") from error
    return (
        f"Erased what was learned of {root} ({_megabytes(size)}). "
        "An editor that has it open learns nothing more until its server restarts."
    )


def _is_current(entry: IndexEntry, path: Path, stamp: Stamp) -> bool:
    if entry.stamp == stamp:
        return True
    text = read_source(path)
    return text is not None and digest_of(text) == entry.digest


def _tokens_learned(folder: StateFolder) -> str:
    if not os.path.lexists(folder.network_file):
        return "0"
    try:
        return f"{NETWORK_FORMAT.read(folder.network_file).header['tokens_learned']:,}"
    except (ForetypeError, KeyError, TypeError, ValueError) as error:
        return f"unknown: {error}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
