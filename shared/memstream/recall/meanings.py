"""Matching by meaning: every vector of one user, compared exactly."""

from collections.abc import Mapping

import numpy as np

from memstream.recall.table import Floats, Table

NO_VECTOR = 0

_BYTES_A_DIGEST = 130
# Among this many texts, one surely has nothing to do with the query.
_VECTORS_THAT_SHOW_THE_FLOOR = 50


class Meanings:
    def __init__(self) -> None:
        self.rows: dict[bytes, int] = {}
        self._table = Table()
        self._width = 0

    @property
    def nbytes(self) -> int:
        return self._table.nbytes + len(self.rows) * _BYTES_A_DIGEST

    def add(self, vectors: Mapping[bytes, Floats]) -> list[bytes]:
        """Returns the digests that were new."""
        new = [key for key in vectors if key not in self.rows]
        if not new:
            return new
        block = np.array([vectors[key] for key in new], np.float32)
        if not self.rows:
            self._table = Table(vector=(np.float32, block.shape[1:]))
            self._table.grow()  # NO_VECTOR
            self._width = block.shape[1]
        self._check_width(block.shape[1])
        first = self._table.grow(len(new))
        self._table["vector"][first:] = block
        self.rows.update(zip(new, range(first, first + len(new)), strict=True))
        return new

    def cosines(self, query: Floats) -> Floats:
        """By row."""
        if not self.rows:
            return np.zeros(1, np.float32)
        self._check_width(len(query))
        cosines: Floats = self._table["vector"] @ np.asarray(query, np.float32)
        return cosines

    def closeness(self, query: Floats) -> Floats:
        """By row, from 0 to 1. Some models put even unrelated texts at a cosine of 0.7, which then counts as 0."""
        cosines = self.cosines(query)
        if len(self.rows) >= _VECTORS_THAT_SHOW_THE_FLOOR and 0 < (floor := cosines[NO_VECTOR + 1 :].min()) < 1:
            cosines = (cosines - floor) / (1 - floor)
        return np.maximum(cosines, 0)

    def _check_width(self, width: int) -> None:
        if width != self._width:
            raise ValueError(f"a vector of width {width} cannot be compared with this index's, of {self._width}")
