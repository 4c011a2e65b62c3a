"""Rows that are read a batch at a time, so that a file past a limit is refused before the rest is read."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow.compute as pc

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.tables.columns import Roles
from truemap.tables.validation import check_size, check_unpacked, from_lists, ragged


class Gathered:
    def __init__(self) -> None:
        self.n = 0
        self.texts: dict[str, list[Any]] = {}
        """The columns beside the vector, by name."""
        self._blocks: list[Floats] = []

    def add(self, block: Floats, texts: Mapping[str, list[Any]] | None = None) -> None:
        for name, values in (texts or {}).items():
            self.texts.setdefault(name, [None] * self.n).extend(values)
        self.n += len(block)
        check_size(self.n, block.shape[1])
        check_unpacked(self.n * block.shape[1] * block.itemsize)
        self._blocks.append(block)
        # NumPy lets go of the GIL too briefly for another thread to take it, yet restarts that thread's wait.
        time.sleep(1e-5)

    def matrix(self) -> Floats:
        if not self.n:
            raise InvalidInput("The file has no rows of vectors.")
        return np.concatenate(self._blocks)

    def fields(self, roles: Roles) -> dict[str, Any]:
        return roles.fields(self.matrix(), self.texts)

    def block_of_json(self, rows: Any, field: str) -> Floats:
        """The next rows, from parsed JSON."""
        return from_lists(rows, field, self.n, self._dim())

    def block_of_lists(self, lists: Any, name: str) -> Floats:
        """The next rows, from an Arrow column of lists."""
        lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
        dim = self._dim() or int(lengths[0])
        if (odd := np.flatnonzero(lengths != dim)).size:
            raise ragged(quoted(name), self.n + odd[0], lengths[odd[0]], dim)
        return lists.flatten().to_numpy(zero_copy_only=False).reshape(len(lists), dim)

    def _dim(self) -> int | None:
        return self._blocks[0].shape[1] if self._blocks else None


def block_of_columns(batch: Any) -> Floats:
    """Arrow columns of one numeric type as rows, with NaN for what is missing."""
    has_nulls = any(column.null_count for column in batch.columns)
    by_column = batch.to_tensor(null_to_nan=has_nulls, row_major=False).to_numpy()
    return np.ascontiguousarray(by_column)  # NumPy transposes faster than Arrow
