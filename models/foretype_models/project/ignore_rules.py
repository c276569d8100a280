"""Decides which files git ignores, folder by folder. They are kept out of indexes and corpora alike."""

import codecs
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from dulwich.ignore import Pattern, read_ignore_patterns
from dulwich.wildmatch import MalformedPattern

from foretype_models.project.git_repository import GitRepository

_MOST_BYTES = 200_000
_Layer = tuple[
    tuple[Pattern, ...], int
]  # a file's patterns, last first, and the length of its folder's prefix


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force in one folder. As in git, a tracked file is never ignored."""

    folder: Path
    repository: GitRepository
    prefix: bytes  # the way from the top of the repository
    layers: tuple[_Layer, ...] | None  # the strongest first; None within an ignored folder

    @staticmethod
    def at(folder: Path) -> "IgnoreRules":
        """Returns the rules of a folder that the user named. If it is ignored whole, they start anew."""
        top = next((it for it in (folder, *folder.parents) if os.path.lexists(it / ".git")), folder)
        rules = IgnoreRules._from_top(top)
        for name in folder.relative_to(top).parts:
            if rules.ignores(name, is_folder=True):
                return IgnoreRules._from_top(folder)
            rules = rules.within(name)
        return rules

    def within(self, name: str) -> "IgnoreRules":
        folder, prefix = self.folder / name, self._path_of(name) + b"/"
        if self.layers is None or self._matches(name, is_folder=True):
            layers = None
        else:
            layers = _layer(folder / ".gitignore", self.repository, len(prefix)) + self.layers
        if os.path.lexists(folder / ".git") and not self.ignores(name, is_folder=True):
            return IgnoreRules._from_top(folder)
        return IgnoreRules(folder, self.repository, prefix, layers)

    def ignores(self, name: str, is_folder: bool = False) -> bool:
        return self._matches(name, is_folder) and not self.tracks(name)

    def tracks(self, name: str) -> bool:
        """Whether git tracks this file, or any file in this folder."""
        path = self._path_of(name)
        return (path.lower() if self.repository.ignores_case else path) in self.repository.tracked

    @staticmethod
    def _from_top(top: Path) -> "IgnoreRules":
        repository = GitRepository.at(top)
        # Git follows a link to one of these files, though not to a `.gitignore`.
        files = (top / ".gitignore", *(Path(os.path.realpath(it)) for it in repository.exclude_files))
        return IgnoreRules(top, repository, b"", sum((_layer(it, repository, 0) for it in files), ()))

    def _path_of(self, name: str) -> bytes:
        return self.prefix + os.fsencode(name)

    def _matches(self, name: str, is_folder: bool) -> bool:
        if self.layers is None:
            return True
        path = self._path_of(name)
        matching = (it for layer, start in self.layers for it in layer if it.matches(path[start:], is_folder))
        return next((pattern.is_exclude for pattern in matching), False)


def _layer(path: Path, repository: GitRepository, start: int) -> tuple[_Layer, ...]:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return ((_compile(file.read(_MOST_BYTES), repository.ignores_case), start),)
    return ()


@lru_cache(maxsize=512)
def _compile(text: bytes, ignores_case: bool) -> tuple[Pattern, ...]:
    patterns = []
    for line in read_ignore_patterns(BytesIO(text.removeprefix(codecs.BOM_UTF8))):
        with suppress(MalformedPattern):  # git passes over such a line too
            patterns.append(Pattern(line, ignores_case))
    return tuple(reversed(patterns))
