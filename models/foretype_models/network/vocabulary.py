"""Spells any token as rows of the embedding table, so that a name never seen still has a vector."""

import zlib
from collections.abc import Sequence

import numpy as np

from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.pieces import SHAPES, pieces_of, shape_of
from foretype_models.text.tokens import FIXED_INDEX, NAME_CLASS

WHOLE, SHAPE, FIRST, LAST, PIECES = range(5)  # columns of a spelling
_MOST_PIECES = 5
_HASHED_PIECES = 512
_EDGE_PIECES = 1024  # the commonest pieces have rows of their own for starting and for ending a name


class Vocabulary:
    """The table's rows are: fixed tokens, shapes, pieces, hashed pieces, first and last pieces, names."""

    def __init__(self, names: Sequence[str], pieces: Sequence[str]) -> None:
        self.names, self.pieces = list(names), list(pieces)
        self.name_index = {name: index for index, name in enumerate(names)}
        self._piece_index = {piece: index for index, piece in enumerate(pieces)}
        self._edges = min(len(pieces), _EDGE_PIECES)
        self._piece_row = NAME_CLASS + len(SHAPES)
        self._first_row = self._piece_row + len(pieces) + _HASHED_PIECES
        self.name_row = self._first_row + 2 * self._edges
        self.rows = self.name_row + len(names)

    def spell(self, tokens: Sequence[str]) -> tuple[Integers, Floats]:
        """Rows and their weights, both [tokens, columns]. A token's vector is their weighted sum."""
        rows = np.array([self._rows_of(token) for token in tokens], np.int32)
        rows = rows.reshape(len(tokens), PIECES + _MOST_PIECES)
        weights = (rows >= 0).astype(np.float32)
        weights[:, PIECES:] /= np.sqrt(np.maximum(weights[:, PIECES:].sum(1, keepdims=True), 1))
        return np.maximum(rows, 0), weights

    def row_labels(self) -> list[tuple[str, str | int]]:
        """What each row stands for, so that another vocabulary can take over the rows that it shares."""
        edges = self.pieces[: self._edges]
        return [
            *(("fixed", row) for row in range(self._piece_row)),
            *(("piece", piece) for piece in self.pieces),
            *(("hashed", row) for row in range(_HASHED_PIECES)),
            *(("first", piece) for piece in edges),
            *(("last", piece) for piece in edges),
            *(("name", name) for name in self.names),
        ]

    def _rows_of(self, token: str) -> list[int]:
        rows = [-1] * (PIECES + _MOST_PIECES)
        if token in FIXED_INDEX:
            rows[WHOLE] = FIXED_INDEX[token]
            return rows
        if token in self.name_index:
            rows[WHOLE] = self.name_row + self.name_index[token]
        rows[SHAPE] = NAME_CLASS + shape_of(token)
        if not self.pieces:
            return rows
        indexes = [self._index_of(piece) for piece in pieces_of(token)]
        if indexes[0] < self._edges:
            rows[FIRST] = self._first_row + indexes[0]
        if indexes[-1] < self._edges:
            rows[LAST] = self._first_row + self._edges + indexes[-1]
        for column, index in enumerate(indexes[-_MOST_PIECES:], PIECES):
            rows[column] = self._piece_row + index
        return rows

    def _index_of(self, piece: str) -> int:
        if piece in self._piece_index:
            return self._piece_index[piece]
        return len(self.pieces) + zlib.crc32(piece.encode(errors="replace")) % _HASHED_PIECES
