"""The uses of words in the open file, kept up to date as it is edited."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from foretype_models.java.syntax.usage import UsageScanner, Use, hashed
from foretype_models.project.usage_counts import keys_and_targets
from foretype_models.tensors.arrays import Integers
from foretype_models.text.token_buffer import shared_prefix

_STRIDE, _CHECKPOINTS = 24, 16  # tokens between saved states, and how many are kept
_MOST_BELOW = 1500  # tokens
_STARTS_A_MEMBER = ("public", "protected", "private", "static", "@", "void")


@dataclass(frozen=True)
class FileUses:
    """The scanner's state at the cursor, and the uses on both sides of it as `keys_and_targets`."""

    scanner: UsageScanner
    keys: Integers
    targets: Integers
    above: int  # how many of them come before the cursor


class FileUsage:
    """Scans again only from a saved state shortly before an edit."""

    def __init__(self) -> None:
        self._above: list[str] = []
        self._saved: deque[tuple[UsageScanner, int]] = deque(maxlen=_CHECKPOINTS)  # and the uses so far
        self._keys, self._targets = keys_and_targets(hashed([]))
        self._members_below: list[str] = []
        self._below = keys_and_targets(hashed([]))

    def at(self, above: list[str], below: list[str]) -> FileUses:
        scanner, count = self._resume(shared_prefix(self._above, above))
        uses = list[Use]()
        while scanner.position + _STRIDE <= len(above):
            uses += scanner.read(above[scanner.position : scanner.position + _STRIDE])
            if len(above) - scanner.position < _STRIDE * _CHECKPOINTS:
                self._saved.append((scanner.copy(), count + len(uses)))
        keys, targets = keys_and_targets(hashed(uses + scanner.read(above[scanner.position :])))
        if (members := _whole_members(below)) != self._members_below:
            # Positions of their own keep the ids of these methods apart from those above.
            self._below = keys_and_targets(hashed(UsageScanner(-_MOST_BELOW).read(members)))
            self._members_below = members
        self._above = above
        self._keys = np.concatenate([self._keys[:count], keys, self._below[0]])
        self._targets = np.concatenate([self._targets[:count], targets, self._below[1]])
        return FileUses(scanner, self._keys, self._targets, count + len(keys))

    def _resume(self, unchanged: int) -> tuple[UsageScanner, int]:
        while self._saved and self._saved[-1][0].position > unchanged:
            self._saved.pop()
        return (self._saved[-1][0].copy(), self._saved[-1][1]) if self._saved else (UsageScanner(), 0)


def _whole_members(below: list[str]) -> list[str]:
    """From the next member on. Brackets that the editor closes at the cursor do not change these."""
    try:
        start = below.index("}") + 1
        while below[start] not in _STARTS_A_MEMBER:
            start = below.index("}", start) + 1
    except (ValueError, IndexError):
        return []
    return below[start : start + _MOST_BELOW]
