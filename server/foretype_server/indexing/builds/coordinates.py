"""How build files name a library, and which of two versions is newer."""

import re
from typing import NamedTuple

Module = tuple[str, str]
"""A group and an artifact."""

_PRE_RELEASES = frozenset(("a", "alpha", "b", "beta", "m", "milestone", "rc", "cr", "ea", "dev", "snapshot"))


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""  # may be a range or hold an unknown variable
    classifier: str = ""
    scope: str = ""
    optional: bool = False
    exclusions: frozenset[Module] = frozenset()

    @property
    def module(self) -> Module:
        return self.group, self.artifact


def version_order(version: str) -> list[tuple[int, int, str]]:
    """A key by which `1.9 < 1.10-rc1 < 1.10 < 1.10.1`."""
    parts = [
        (3, int(part), "") if part.isdigit() else (0 if part in _PRE_RELEASES else 2, 0, part)
        for part in re.findall(r"[0-9]{1,18}|[a-z]+", version.lower())
    ]
    return [*parts, (1, 0, "")]
