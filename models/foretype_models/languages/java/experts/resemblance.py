"""The expert on how much a candidate looks like the names around it, as `fooBar` does after `FooBar`."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.context import semantics_at
from foretype_models.languages.java.experts.name_generation import (
    element_names,
    generate_names,
    missing_accessors,
    names_after_members,
    names_used_below,
)
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.tensors.arrays import Floats
from foretype_models.text.name_forms import split_accessor
from foretype_models.text.pieces import SHAPES, pieces_of, shape_of
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import is_name

_GROUPS = (
    "last name",
    "name before last",
    "recent names",
    "earlier names",
    "hints",
    "declared type",
    "expected type",
    "method",
    "class",
)
_WIDTH, _BUCKETS = 5, 2039
_SOURCES = {  # of new names; each gives a feature, which falls with the rank
    "named after its type": generate_names,
    "named after a member": names_after_members,
    "named after a collection": element_names,
    "missing accessor": missing_accessors,
    "used below": names_used_below,
}


class Resemblance(Expert):
    name = "resemblance"
    description = "How much a name looks like those around it, and the usual names for a declaration."
    feature_names = (
        *(f"{it} {group}" for it in ("pieces in", "last piece in", "same as") for group in _GROUPS),
        *(f"shape {shape}" for shape in SHAPES),
        "pieces",
        "letters",
        *_SOURCES,
    )

    def propose(self, context: CompletionContext) -> list[str]:
        return [name for source in _SOURCES.values() for name in context.cached(source)]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        of_new_names = np.zeros((len(candidates), len(_SOURCES)), np.float32)
        for column, source in enumerate(_SOURCES.values()):
            if order := {name: 6 / (6 + at) for at, name in enumerate(context.cached(source))}:
                of_new_names[:, column] = [order.get(word, 0) for word in candidates]
        return np.column_stack([context.cached(NearbyNames).describe(candidates), of_new_names])


class NearbyNames:
    """Groups of names that the next one may resemble."""

    def __init__(self, context: CompletionContext) -> None:
        semantics, recent = semantics_at(context), [token for token in context.above[-80:] if is_name(token)]
        groups = [
            recent[-1:],
            recent[-2:-1],
            recent[-6:-2],
            recent[:-6],
            semantics.hints,
            _names_in(semantics.declaring),
            _names_in(semantics.expected),
            [semantics.enclosing_method],
            [semantics.enclosing_type, stem_of(context.query.key)],
        ]
        self._has_piece, self._has_core = np.zeros((2, _BUCKETS + 1, len(_GROUPS)), np.uint8)
        cells = [(*_profile(name), group) for group, names in enumerate(groups) for name in names if name]
        if cells:
            profiles = np.array(cells)
            self._has_piece[profiles[:, :_WIDTH], profiles[:, -1:]] = 1
            self._has_piece[_BUCKETS] = 0
            self._has_core[profiles[:, _WIDTH], profiles[:, -1]] = 1

    def describe(self, words: list[str]) -> Floats:
        """[words, features]: for each group of names, the share of a word's pieces found in it, whether its
        last piece is, and whether it equals one of them but for case and a leading `get`; then its shape."""
        profiles = np.array([_profile(word) for word in words])
        core, shape, pieces, letters = profiles[:, _WIDTH:].T
        found = self._has_piece[profiles[:, :_WIDTH]]  # [words, _WIDTH, _GROUPS]
        sizes = np.array([pieces / 4, np.log(letters) / 3]).T
        shares = found.sum(1) / pieces[:, None]
        return np.concatenate([shares, found[:, 0], self._has_core[core], _ONE_SHAPE[shape], sizes], 1)


def _names_in(reference: TypeRef | None) -> Sequence[str]:
    return [part.name.rpartition(".")[2] for part in (reference, *reference.arguments)] if reference else ()


@lru_cache(maxsize=1 << 13)
def _profile(word: str) -> tuple[int, ...]:
    """Hashes of the last pieces, the very last first; of the whole; then shape, pieces and letters."""
    pieces = pieces_of(word)
    core = split_accessor(word)[1]
    hashed = [_bucket(piece) for piece in pieces[::-1][:_WIDTH]]
    padding = [_BUCKETS] * (_WIDTH - len(hashed))
    return (*hashed, *padding, _bucket("".join(core)), shape_of(word), len(hashed), len(word))


def _bucket(piece: str) -> int:
    return zlib.crc32(piece.removesuffix("s").encode(errors="replace")) % _BUCKETS


_ONE_SHAPE = np.eye(len(SHAPES), dtype=np.float32)
