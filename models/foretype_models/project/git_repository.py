"""Reads what a git repository says about ignoring, from its files alone. Nothing is ever run."""

import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from dulwich.config import ConfigFile, StackedConfig, match_glob_pattern
from dulwich.ignore import default_user_ignore_filter_path
from dulwich.index import UnsupportedIndexFormat, read_index
from dulwich.object_format import get_object_format
from dulwich.repo import read_gitfile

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
        config = _config([own / "config.worktree", common / "config"], own)
        ignores_case, tracked = False, frozenset[bytes]()
        with suppress(*_DAMAGE):
            ignores_case = config.get_boolean(b"core", b"ignorecase", False)
            hash_name = "sha1"
            with suppress(KeyError):
                hash_name = config.get(b"extensions", b"objectformat").decode()
            status = (own / "index").stat()
            if status.st_size:
                tracked = _tracked(
                    own / "index", (status.st_mtime_ns, status.st_size), hash_name, ignores_case
                )
        users_file = top / os.path.expanduser(default_user_ignore_filter_path(config))  # noqa: PTH111
        return GitRepository((common / "info/exclude", users_file), ignores_case, tracked)


def _config(own_files: list[Path], git_folder: Path) -> StackedConfig:
    """Stacks the repository's settings on the user's, following includes that depend on its place."""
    files, backends = list(own_files), []
    with suppress(*_DAMAGE):
        files += [Path(it.path) for it in StackedConfig.default_backends() if it.path]
    matchers = {
        "gitdir:": partial(_lies_in, git_folder.as_posix(), False),
        "gitdir/i:": partial(_lies_in, git_folder.as_posix(), True),
    }
    for file in files:
        with suppress(*_DAMAGE):
            if file.is_file():
                backends.append(ConfigFile.from_path(file, condition_matchers=matchers))
    return StackedConfig(backends)


def _lies_in(git_folder: str, ignores_case: bool, pattern: str) -> bool:
    """Evaluates the condition of an `includeIf`, as git-config(1) defines it."""
    if pattern.startswith("~/"):
        pattern = Path.home().as_posix() + pattern[1:]
    pattern = "**/" * (not Path(pattern).anchor) + pattern + "**" * pattern.endswith("/")
    fold = str.lower if ignores_case else str
    return match_glob_pattern(fold(git_folder), fold(pattern))


@lru_cache(maxsize=16)
def _tracked(index: Path, stamp: object, hash_name: str, ignores_case: bool) -> frozenset[bytes]:
    """Reads the index, once for each `stamp`."""
    paths: set[bytes] = set()
    with index.open("rb") as file:
        for entry in read_index(file, get_object_format(hash_name)):
            path = entry.name.lower() if ignores_case else entry.name
            while path and path not in paths:
                paths.add(path)
                path = path.rpartition(b"/")[0]
    return frozenset(paths)
