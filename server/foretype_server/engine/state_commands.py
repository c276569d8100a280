"""Describes and erases stored state for `foretype status` and `foretype forget`, without a server."""

import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.network.dynamic.state import FORMAT as NETWORK_FORMAT
from foretype_server.indexing.paths import repository_of
from foretype_server.indexing.record_table import RecordTable
from foretype_server.indexing.state_folder import StateFolder

_AFTERWARDS = "An editor that has it open learns nothing more until its server restarts."


def describe(root: Path) -> str:
    """Says what is stored of a project: in its own state, and in that of other folders."""
    own = StateFolder.of(root)
    parts = [_facts(it) for it in (own, *_within(root)) if it.exists()]
    parts += [f"The state of {outer} holds {files:,} files of {root}." for outer, files in _around(root)]
    return "\n\n".join(parts) or f"Nothing is stored for {root}."


def describe_all() -> str:
    return "\n\n".join(map(_facts, StateFolder.all())) or "Nothing is stored."


def forget(root: Path) -> str:
    """Erases a project's state, and whatever the state of other folders holds of its files."""
    lines = [_erase(it) for it in (StateFolder.of(root), *_within(root)) if it.exists()]
    for folder in map(StateFolder.of, root.parents):
        if folder.methods_file.exists():  # it does not say which files it holds
            with _erasing(folder):
                folder.methods_file.unlink(missing_ok=True)
    for outer, files in _around(root):
        folder = StateFolder.of(outer)
        with _erasing(folder):
            folder.establish(outer, uuid.uuid4().hex)  # or a running server would write it all back
            folder.network_file.unlink(missing_ok=True)
            table, prefix = RecordTable(folder.records_file), _prefix(root, outer)
            table.save({key: it for key, it in table.load().items() if not key.startswith(prefix)})
        lines.append(
            f"Erased its {files:,} files from the state of {outer}, and the network that had learned them. "
            "Opening that folder learns them again."
        )
    return "\n".join([*lines, _AFTERWARDS]) if lines else f"Nothing is stored for {root}."


def forget_all() -> str:
    lines = list(map(_erase, StateFolder.all()))
    return "\n".join([*lines, _AFTERWARDS]) if lines else "Nothing is stored."


def _within(root: Path) -> list[StateFolder]:
    """Returns the state of the inner folders of a repository that were opened by themselves."""
    repository, roots = repository_of(root), {it: _root_of(it) for it in StateFolder.all()}
    inner = {folder: it for folder, it in roots.items() if it and root in it.parents}
    return [folder for folder, it in inner.items() if repository and repository_of(it) == repository]


def _around(root: Path) -> Iterator[tuple[Path, int]]:
    """Yields each folder around `root` whose state holds some of its files, and how many."""
    for outer in root.parents:
        folder = StateFolder.of(outer)
        if (manifest := folder.manifest()) and manifest.is_newer:
            raise ForetypeError(
                f"a newer Foretype stored {outer}, which may hold these files: name that folder"
            )
        if files := RecordTable(folder.records_file).count(_prefix(root, outer)):
            yield outer, files


def _prefix(inner: Path, outer: Path) -> str:
    return f"{inner.relative_to(outer).as_posix()}/"


def _root_of(folder: StateFolder) -> Path | None:
    return manifest.root if (manifest := folder.manifest()) else None


def _erase(folder: StateFolder) -> str:
    done = f"Erased what was learned of {_root_of(folder) or folder.path.name} ({_megabytes(folder.size())})."
    with _erasing(folder):
        folder.erase()
    return done


@contextmanager
def _erasing(folder: StateFolder) -> Iterator[None]:
    try:
        with folder.locked():
            yield
    except (OSError, sqlite3.Error) as error:
        raise ForetypeError(f"{folder.path} cannot be erased: {error}") from error


def _facts(folder: StateFolder) -> str:
    root, manifest = _root_of(folder), folder.manifest()
    project = "unknown" if root is None else str(root) + " (no longer there)" * (not os.path.lexists(root))
    facts = {"project": project, "state": str(folder.path), "size": _megabytes(folder.size())}
    if manifest and manifest.is_newer:
        facts["note"] = "a newer Foretype wrote this state"
    else:
        facts["files"] = f"{RecordTable(folder.records_file).count():,}"
        facts["tokens learned"] = _tokens_learned(folder)
    with suppress(OSError):
        facts["last used"] = f"{datetime.fromtimestamp(folder.path.stat().st_mtime):%Y-%m-%d %H:%M}"
    return "\n".join(f"{name + ':':<16}{value}" for name, value in facts.items())


def _tokens_learned(folder: StateFolder) -> str:
    if not os.path.lexists(folder.network_file):
        return "0"
    try:
        return f"{NETWORK_FORMAT.read(folder.network_file).header['tokens_learned']:,}"
    except (ForetypeError, KeyError, TypeError, ValueError) as error:
        return f"unknown: {error}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
