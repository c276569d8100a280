"""Reads what a git repository says about ignoring, from its files alone. Nothing is ever run."""

import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dulwich.ignore import default_user_ignore_filter_path
from dulwich.index import UnsupportedIndexFormat
from dulwich.object_format import get_object_format
from dulwich.repo import read_gitfile

from foretype_models.project.git_config import is_true, read_config, value_of
from foretype_models.project.git_index import tracked_files

_DAMAGE = (OSError, ValueError, AssertionError, struct.error, UnsupportedIndexFormat)


@dataclass(frozen=True)
class GitRepository:
    exclude_files: tuple[Path, ...]  # the strongest first
    ignores_case: bool
    tracked: frozenset[bytes]  # files, and the folders around them; in lower case if case is ignored

    @staticmethod
    def at(top: Path) -> "GitRepository":
        """Opens the work tree at `top`. A folder without `.git` has the user's own settings only."""
        own = top / ".git"
        with suppress(*_DAMAGE):
            if own.is_file():  # in a linked worktree or a submodule
                with own.open("rb") as file:
                    own = Path(os.path.normpath(top / read_gitfile(file)))
        common = own
        with suppress(*_DAMAGE):
            common = own / (own / "commondir").read_text("utf-8").rstrip("\r\n")
        config = read_config(own, common)
        ignores_case, tracked = is_true(value_of(config, b"core", b"ignorecase")), frozenset[bytes]()
        with suppress(*_DAMAGE):
            hash_name = value_of(config, b"extensions", b"objectformat") or "sha1"
            status = (own / "index").stat()
            if status.st_size:
                stamp = status.st_mtime_ns, status.st_size
                tracked = _tracked(own / "index", stamp, hash_name, ignores_case)
        users_file = top / os.path.expanduser(default_user_ignore_filter_path(config))  # noqa: PTH111
        return GitRepository((common / "info/exclude", users_file), ignores_case, tracked)


@lru_cache(maxsize=16)
def _tracked(index: Path, stamp: object, hash_name: str, ignores_case: bool) -> frozenset[bytes]:
    """Reads the index, once for each `stamp`."""
    paths: set[bytes] = set()
    for name in tracked_files(index, get_object_format(hash_name)):
        path = name.lower() if ignores_case else name
        while path and path not in paths:
            paths.add(path)
            path = path.rpartition(b"/")[0]
    return frozenset(paths)
