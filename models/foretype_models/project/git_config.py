"""Reads git's settings for one repository, with the includes that git-config(1) defines."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, cast

from dulwich.config import Config, ConfigFile, FileOpener, StackedConfig
from dulwich.wildmatch import MalformedPattern, translate

_DAMAGE = (OSError, ValueError)


def read_config(git_folder: Path, common_folder: Path) -> StackedConfig:
    """Stacks the repository's settings on the user's. A worktree's two folders differ."""
    files = [git_folder / "config.worktree", common_folder / "config"]
    with suppress(*_DAMAGE):
        files += [Path(it.path) for it in StackedConfig.default_backends() if it.path]
    # An include may depend on a remote that any file names, even a later one.
    first = _ConfigReader(git_folder, []).read(files)
    remotes = (it for it in first.sections() if it[0].lower() == b"remote")
    urls = [os.fsdecode(url) for it in remotes for url in first.get_multivar(it, b"url")]
    return _ConfigReader(git_folder, urls).read(files)


def value_of(config: Config, section: bytes, name: bytes) -> str:
    """Empty if it is not set."""
    with suppress(KeyError):
        return os.fsdecode(config.get(section, name))
    return ""


def is_true(value: str) -> bool:
    return bool(re.fullmatch(r"true|yes|on|[-+]?0*[1-9]\d*[kmg]?", value, re.IGNORECASE))


class _ConfigReader:
    """Evaluates the conditions of `includeIf`, some of which depend on the file that holds them."""

    def __init__(self, git_folder: Path, remote_urls: list[str]) -> None:
        self._git_folder, self._remote_urls = git_folder, remote_urls
        self._open_files: list[Path] = []  # each includes the next

    def read(self, files: list[Path]) -> StackedConfig:
        matchers: dict[str, Callable[[str], bool]] = {
            "gitdir:": partial(self._lies_in, ignores_case=False),
            "gitdir/i:": partial(self._lies_in, ignores_case=True),
            "onbranch:": self._is_on_branch,
            "hasconfig:remote.*.url:": self._has_remote,
        }
        backends, opener = [], cast(FileOpener, self._opened)
        for file in files:
            with suppress(*_DAMAGE):
                backends.append(ConfigFile.from_path(file, file_opener=opener, condition_matchers=matchers))
        return StackedConfig(backends)

    @contextmanager
    def _opened(self, path: str) -> Iterator[IO[bytes]]:
        """A file that cannot be read is empty, and so is a pipe, which would wait for ever."""
        content = b""
        with suppress(OSError):
            if Path(path).is_file():
                content = Path(path).read_bytes()
        self._open_files.append(Path(os.path.realpath(path)))
        try:
            yield BytesIO(content)
        finally:
            self._open_files.pop()

    def _lies_in(self, pattern: str, ignores_case: bool) -> bool:
        bases = {"~/": Path(os.path.realpath(Path.home())), "./": self._open_files[-1].parent}
        if base := bases.get(pattern[:2]):
            pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", base.as_posix().rstrip("/")) + pattern[1:]
        pattern = _with_contents("**/" * (not Path(pattern).anchor) + pattern)
        spellings = self._git_folder, Path(os.path.realpath(self._git_folder))
        return any(_matches(pattern, it.as_posix(), ignores_case) for it in spellings)

    def _is_on_branch(self, pattern: str) -> bool:
        with self._opened(str(self._git_folder / "HEAD")) as file:
            branch = os.fsdecode(file.readline()).strip().partition("ref: refs/heads/")[2]
        return bool(branch) and _matches(_with_contents(pattern), branch)

    def _has_remote(self, pattern: str) -> bool:
        return any(_matches(pattern, url) for url in self._remote_urls)


def _with_contents(pattern: str) -> str:
    return pattern + "**" * pattern.endswith("/")


def _matches(pattern: str, text: str, ignores_case: bool = False) -> bool:
    with suppress(MalformedPattern):
        flags = re.IGNORECASE if ignores_case else 0
        return bool(re.fullmatch(translate(os.fsencode(pattern)), os.fsencode(text), flags))
    return False
