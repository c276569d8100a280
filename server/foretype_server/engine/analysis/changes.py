"""The files that a diff changes, each as it is after the change."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.syntax.source_text import is_generated
from foretype_models.text.source_file import MAX_SOURCE_BYTES
from foretype_server.engine.analysis.unified_diff import Hunk, Patch, patches_in
from foretype_server.engine.file_completion import read_file
from foretype_server.indexing.paths import real, repository_of

_GIT_PREFIX = re.compile(r"[abciow12]/")


@dataclass(frozen=True)
class Change:
    file: Path
    text: str
    lines: frozenset[int] | None = None  # None for all


def changes_in(diff: bytes, folder: Path) -> tuple[list[Change], list[str]]:
    """The Java files that gain lines, and why some cannot be judged. `folder` is in the repository."""
    changes, problems = [], []
    for patch in patches_in(diff):
        if patch.new_path.endswith(".java") and any(hunk.added for hunk in patch.hunks):
            try:
                changes.append(_change(patch, real(folder)))
            except ForetypeError as error:
                problems.append(str(error))
    return [change for change in changes if not is_generated(change.text)], problems


def _change(patch: Patch, folder: Path) -> Change:
    """Finds the patched file. If the diff is not applied yet, it is applied in memory."""
    files = list(_places(patch.new_path, folder))
    for file in filter(os.path.isfile, files):
        lines = _lines_of(file)
        if all(lines[hunk.new_start :][: len(hunk.new)] == hunk.new for hunk in patch.hunks):
            return _with_added(file, lines, patch.hunks)
    if patch.old_path == "/dev/null":
        return _with_added(files[0], patch.hunks[0].new, patch.hunks[:1])
    for file, old in zip(files, _places(patch.old_path, folder), strict=False):
        lines = _lines_of(old) if os.path.isfile(old) else []  # noqa: PTH113 (it never raises)
        if lines and all(lines[hunk.old_start :][: len(hunk.old)] == hunk.old for hunk in patch.hunks):
            for hunk in reversed(patch.hunks):
                lines[hunk.old_start : hunk.old_start + len(hunk.old)] = hunk.new
            return _with_added(file, lines, patch.hunks)
    raise ForetypeError(f"{patch.new_path} is not on disk as it was before the diff or after it")


def _places(written: str, folder: Path) -> Iterator[Path]:
    """Yields where a diff's path may lead: from the top of the repository, or from `folder`."""
    top = repository_of(folder) or folder
    paths = [written, written.partition("/")[2] or written]
    for path in reversed(paths) if _GIT_PREFIX.match(written) else paths:
        yield from (base / path.replace("\0", "") for base in (top, folder))


def _lines_of(file: Path) -> list[str]:
    return [line.rstrip("\r") for line in read_file(file).split("\n")]


def _with_added(file: Path, lines: list[str], hunks: list[Hunk]) -> Change:
    text = "\n".join(lines)
    if len(text) > MAX_SOURCE_BYTES:
        raise ForetypeError(f"{file} is over the limit of {MAX_SOURCE_BYTES / 1e6:g} MB")
    # A lone CR ends a line for Java, but not for a diff.
    firsts = list(accumulate((line.count("\r") + 1 for line in lines), initial=1))
    added = (hunk.new_start + index for hunk in hunks for index in hunk.added)
    judged = frozenset(line for at in added if at < len(lines) for line in range(firsts[at], firsts[at + 1]))
    return Change(real(file), text, judged)
