"""The uses of words in the open file, kept up to date as it is edited."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from foretype_models.project.usage_counts import keys_and_targets
from foretype_models.project.usage_scanner import UsageScanner, Use, hashed
from foretype_models.tensors.arrays import Integers
from foretype_models.text.token_buffer import shared_prefix
from foretype_models.text.typed_tokens import Declaration, TypedTokens

_STRIDE, _CHECKPOINTS = 24, 16  # tokens between saved states, and how many are kept
_MOST_BELOW = 1500  # tokens
_STARTS_A_MEMBER = ("public", "protected", "private", "static", "@", "void")


@dataclass(frozen=True)
class FileUses:
    """The scanner's state at the cursor, and the uses on both sides of it as `keys_and_targets`."""

    scanner: UsageScanner  # its text goes on changing, so ask it only about the next word
    variables: dict[str, Declaration]  # in scope, in order
    keys: Integers
    targets: Integers
    above: int  # how many of them come before the cursor

    def times_used(self, variable: str) -> int:
        return self.scanner.uses.get(self.variables[variable].at, 0)


class FileUsage:
    """Scans again only from a saved state shortly before an edit."""

    def __init__(self) -> None:
        self._above = TypedTokens()
        self._saved: deque[tuple[UsageScanner, int]] = deque(maxlen=_CHECKPOINTS)  # and the uses so far
        self._keys, self._targets = keys_and_targets(hashed([]))
        self._members_below: list[str] = []
        self._below = keys_and_targets(hashed([]))

    def at(self, above: list[str], below: list[str]) -> FileUses:
        unchanged = shared_prefix(self._above.tokens, above)
        self._above.truncate(unchanged)
        self._above.extend(above[unchanged:])
        scanner, count = self._resume(unchanged)
        uses = list[Use]()
        while scanner.position + _STRIDE <= len(above):
            uses += scanner.read(scanner.position + _STRIDE)
            if len(above) - scanner.position < _STRIDE * _CHECKPOINTS:
                self._saved.append((scanner.copy(), count + len(uses)))
        keys, targets = keys_and_targets(hashed(uses + scanner.read(len(above))))
        if (members := _whole_members(below)) != self._members_below:
            # Ids of their own keep these methods apart from those above.
            uses = UsageScanner(TypedTokens(members), -_MOST_BELOW).read(len(members))
            self._below = keys_and_targets(hashed(uses))
            self._members_below = members
        self._keys = np.concatenate([self._keys[:count], keys, self._below[0]])
        self._targets = np.concatenate([self._targets[:count], targets, self._below[1]])
        return FileUses(scanner, self._above.variables(), self._keys, self._targets, count + len(keys))

    def _resume(self, unchanged: int) -> tuple[UsageScanner, int]:
        while self._saved and self._saved[-1][0].position > unchanged:
            self._saved.pop()
        scanner, count = self._saved[-1] if self._saved else (UsageScanner(self._above), 0)
        return scanner.copy(), count


def _whole_members(below: list[str]) -> list[str]:
    """From the next member on. Brackets that the editor closes at the cursor do not change these."""
    try:
        start = below.index("}") + 1
        while below[start] not in _STARTS_A_MEMBER:
            start = below.index("}", start) + 1
    except (ValueError, IndexError):
        return []
    return below[start : start + _MOST_BELOW]
