"""Reads a unified diff, as git, `diff -u` and Subversion write it."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from foretype_models.errors import ForetypeError
from foretype_models.java.syntax.source_text import decode

_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_QUOTED = re.compile(rb'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])*)"')
_OTHER_HEADERS = (b"diff ", b"Binary files ", b"Only in ", b"Index: ")


@dataclass
class Hunk:
    old_start: int  # lines before it
    new_start: int
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    added: list[int] = field(default_factory=list)  # indexes into `new`


@dataclass
class Patch:
    old_path: str
    new_path: str
    hunks: list[Hunk] = field(default_factory=list)


def patches_in(diff: bytes) -> list[Patch]:
    """Raises ForetypeError for what is no diff, or is cut short."""
    lines = [
        line.rstrip(b"\r") for line in diff.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n").split(b"\n")
    ]
    patches, previous, rest = list[Patch](), b"", iter(lines)
    for line in rest:
        if line.startswith(b"+++ ") and previous.startswith(b"--- "):
            patches.append(Patch(_path(previous[4:]), _path(line[4:])))
        elif patches and (header := _HUNK.match(line)):
            patches[-1].hunks.append(_hunk(header, rest, patches[-1].new_path))
        elif patches and line.startswith(b"@@@"):
            raise ForetypeError("this is the combined diff of a merge: compare with one parent instead")
        previous = line
    if not patches and diff.strip() and not any(line.startswith(_OTHER_HEADERS) for line in lines):
        raise ForetypeError("this is not a unified diff in UTF-8 without colours, as `git diff` writes")
    return patches


def _hunk(header: re.Match[bytes], rest: Iterator[bytes], path: str) -> Hunk:
    old_start, old_size, new_start, new_size = (int(number or 1) for number in header.groups())
    hunk = Hunk(max(old_start - bool(old_size), 0), max(new_start - bool(new_size), 0))
    while len(hunk.old) < old_size or len(hunk.new) < new_size:
        line = next(rest, b"?")
        mark, text = line[:1] or b" ", decode(line[1:])  # mailers strip the space of a blank line
        if mark not in b" +-\\":
            raise ForetypeError(f"the diff of {path} is cut short")
        if mark == b"+":
            hunk.added.append(len(hunk.new))
        if mark in b" +":
            hunk.new.append(text)
        if mark in b" -":
            hunk.old.append(text)
    return hunk


def _path(written: bytes) -> str:
    """Git quotes an unusual path as C does. A tab ends a plain one."""
    if quoted := _QUOTED.match(written):
        return os.fsdecode(quoted[1].decode("unicode_escape").encode("latin-1"))
    return os.fsdecode(written.partition(b"\t")[0])
