"""Predicts what follows a cursor that may stand inside a token.

After ` get`, the text may go on as ` getter`, or as ` get` and `Name`. So each way in which the tokenizer
could split the unfinished text is weighed by its probability, and their next tokens are summed by text.
"""

from itertools import takewhile
from typing import NamedTuple

import numpy as np

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.continuations import CHOICES, Choice, Continuations, Step, likeliest
from foretype_models.pretrained.kv_cache import Tokens

_NEGLIGIBLE = 0.005  # a split with less than this share of the probability is not worth a pass
_PROBES = 6
_LATE_SPLITS = 6
_NEW_WORDS = ("a", " a", "0")  # how blank space is split depends on what follows it


class _Split(NamedTuple):
    path: Tokens
    rest: bytes  # of the unfinished text: the next token begins with it


def first_step(model: Continuations) -> Step:
    """The likeliest texts after the cursor, best first, given all that stands before it."""
    tokenizer, splits = model.tokenizer, _splits(model.tokenizer, model.unfinished)
    paths = [it.path for it in splits]
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*paths, strict=False))))
    found: list[Choice] = []
    total = 0.0
    for index, (path, rest) in enumerate(splits):
        weight = 1.0
        for at in range(shared, len(path)):
            weight *= float(model.after(path[:at], paths[index:])[path[at]])
            if weight <= _NEGLIGIBLE * total:
                break
        else:
            row = model.after(path, paths[index:])
            tokens = tokenizer.extending(rest) if rest else np.arange(len(row))
            row = row[tokens]
            total += weight * float(row.sum())
            best = likeliest(row, 2 * CHOICES)
            found += [
                Choice((*path, it), tokenizer.spellings[it][len(rest) :], weight * probability)
                for it, probability in zip(tokens[best].tolist(), row[best].tolist(), strict=True)
            ]
    merged: dict[bytes, Choice] = {}
    for path, text, probability in sorted(found, key=lambda it: -it.probability):
        known = merged.get(text, Choice(path, text, 0))
        merged[text] = known._replace(probability=min(known.probability + probability / total, 1))
    return sorted(merged.values(), key=lambda it: -it.probability)[:CHOICES]


def _splits(tokenizer: ByteTokenizer, unfinished: str) -> list[_Split]:
    """Those that the tokenizer makes when some common token follows, the shortest first."""
    splits = []
    for end in range(len(unfinished) + 1):
        start, rest = unfinished[:end].encode(), unfinished[end:].encode()
        common = np.sort(tokenizer.extending(rest))[:_PROBES] if rest else ()
        probes = [tokenizer.spellings[it].decode(errors="ignore") for it in common] if rest else _NEW_WORDS
        paths = dict.fromkeys(tokenizer.encode(unfinished[:end] + it)[:-1] for it in probes)
        splits += [_Split(it, rest) for it in paths if tokenizer.spell(it) == start]
    splits[2:-_LATE_SPLITS] = []  # a long run of one character can be split anywhere
    return splits or [_Split(tokenizer.encode(unfinished), b"")]
