"""What the command line does with stored state. None of it needs a running server."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from foretype_models.adaptation.state import FORMAT as NETWORK_FORMAT
from foretype_models.errors import ForetypeError
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.token_buffer import shared_prefix
from foretype_server.indexing.builds.discover import find_archives
from foretype_server.indexing.reading import ReadRequest, digest_of, read_now, read_source
from foretype_server.indexing.record_table import IndexEntry, RecordTable
from foretype_server.indexing.scan import MODULE_FILES, Scan, Source, Stamp, scan
from foretype_server.indexing.state_folder import StateFolder
from foretype_server.indexing.storage import Storage

_MOST_UNREAD_BYTES = 3_000_000  # a second or two of studying


def find_root(path: Path) -> Path:
    """The nearest folder with stored state; else the outermost build within the repository, or that."""
    real = Path(os.path.realpath(path))
    folders = [real, *real.parents]
    if stored := next((it for it in folders if StateFolder.of(it).exists()), None):
        return stored
    build = None
    for folder in folders:
        if any(os.path.lexists(folder / name) for name in (*MODULE_FILES, "build.xml")):
            build = folder
        if os.path.lexists(folder / ".git"):
            return build or folder
    return build or (real if real.is_dir() else real.parent)


def stored_knowledge(file: Path, static: Checkpoint) -> tuple[str, ProjectSnapshot]:
    """The file's key, what is stored of its project and still true, and the nearest other files.

    It writes nothing.
    """
    real = Path(os.path.realpath(file))
    root = find_root(real.parent)
    found = Scan()
    with suppress(ForetypeError):
        found = scan(root)
    storage = Storage(root, writable=False)
    storage.check()
    adaptation = storage.changed_adaptation(static)
    studies = {
        key: record.study
        for key, record in storage.load_records().items()
        if key in found.sources and _is_current(record, root / key, found.sources[key].stamp)
    }
    own_key = real.relative_to(root).as_posix()
    unread = {key: source for key, source in found.sources.items() if key not in studies and key != own_key}
    studies |= _study_nearest(root, own_key, unread)
    library = ArchiveLibrary(find_archives(root, list(map(Path, found.build_files))))
    knowledge = ProjectSnapshot().updated(studies).with_library(library)
    return own_key, knowledge.with_dynamic(adaptation.serving if adaptation else None)


def describe(root: Path) -> str:
    root = Path(os.path.realpath(root))
    folder = StateFolder.of(root)
    if not folder.exists():
        return f"Nothing is stored for {root}."
    facts = {"project": str(root), "state": str(folder.path), "size": _megabytes(folder.size())}
    manifest = folder.manifest()
    if manifest and manifest.is_newer:
        facts["note"] = "a newer Foretype wrote this state"
    else:
        facts["files"] = f"{RecordTable(folder.studies_file).count():,}"
        facts["tokens learned"] = _tokens_learned(folder)
    with suppress(OSError):
        facts["last used"] = f"{datetime.fromtimestamp(folder.path.stat().st_mtime):%Y-%m-%d %H:%M}"
    return "\n".join(f"{name + ':':<16}{value}" for name, value in facts.items())


def forget(root: Path, asked: Path) -> str:
    """`asked` is the path that the user gave. A repository does not stand for a folder around it."""
    root, asked = Path(os.path.realpath(root)), Path(os.path.realpath(asked))
    between = (it for it in (asked, *asked.parents) if it != root and it.is_relative_to(root))
    if inner := next((it for it in between if os.path.lexists(it / ".git")), None):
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


def _study_nearest(root: Path, own_key: str, sources: Mapping[str, Source]) -> dict[str, FileRecord]:
    studies, room = {}, _MOST_UNREAD_BYTES
    for key in sorted(sources, key=lambda key: (-shared_prefix(own_key.split("/"), key.split("/")), key)):
        room -= sources[key].stamp.size
        if room < 0:
            break
        if reading := read_now(ReadRequest(key, root / key, sources[key].generated)).packed:
            studies[key] = FileRecord.from_bytes(reading)
    return studies


def _is_current(record: IndexEntry, path: Path, stamp: Stamp) -> bool:
    if record.stamp == stamp:
        return True
    text = read_source(path)
    return text is not None and digest_of(text) == record.digest


def _tokens_learned(folder: StateFolder) -> str:
    if not os.path.lexists(folder.network_file):
        return "0"
    try:
        return f"{NETWORK_FORMAT.read(folder.network_file).header['tokens_learned']:,}"
    except (ForetypeError, KeyError, TypeError, ValueError) as error:
        return f"unknown: {error}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
