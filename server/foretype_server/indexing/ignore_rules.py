"""What git would ignore."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from foretype_server.indexing.paths import repository_of

_MOST_BYTES = 200_000


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force in one folder. Each comes with the way from its own folder to this one."""

    layers: tuple[tuple[GitIgnoreSpec, str], ...] = ()  # the nearest first

    @staticmethod
    def above(root: Path) -> "IgnoreRules":
        """What the enclosing repository says. A folder that it ignores whole was opened on purpose."""
        top = repository_of(root) or root
        rules, folder = IgnoreRules(), top
        for name in root.relative_to(top).parts:
            rules = rules.with_those_of(folder)
            if rules.ignores(f"{name}/"):
                return IgnoreRules()
            rules, folder = rules.within(name), folder / name
        return rules

    def with_those_of(self, folder: Path) -> "IgnoreRules":
        specs = filter(None, (_read(folder / ".gitignore"), _read(folder / ".git/info/exclude")))
        return IgnoreRules((*((spec, "") for spec in specs), *self.layers))

    def within(self, name: str) -> "IgnoreRules":
        return IgnoreRules(tuple((spec, f"{way}{name}/") for spec, way in self.layers))

    def ignores(self, name: str) -> bool:
        """A folder's name ends in a slash."""
        verdicts = (spec.check_file(way + name).include for spec, way in self.layers)
        return next((verdict for verdict in verdicts if verdict is not None), False)


def _read(path: Path) -> GitIgnoreSpec | None:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return _compile(file.read(_MOST_BYTES).decode("utf-8-sig", "replace"))
    return None


@lru_cache(maxsize=512)
def _compile(text: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, text.splitlines()))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, and keeps the rest."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
