"""Carries the difference between two names over to a third.

From `setTitle` to `setYear`, title became year. So `getTitle` becomes `getYear`, and `TITLE_KEY` `YEAR_KEY`.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from foretype_models.text.pieces import PIECE, capitalised, pieces_of


class Renaming(NamedTuple):
    old: tuple[str, ...]  # pieces, in lower case
    new: tuple[str, ...]  # pieces, as they are spelt inside a camelCase name


@lru_cache(maxsize=1 << 12)
def renamings(old_name: str, new_name: str) -> tuple[Renaming, ...]:
    """What turns one name into the other: the run of pieces that differs, then its pieces one by one."""
    old, new = pieces_of(old_name), pieces_of(new_name)
    spelt = PIECE.findall(new_name.lower() if new_name.isupper() else new_name)
    if old == new or not spelt or len(spelt) != len(new):
        return ()
    # One piece is left on each side, so that an inserted piece has something to hold on to.
    most, start, shared_end = min(len(old), len(new)) - 1, 0, 0
    while start < most and old[start] == new[start]:
        start += 1
    while start + shared_end < most and old[-1 - shared_end] == new[-1 - shared_end]:
        shared_end += 1
    removed = old[start : len(old) - shared_end]
    added = tuple(map(capitalised, spelt[start : len(new) - shared_end]))
    pairs = zip(removed, added, strict=True) if len(removed) == len(added) > 1 else ()
    singly = (Renaming((before,), (after,)) for before, after in pairs if before != after.lower())
    return Renaming(removed, added), *singly


def renamed(name: str, changes: Iterable[Renaming]) -> str:
    """`name` after the first change that applies to it, if any, in its own style."""
    pieces = pieces_of(name)
    for old, new in changes:
        if old[0] in pieces:
            for at in range(len(pieces)):
                if pieces[at : at + len(old)] == old and (spans := list(PIECE.finditer(name))):
                    start, end = spans[at].start(), spans[at + len(old) - 1].end()
                    return name[:start] + _in_style_of(name, start, new) + name[end:]
    return name


def _in_style_of(name: str, start: int, pieces: tuple[str, ...]) -> str:
    if name.isupper() and len(name) > 1:
        return "_".join(pieces).upper()
    if "_" in name.strip("_") and name.islower():
        return "_".join(pieces).lower()
    return "".join((pieces[0].lower(), *pieces[1:]) if name[start].islower() else pieces)
