"""Reads a unified diff, as git, `diff -u` and Subversion write it."""

import codecs
import os
import re
from dataclasses import dataclass

from unidiff import errors, patch

from foretype_models.errors import ForetypeError
from foretype_models.text.source_file import decode

_QUOTED = re.compile(rb'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])*)"')
_OTHER_HEADERS = (b"diff ", b"Binary files ", b"Only in ", b"Index: ")


@dataclass
class Hunk:
    old_start: int  # lines before it
    new_start: int
    old: list[str]
    new: list[str]
    added: list[int]  # indexes into `new`


@dataclass
class Patch:
    old_path: str
    new_path: str
    hunks: list[Hunk]


def patches_in(diff: bytes) -> list[Patch]:
    """Parses a diff. Raises ForetypeError for what is no diff, or is cut short."""
    lines = [
        line.rstrip(b"\r") for line in diff.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n").split(b"\n")
    ]
    if any(line.startswith(b"@@@ ") for line in lines):
        raise ForetypeError("this is the combined diff of a merge: compare with one parent instead")
    # unidiff misreads git's own headers where a path has a space. They repeat `---` and `+++`, so they go.
    plain = (line + b"\n" if line[:1] in b" +-@\\" else b"#\n" for line in lines)
    try:
        files = patch.PatchSet(line.decode("latin-1") for line in plain)
    except (errors.UnidiffParseError, ValueError) as error:
        raise ForetypeError("the diff is damaged or cut short") from error
    if not files and diff.strip() and not any(line.startswith(_OTHER_HEADERS) for line in lines):
        raise ForetypeError("this is not a unified diff in UTF-8 without colours, as `git diff` writes")
    return [Patch(_path(it.source_file), _path(it.target_file), list(map(_hunk, it))) for it in files]


def _hunk(hunk: patch.Hunk) -> Hunk:
    old, new = (
        list(hunk.source_lines())[: hunk.source_length],
        list(hunk.target_lines())[: hunk.target_length],
    )
    return Hunk(
        max(hunk.source_start - bool(old), 0),
        max(hunk.target_start - bool(new), 0),
        [decode(line.value[:-1].encode("latin-1")) for line in old],
        [decode(line.value[:-1].encode("latin-1")) for line in new],
        [index for index, line in enumerate(new) if line.is_added],
    )


def _path(written: str) -> str:
    """Undoes the quoting that git gives an unusual path, which is C's."""
    path = written.encode("latin-1")
    if quoted := _QUOTED.match(path):
        path = quoted[1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)
