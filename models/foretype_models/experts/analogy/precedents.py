"""Finds the places whose code has the same shape as that before the cursor, for the expert on analogy."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from foretype_models.experts.analogy.alignment import (
    DECAY,
    LENGTH,
    SAME_NAME,
    SHAPE_OF_KIND,
    Alignment,
    Run,
    align,
)
from foretype_models.experts.context import CompletionContext
from foretype_models.tensors.arrays import Integers
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import NAME_CLASS
from foretype_models.text.word_list import highest

_LEAST_LENGTH, _SEARCHED_LENGTH = 3, 24  # tokens of the same shape
_IN_FILE, _IN_PROJECT = (5, 3), (3, 1)  # the places taken before an operand, and before another token
_NEAREST = 2  # places after a like token are taken too, since a gap may hide their match from the search
_NEARNESS, _NEAR = 3.0, 100


class Precedent(NamedTuple):
    token: str  # that came next there
    previous: str  # and the one before it
    alignment: Alignment
    source: Literal["file", "project"]


def precedents(context: CompletionContext) -> Iterator[Precedent]:
    if len(context.above) < _LEAST_LENGTH:
        return
    file = context.file_counts
    here = Run(context.above[: -LENGTH - 1 : -1], _shapes_before(file.kinds, file.at))
    yield from _in_file(context, here)
    if not context.follows_value:
        yield from _in_project(context, here)


def _in_file(context: CompletionContext, here: Run) -> Iterator[Precedent]:
    file, words = context.file_counts, context.numbering.words
    ids = file.stream[file.at - 1 : 0 : -1]
    shapes = SHAPE_OF_KIND[file.kinds[file.at - 1 : 0 : -1]]
    is_like = ids[1:] == ids[0], (shapes[1:-1] == shapes[0]) & (shapes[2:] == shapes[1])
    nearest = np.concatenate([np.flatnonzero(it)[:_NEAREST] for it in is_like])
    found = _search(file.stream, file.kinds, ids, here.shapes, _IN_FILE, file.at)
    for place in dict.fromkeys([*found, *(file.at - 1 - nearest).tolist()]):
        token, *before = (words[it] for it in file.stream[place::-1][: LENGTH + 1].tolist())
        alignment = align(Run(before, _shapes_before(file.kinds, place)), here, file.at - place)
        score = alignment.score + _NEARNESS * _NEAR / (_NEAR + abs(place - file.at))
        yield Precedent(token, before[0], alignment._replace(score=score), "file")


def _in_project(context: CompletionContext, here: Run) -> Iterator[Precedent]:
    if not (view := context.project):
        return
    counts, (stream, kinds, files) = view.counts, view.closest_files
    for place in _search(stream, kinds, counts.ids(list(here.tokens)), here.shapes, _IN_PROJECT):
        token, *before = (counts.words.words[it - 1] for it in stream[place::-1][: LENGTH + 1].tolist())
        alignment = align(Run(before, _shapes_before(kinds, place)), here)
        if stem := stem_of(context.query.key):
            alignment.partners.setdefault(stem_of(counts.keys[files[place]]), stem)
        yield Precedent(token, before[0], alignment, "project")


def _shapes_before(kinds: Integers, place: int) -> bytes:
    """Back to the start of the file, or to the cursor. Kind 0 marks both."""
    return SHAPE_OF_KIND[kinds[max(place - LENGTH, 0) : place][::-1]].tobytes().partition(b"\0")[0]


def _search(
    stream: Integers,
    kinds: Integers,
    ids: Integers,
    recent: bytes,
    counts: tuple[int, int],
    cursor: int | None = None,
) -> list[int]:
    """The places that best match, with no gap, the tokens whose `ids` and shapes run back from here."""
    shape, shapes = SHAPE_OF_KIND[kinds], np.frombuffer(recent[:_SEARCHED_LENGTH], np.int8)
    fits = shape[_LEAST_LENGTH:] != 0
    for back, wanted in enumerate(shapes[:_LEAST_LENGTH], 1):
        fits &= shape[_LEAST_LENGTH - back : -back] == wanted
    places = np.flatnonzero(fits) + _LEAST_LENGTH
    if not len(places):
        return []
    windows, decay = np.maximum(places[:, None] - np.arange(1, len(shapes) + 1), 0), DECAY[: len(shapes)]
    matching = np.logical_and.accumulate(shape[windows] == shapes, 1)
    same_name = (stream[windows] == ids[: len(shapes)]) & matching
    scores = matching @ decay + same_name @ (SAME_NAME * decay * (shapes == NAME_CLASS))
    if cursor is not None:
        scores += _NEARNESS * _NEAR / (_NEAR + np.abs(places - cursor))
    is_operand = shape[places] == NAME_CLASS
    best = (
        highest(np.where(is_wanted, scores, -np.inf), count)
        for is_wanted, count in zip((is_operand, ~is_operand), counts, strict=True)
    )
    return [place for rows in best for place in places[rows].tolist()]
