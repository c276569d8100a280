"""What separates two tokens in this code: nothing, a space or a line break."""

import re
from collections.abc import Sequence

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.tokens import FIXED_INDEX, NAME_CLASS, NUMBER, PLAIN_MARKS

TOUCHING, SPACE, NEW_LINE = range(3)
TYPE_NAME = NAME_CLASS + 1  # `List<T>` and `i < n` are spaced differently, so capitalised names are apart
KINDS = TYPE_NAME + 1
_LINE_BREAK = re.compile(r"[\r\n]")
_PRIOR_COUNT = 2.0
_FIXED_KINDS = FIXED_INDEX | {mark: FIXED_INDEX[placeholder] for mark, placeholder in PLAIN_MARKS.items()}


def kind_of(token: str) -> int:
    kind = _FIXED_KINDS.get(token)
    if kind is not None:
        return kind
    if token[0].isdigit():
        return FIXED_INDEX[NUMBER]
    return TYPE_NAME if token[0].isupper() and (len(token) == 1 or not token.isupper()) else NAME_CLASS


def gap_between(text: str, end: int, start: int) -> int:
    return TOUCHING if end == start else NEW_LINE if _LINE_BREAK.search(text, end, start) else SPACE


def gaps_before(text: str, starts: Integers, ends: Integers) -> Integers:
    """The gap before each token. The first counts as starting a line."""
    if not len(starts):
        return np.zeros(0, np.int8)
    codes = np.frombuffer(text[starts[0] : ends[-1]].encode("utf-32-le", "surrogatepass"), np.uint32)
    breaks = np.flatnonzero((codes == ord("\n")) | (codes == ord("\r"))) + starts[0]
    broken = breaks.searchsorted(starts[1:]) > breaks.searchsorted(ends[:-1])
    gaps = np.where(broken, NEW_LINE, np.where(starts[1:] == ends[:-1], TOUCHING, SPACE))
    return np.concatenate([[NEW_LINE], gaps]).astype(np.int8)


def count_gaps(kinds: Integers, gaps: Integers) -> Floats:
    """[kind before, kind after, gap] counts over one run of tokens."""
    cells = (kinds[:-1].astype(np.int64) * KINDS + kinds[1:]) * 3 + gaps[1:]
    return np.bincount(cells, minlength=KINDS * KINDS * 3).reshape(KINDS, KINDS, 3).astype(np.float32)


def gap_probabilities(usual: Floats, nested_counts: Sequence[Floats]) -> Floats:
    """Each scope's counts, the widest first, outweigh what came before once there are a few of them."""
    probabilities = usual
    for counts in nested_counts:
        probabilities = (counts + _PRIOR_COUNT * probabilities) / (
            counts.sum(-1, keepdims=True) + _PRIOR_COUNT
        )
    return probabilities


def usual_gaps(counts: Floats) -> Floats:
    """Chances for every pair of kinds. A pair never seen is spaced as each of its two usually is."""
    before, after = counts.sum(1, keepdims=True) + 0.1, counts.sum(0, keepdims=True) + 0.1
    independent = before * after / (counts.sum((0, 1)) + 0.1)
    return gap_probabilities(independent / independent.sum(-1, keepdims=True), [counts])
