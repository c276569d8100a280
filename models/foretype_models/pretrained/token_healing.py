"""Predicts what follows a cursor that may stand inside a token.

After ` get`, the text may go on as ` getter`, or as ` get` and `Name`. So each way in which the tokenizer
could split the unfinished text is weighed by its probability, and their next tokens are summed by text.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.continuations import Continuations
from foretype_models.pretrained.kv_cache import Tokens
from foretype_models.pretrained.transformer import Floats

_NEGLIGIBLE = 0.005  # a split with less than this share of the probability is not worth a pass
_PROBES = 6
_NEW_WORDS = ("0", " a")  # blank space is split in one way before a word, and in another before a space


class Choice(NamedTuple):
    """A next token."""

    path: Tokens  # from the prompt's tokens to this one
    text: bytes  # what it adds: nothing if it ends the text
    probability: float


class _Split(NamedTuple):
    path: Tokens
    rest: bytes  # of the unfinished text: the next token begins with it


def likeliest(probabilities: Floats, count: int) -> NDArray[np.intp]:
    """Indices, best first. Only those near the best are sorted."""
    near = np.flatnonzero(probabilities > probabilities.max() * 1e-5)
    if len(near) > count:
        near = near[np.argpartition(probabilities[near], -count)[-count:]]
    return near[np.argsort(-probabilities[near], kind="stable")]


def first_choices(
    model: Continuations,
    tokenizer: ByteTokenizer,
    unfinished: str,
    count: int,
    drafts: Callable[[], Sequence[Tokens]] = tuple,
) -> list[Choice]:
    """The likeliest texts after the cursor, best first, given all that stands before it."""
    splits = _splits(tokenizer, unfinished)
    shared = next(
        at for at in range(99) if len({it.path[: at + 1] for it in splits}) > 1 or at == len(splits[0].path)
    )
    found: list[Choice] = []
    total = 0.0
    for index, (path, rest) in enumerate(splits):

        def ahead(index: int = index) -> list[Tokens]:
            return [*(it.path for it in splits[index:]), *drafts()]

        weight = 1.0
        for at in range(shared, len(path)):
            weight *= float(model.after(path[:at], ahead)[path[at]])
            if weight <= _NEGLIGIBLE * total:
                break
        else:
            row = model.after(path, ahead)
            tokens = tokenizer.extending(rest) if rest else np.arange(len(row))
            row = row[tokens] if rest else row
            total += weight * float(row.sum())
            found += [
                Choice((*path, int(it)), tokenizer.spellings[it][len(rest) :], weight * float(probability))
                for best in [likeliest(row, 2 * count)]
                for it, probability in zip(tokens[best], row[best], strict=True)
            ]
    merged: dict[bytes, Choice] = {}
    for path, text, probability in sorted(found, key=lambda it: -it.probability):
        known = merged.get(text, Choice(path, text, 0))
        merged[text] = known._replace(probability=known.probability + probability / total)
    return sorted(merged.values(), key=lambda it: -it.probability)[:count]


def _splits(tokenizer: ByteTokenizer, unfinished: str) -> list[_Split]:
    """Those that the tokenizer makes when some common token follows, the shortest first."""
    splits = []
    for end in range(len(unfinished) + 1):
        start, rest = unfinished[:end].encode(), unfinished[end:].encode()
        common = np.sort(tokenizer.extending(rest))[:_PROBES] if rest else ()
        probes = [tokenizer.spellings[it].decode(errors="ignore") for it in common] if rest else _NEW_WORDS
        paths = dict.fromkeys(tokenizer.encode(unfinished[:end] + it)[:-1] for it in probes)
        splits += [_Split(it, rest) for it in paths if tokenizer.spell(it) == start]
    return splits or [_Split(tokenizer.encode(unfinished), b"")]
