"""Splits a corpus's files into those to train on and those held out."""

import zlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from foretype_models.errors import ForetypeError

_DEV_SHARE = 0.1
_HASHES = 1 << 32


@dataclass(frozen=True)
class CorpusFile:
    """One file of a corpus, and its span in the corpus's tokens."""

    project: str
    path: str
    start: int
    end: int


def choose_held_out(documents: Sequence[CorpusFile], asked: Sequence[str]) -> Callable[[CorpusFile], bool]:
    """Returns the test of whether a file is held out: by project if there are several, or else by file."""
    sizes: Counter[str] = Counter()
    for document in documents:
        sizes[document.project] += document.end - document.start
    if not sizes:
        raise ForetypeError("the sources hold no Java to learn from")
    check_asked(asked, sizes.keys())
    if len(sizes) == 1:
        return _held_out_files(documents)
    dev, room = set(asked), _DEV_SHARE * sizes.total()
    if not asked:
        for project in sorted(sizes, key=_hash):
            if sizes[project] <= room:
                dev.add(project)
                room -= sizes[project]
        dev = dev or {min(sizes, key=sizes.__getitem__)}
    return lambda document: document.project in dev


def check_asked(asked: Sequence[str], projects: Collection[str]) -> None:
    if unknown := sorted(set(asked) - set(projects)):
        raise ForetypeError(f"no project is named {unknown[0]}; there are: {', '.join(sorted(projects))}")
    if asked and set(asked) == set(projects):
        raise ForetypeError("every project is held out, which leaves none to train on")


def _held_out_files(documents: Sequence[CorpusFile]) -> Callable[[CorpusFile], bool]:
    """Holds out files by a hash of the path, so that a file stays on its side as the project grows."""
    lowest, highest = (end(_hash(document.path) for document in documents) for end in (min, max))
    if lowest == highest:
        raise ForetypeError("a corpus needs at least two files: one to train on and another to hold out")
    bound = min(max(_DEV_SHARE * _HASHES, lowest), highest - 1)
    return lambda document: _hash(document.path) <= bound


def _hash(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))
