"""Breaks the difference between two versions of a file into the changes that a person would type."""

import difflib
import re
from dataclasses import dataclass

_IMPORT = re.compile(r"\s*import\b")


@dataclass(eq=False)
class Change:
    """`old` stands at `start` and is to become `new`."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)


def changes_between(old: str, new: str, token: re.Pattern[str]) -> list[Change]:
    """The changes from the top down, without those of imports and indentation."""
    olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
    matcher = difflib.SequenceMatcher(None, [it.strip() for it in olds], [it.strip() for it in news], False)
    changes = []
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        start, removed = sum(map(len, olds[:old_from])), olds[old_from:old_to]
        added = [line for line in news[new_from:new_to] if not _IMPORT.match(line)]
        if kind == "equal" or any(map(_IMPORT.match, removed)):
            continue
        if len(removed) == len(added):
            for before, after in zip(removed, added, strict=True):
                changes.append(_narrowed(start, before, after, token))
                start += len(before)
        elif "".join(removed + added).strip():
            changes.append(Change(start, "".join(removed), "".join(added)))
    return changes


def _narrowed(start: int, old: str, new: str, token: re.Pattern[str]) -> Change:
    """The change of one line, without the tokens that both versions share at their ends."""
    olds, news = ([it[0] for it in re.finditer(rf"{token.pattern}|\s+", line)] for line in (old, new))
    while olds and news and olds[0] == news[0]:
        start += len(olds.pop(0))
        news.pop(0)
    while olds and news and olds[-1] == news[-1]:
        del olds[-1], news[-1]
    return Change(start, "".join(olds), "".join(news))
