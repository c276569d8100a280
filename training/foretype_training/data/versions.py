"""Two versions of a project, and the changes that lead from one to the other."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.language import JAVA
from foretype_models.text.language import Language
from foretype_models.text.token_buffer import shared_prefix
from foretype_training.data.corpus import read_projects

_LONGEST_FILE = 60_000  # characters


class Versions(NamedTuple):
    """A project's texts by path, at two times."""

    old: Mapping[str, str]
    new: Mapping[str, str]

    def changed(self) -> list[str]:
        """The paths of the files that differ, but for long ones."""
        shared = sorted(self.old.keys() & self.new.keys())
        return [it for it in shared if self.old[it] != self.new[it] and len(self.new[it]) < _LONGEST_FILE]


class Change(NamedTuple):
    """`old` stands at `start` and is to become `new`, once the changes above it have been made."""

    start: int
    old: str
    new: str


def read_versions(folder: Path) -> Versions:
    """Reads the project that `folder` holds twice, as `old` and `new`."""
    projects = (read_projects([folder / side]).values() for side in Versions._fields)
    versions = Versions(
        *({path: text for it in modules for path, text in it.items()} for modules in projects)
    )
    if not versions.changed():
        raise ForetypeError(f"{folder}: no Java file differs between old and new at the same path")
    return versions


def changes_between(
    old: str, new: str, whole_lines: bool = False, language: Language = JAVA
) -> Iterator[Change]:
    """From the top down, ignoring indentation. Unless `whole_lines`, a changed line keeps its equal ends."""
    olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
    matcher = SequenceMatcher(None, [it.strip() for it in olds], [it.strip() for it in news], autojunk=False)
    start = 0
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        gone, come = olds[old_start:old_end], news[new_start:new_end]
        if kind == "equal":
            start += sum(map(len, gone))
            continue
        by_line = len(gone) == len(come) and not whole_lines
        for one, other in zip(gone, come, strict=True) if by_line else [("".join(gone), "".join(come))]:
            yield _narrowed(start, one, other, language) if by_line else Change(start, one, other)
            start += len(other)


def _narrowed(start: int, old: str, new: str, language: Language) -> Change:
    olds, news = _split(old, language), _split(new, language)
    head = shared_prefix(olds, news)
    tail = shared_prefix(olds[head:][::-1], news[head:][::-1])
    middles = ("".join(it[head : len(it) - tail]) for it in (olds, news))
    return Change(start + sum(map(len, olds[:head])), *middles)


def _split(line: str, language: Language) -> list[str]:
    """The line in tokens and the gaps between them."""
    cuts = sorted({0, len(line), *(at for _, *span in language.scan(line) for at in span)})
    return [line[first:last] for first, last in pairwise(cuts)]
