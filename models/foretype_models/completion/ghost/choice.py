"""Chooses how much ghost text to show, by the keys that it can be expected to save.

A longer text spares a Tab, but one wrong token loses all of it and has to be read. What is left out is not
lost: it is offered once the start has been accepted. So each ending is valued with the best plan after it.
"""

from collections.abc import Sequence

from foretype_models.completion.ghost.draft import Ending

# In keys.
ACCEPT_COST = 1.5  # of reading a suggestion and pressing Tab
UNFINISHED_COST = 0.5  # more, for being left in the middle of a statement
REJECT_COST = 8.0  # of reading a wrong one


def best_ending(endings: Sequence[Ending]) -> Ending | None:
    """None if no ending is worth showing. `endings` run from the shortest to the longest."""
    values = [0.0] * len(endings)  # of the best plan once each ending has been accepted

    def value(at: int, keys: int, confidence: float) -> float:
        ending = endings[at]
        if ending.keys - keys < 2:  # Tab would save no key
            return 0.0
        right = ending.confidence / confidence
        gain = ending.keys - keys - ACCEPT_COST - UNFINISHED_COST * (not ending.is_whole) + values[at]
        return right * gain - (1 - right) * REJECT_COST

    for at in reversed(range(len(endings) - 1)):
        shown = endings[at]
        values[at] = max(
            0.0, *(value(it, shown.keys, shown.confidence) for it in range(at + 1, len(endings)))
        )
    best = max(range(len(endings)), key=lambda at: value(at, 0, 1.0), default=None)
    return endings[best] if best is not None and value(best, 0, 1.0) > 0 else None
