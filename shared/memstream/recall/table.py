"""Columns of numbers that grow a row at a time."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


class Table:
    """Each column is contiguous, for numpy's sake, and keeps room to spare, so that a new row copies nothing."""

    def __init__(self, **columns: DTypeLike) -> None:
        self._columns = {name: np.zeros(0, dtype) for name, dtype in columns.items()}
        self._size = self._room = 0

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name][: self._size]

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns.values())

    def grow(self, rows: int = 1) -> int:
        """Adds rows of zeros, and returns the first."""
        first = self._size
        self._size += rows
        if self._size > self._room:
            self._room = self._size + self._size // 4 + 8
            for name, column in self._columns.items():
                self._columns[name] = np.zeros((self._room, *column.shape[1:]), column.dtype)
                self._columns[name][:first] = column[:first]
        return first

    def put(self, row: int, **values: object) -> None:
        for name, value in values.items():
            self._columns[name][row] = value
