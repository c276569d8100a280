"""The expert on analogy: it finds code of the same shape, and renames what came next there.

After `setTitle(from.getTitle());`, the tokens `setYear(from.` match with title renamed to year. So it
proposes `getYear`. It searches the open file, and the project's files that are most like it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.java.syntax.code import PRIMITIVES
from foretype_models.java.syntax.source_text import stem_of
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.lexer import CHARACTER, FIXED_INDEX, NAME_CLASS, NUMBER, STRING, is_name
from foretype_models.text.renaming import Renaming, renamed, renamings
from foretype_models.text.spacing import KINDS
from foretype_models.text.word_list import highest

_SOURCES = {"file": 5, "project": 3}  # the places taken from each
_OUTCOMES = ("unchanged", "replaced", "derived")  # what the renaming did to the word that came next
_LEAST_LENGTH, _LENGTH = 3, 24  # tokens of the same shape
_BACK = np.arange(1, _LENGTH + 1)
_DECAY = 0.92 ** np.arange(_LENGTH)
_SAME_NAME, _NEARNESS, _NEAR = 2.0, 3.0, 100

# Names, literals and primitive types have one shape, and so do the tokens that end a statement.
_SHAPE_OF_KIND = np.minimum(np.arange(KINDS), NAME_CLASS).astype(np.int8)
_OPERANDS = (*PRIMITIVES, STRING, CHARACTER, NUMBER, "0", "1", "true", "false", "null")
_SHAPE_OF_KIND[[FIXED_INDEX[token] for token in _OPERANDS]] = NAME_CLASS
_SHAPE_OF_KIND[[FIXED_INDEX["{"], FIXED_INDEX["}"]]] = FIXED_INDEX[";"]


class _Match(NamedTuple):
    word: str
    column: int  # of its source and outcome
    strength: float


class Analogy(Expert):
    name = "analogy"
    feature_names = tuple(
        f"{measure} {outcome} in {source}"
        for measure in ("best", "total")
        for source in _SOURCES
        for outcome in _OUTCOMES
    )
    context_feature_names = feature_names[: len(feature_names) // 2]

    def propose(self, context: CompletionContext) -> list[str]:
        """A name that exists nowhere is proposed only where one is being declared."""
        semantics = context.semantics
        is_new = semantics.declaring or semantics.naming
        words = (match.word for match in context.cached(_matches))
        return [word for word in words if is_new or context.is_in_use(word) or word in semantics.names]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        features = np.zeros((len(candidates), 2, len(self.context_feature_names)), np.float32)
        for word, column, strength in context.cached(_matches):
            if word in candidates:
                row = features[candidates.index(word)]
                row[0, column] = max(row[0, column], strength)
                row[1, column] += strength / 2
        return features.reshape(len(candidates), -1)

    def context_features(self, context: CompletionContext) -> list[float]:
        best = [0.0] * len(self.context_feature_names)
        for _, column, strength in context.cached(_matches):
            best[column] = max(best[column], strength)
        return best


def _matches(context: CompletionContext) -> list[_Match]:
    if len(context.above) < _LEAST_LENGTH or context.follows_value:
        return []
    recent, file = context.above[: -_LENGTH - 1 : -1], context.file_counts
    shapes = _SHAPE_OF_KIND[file.kinds[file.at - _BACK[: len(recent)]]]
    matches = []
    ids = file.stream[file.at - _BACK[: len(recent)]]
    for place, length, score in _search(file.stream, file.kinds, ids, shapes, _SOURCES["file"], file.at):
        there = [context.numbering.words[it] for it in file.stream[place - length : place + 1].tolist()]
        matches.append(_carry_over(there, recent, score, 0))
    if view := context.project:
        counts, (stream, kinds, files) = view.counts, view.closest_files
        for place, length, score in _search(stream, kinds, counts.ids(recent), shapes, _SOURCES["project"]):
            there = [counts.words.words[it - 1] for it in stream[place - length : place + 1].tolist()]
            of_class = renamings(stem_of(counts.keys[files[place]]), stem_of(context.query.key))
            matches.append(_carry_over(there, recent, score, 1, of_class))
    return [match for match in matches if match.word.isidentifier()]


def _search(
    stream: Integers, kinds: Integers, ids: Integers, shapes: Integers, count: int, cursor: int | None = None
) -> Iterator[tuple[int, int, float]]:
    """The places of names that best match the tokens before the cursor, whose `ids` and `shapes` run back.

    Yields each with the length and the score of its match. Kind 0 marks where files and the cursor are.
    """
    shape = _SHAPE_OF_KIND[kinds]
    fits = shape[_LEAST_LENGTH:] == NAME_CLASS
    for back in range(1, _LEAST_LENGTH + 1):
        fits &= shape[_LEAST_LENGTH - back : -back] == shapes[back - 1]
    places = np.flatnonzero(fits) + _LEAST_LENGTH
    if not len(places):
        return
    windows, decay = np.maximum(places[:, None] - _BACK[: len(ids)], 0), _DECAY[: len(ids)]
    matching = np.logical_and.accumulate(shape[windows] == shapes, 1)
    same_name = (stream[windows] == ids) & matching
    scores = matching @ decay + same_name @ (_SAME_NAME * decay * (shapes == NAME_CLASS))
    if cursor is not None:
        scores += _NEARNESS * _NEAR / (_NEAR + np.abs(places - cursor))
    best = highest(scores, count)
    yield from zip(places[best].tolist(), matching[best].sum(1).tolist(), scores[best].tolist(), strict=True)


def _carry_over(
    there: list[str], recent: list[str], score: float, source: int, also: Sequence[Renaming] = ()
) -> _Match:
    """Renames the last word of `there` as the names before it differ from the `recent` ones."""
    word, column = there.pop(), source * len(_OUTCOMES)
    pairs = [pair for pair in zip(reversed(there), recent, strict=False) if pair[0] != pair[1]]
    pairs = [(old, new) for old, new in pairs if is_name(old) and is_name(new)]
    if replacement := next((new for old, new in pairs if old == word), None):
        return _Match(replacement, column + _OUTCOMES.index("replaced"), score / 10)
    changes = [change for pair in pairs for change in renamings(*pair)]
    derived = renamed(word, [*changes, *also]) if is_name(word) else word
    return _Match(
        derived, column + _OUTCOMES.index("derived" if derived != word else "unchanged"), score / 10
    )
