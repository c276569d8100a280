"""The network's memory, which has a slot for each name read, and how each slot relates to a cursor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.network.inputs import (
    BELOW,
    DISTANCE,
    ELSEWHERE,
    FARTHEST,
    MATCH_DEPTHS,
    MATCH_KEYS,
    MATCHES,
    RELATIONS,
)
from foretype_models.tensors.arrays import Floats, Integers

_DISTANCES = 0.25 * np.log(np.arange(FARTHEST + 1, dtype=np.float32).clip(1))
_DEPTHS = np.array(MATCH_DEPTHS)[:, None]


class Slots(NamedTuple):
    names: list[str]
    entries: Floats  # [names, entry]
    match_keys: Integers  # [names, MATCH_KEYS]

    @staticmethod
    def joined(parts: Sequence["Slots"]) -> "Slots":
        names: list[str] = []
        for part in parts:
            names += part.names
        _, entries, keys = zip(*parts, strict=True)
        return Slots(names, np.concatenate(entries), np.concatenate(keys))

    def first(self, count: int) -> "Slots":
        return Slots(self.names[:count], self.entries[:count], self.match_keys[:count])

    @staticmethod
    def empty(entry: int) -> "Slots":
        return Slots([], np.zeros((0, entry), np.float32), np.zeros((0, MATCH_KEYS), np.int64))


def relations_of(memory: Slots, keys: Integers, back: Integers, ahead: Integers) -> Floats:
    """[cursors, RELATIONS, slots], given the match keys of each cursor, [cursors, MATCH_KEYS].

    The memory holds the slots of other files, then those above, then those below. `back` is [cursors, slots
    above], in names from the slot. `ahead` is [cursors, slots below], in tokens from where that code resumes.
    """
    below = len(memory.names) - ahead.shape[1]
    above = below - back.shape[1]
    relations = np.zeros((len(keys), RELATIONS, len(memory.names)), np.float32)
    relations[:, ELSEWHERE, :above] = relations[:, BELOW, below:] = 1
    relations[:, DISTANCE, :above] = _DISTANCES[FARTHEST]
    relations[:, DISTANCE, above:] = _DISTANCES.take(np.concatenate([back, ahead + 1], 1), mode="clip")
    relations[:, MATCHES:] = keys[..., None] == memory.match_keys.T
    # A match cannot reach into the hole.
    relations[:, MATCHES:, below:][:, : len(MATCH_DEPTHS)] *= ahead[:, None] >= _DEPTHS
    return relations
