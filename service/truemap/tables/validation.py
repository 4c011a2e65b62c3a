"""From what users send to a sound table. Messages count rows and columns from 0."""

import re
import struct
from contextlib import suppress
from itertools import chain, compress, starmap
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import Recipe
from truemap.contract.sets import ColumnsRead, Metric
from truemap.tables.table import Table, Upload

MAX_VALUE = 1e150  # so that a squared distance fits in float64
MAX_EXACT_INTEGER = 2**53
NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def upload_of(
    vectors: Any,
    ids: Any = None,
    labels: Any = None,
    metric: Metric | None = None,
    recipe: Recipe | None = None,
    columns: ColumnsRead | None = None,
    model: str | None = None,
    other_columns: Any = None,
) -> Upload:
    """Check columns that are arrays or parsed JSON. `other_columns` is an Arrow table."""
    matrix = matrix_of(vectors, "vectors")
    n = len(matrix)
    if other_columns is not None and len(other_columns) != n:
        raise InvalidInput(f"The other_columns have {len(other_columns)} entries for {n} vectors.")
    table = Table.of(
        matrix,
        [str(row) for row in range(n)] if ids is None else ids_of(ids, n),
        None if labels is None else _texts(labels, "labels", n),
        other=other_columns,
    )
    return Upload(table, ids is not None, metric, recipe, columns, model)


def matrix_of(values: Any, field: str) -> Floats:
    """An (n, dim) array of finite numbers, unchanged in value."""
    matrix = values if isinstance(values, np.ndarray) else from_lists(values, field)
    check_shape(matrix, field)
    check_size(*matrix.shape)
    bound = MAX_VALUE if matrix.dtype.kind == "f" else MAX_EXACT_INTEGER
    if not -bound <= matrix.min().item() <= matrix.max().item() <= bound:
        row, column = np.argwhere(~(np.abs(matrix.astype(np.float64)) < bound))[0]
        raise InvalidInput(
            f"{field} has {matrix[row, column]} in row {row}, column {column}. "
            f"Every value must be a finite number within ±{bound:.0e}."
        )
    return np.ascontiguousarray(matrix, dtype=matrix.dtype.newbyteorder("="))


def check_shape(matrix: Any, field: str) -> None:
    if matrix.ndim != 2 or matrix.size == 0:
        raise InvalidInput(f"{field} must have rows and columns, but has the shape {matrix.shape}.")
    if matrix.dtype.kind not in "fiu" or matrix.dtype.itemsize > 8:
        raise InvalidInput(f"{field} must hold integers or floats of up to 64 bits, not {matrix.dtype}.")


def check_size(n: int, dim: int) -> None:
    if n > LIMITS.rows:
        raise InvalidInput(f"That makes {n:,} rows, and the limit is {LIMITS.rows:,}.")
    if dim > LIMITS.dimensions:
        raise InvalidInput(f"The vectors have {dim:,} dimensions, and the limit is {LIMITS.dimensions:,}.")


def check_unpacked(size: int) -> None:
    if size > LIMITS.body_bytes:
        raise TooLarge(
            f"The file unpacks to {size:,} bytes or more, and the limit is {LIMITS.body_bytes:,}. "
            "Send it in parts."
        )


def text_fault(text: str) -> str | None:
    """Why `text` cannot be an id or a label, if it cannot."""
    if len(text) > LIMITS.text_length:
        return f"is longer than the limit of {LIMITS.text_length} characters"
    return "has a character that is not text" if NOT_TEXT.search(text) else None


def from_lists(rows: Any, field: str) -> Floats:
    """Parsed JSON as a matrix."""
    if not isinstance(rows, list) or not rows:
        raise InvalidInput(f"{field} must be a list with a list of numbers for each row, not {quoted(rows)}.")
    for index, row in enumerate(rows):
        if not isinstance(row, list):
            raise InvalidInput(f"{field} has {quoted(row)} as row {index}, where a list of numbers belongs.")
        if len(row) != len(rows[0]):
            raise ragged(field, index, len(row), len(rows[0]))
    dim = len(rows[0])
    # NumPy would take "2" for 2, and is slower. Both take true for 1, so rows with a 0 or a 1 get a look.
    with suppress(struct.error, OverflowError):
        packed = bytearray().join(starmap(struct.Struct(f"{dim}d").pack, rows))
        matrix = np.frombuffer(packed).reshape(len(rows), dim)
        suspects = compress(rows, ((matrix == 0) | (matrix == 1)).any(axis=1).tolist())
        if bool not in map(type, chain.from_iterable(suspects)):
            return matrix
    index, column, value = next(
        (index, column, value)
        for index, row in enumerate(rows)
        for column, value in enumerate(row)
        if not (type(value) is float or (type(value) is int and abs(value) <= MAX_VALUE))
    )
    raise InvalidInput(f"{field} has {quoted(value)} in row {index}, column {column}, instead of a number.")


def ragged(field: str, row: int, length: int, dim: int) -> InvalidInput:
    return InvalidInput(f"{field} has {length} columns in row {row}, but {dim} in row 0.")


def _texts(values: Any, field: str, n: int) -> list[Any]:
    """Strings and whole numbers as text; null stays None."""
    values = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(values, list):
        raise InvalidInput(f"{field} must be a list with one entry for each row, not {quoted(values)}.")
    if len(values) != n:
        raise InvalidInput(f"There are {len(values)} {field} for {n} vectors.")
    texts = []
    for row, value in enumerate(values):
        if type(value) is bool and field == "labels":
            value = str(value).lower()
        if type(value) is int or (type(value) is float and value.is_integer()):
            value = str(int(value))
        if value is not None:
            fault = text_fault(value) if type(value) is str else "is neither text nor a whole number"
            if fault:
                raise InvalidInput(f"{field} has {quoted(value)} in row {row}, which {fault}.")
        texts.append(value or None)
    return texts


def ids_of(values: Any, n: int) -> list[str]:
    ids = _texts(values, "ids", n)
    first_row: dict[str, int] = {}
    for row, row_id in enumerate(ids):
        if row_id is None:
            raise InvalidInput(f"The id in row {row} is empty. Give every row an id, or none.")
        if first_row.setdefault(row_id, row) != row:
            raise InvalidInput(
                f"Duplicate id {quoted(row_id)}, in row {first_row[row_id]} and row {row}. "
                "Give each row its own id, or none: for a file's column, id_column=false."
            )
    return ids
