"""Parsed JSON as an Arrow table. Arrow's own reader refuses mixed types, and makes dates of ids."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from truemap.contract.errors import InvalidInput
from truemap.tables.other_columns import text_of
from truemap.tables.raw import as_lists
from truemap.tables.validation import check_size, from_lists

NUMBERS_JUDGED = 5


def table_of_rows(batches: Iterable[list[Any]]) -> Any:
    """A batch's numbers are packed before the next is parsed, since Python's floats take much room."""
    columns: dict[str, list[Any]] = {}
    n = 0
    for rows in batches:
        for name, cells in _flattened("", [_record(row) for row in rows]):
            column = columns.setdefault(name, [])
            column += [None] * (n - len(column)) + cells
        n += len(rows)
        check_size(n, 1)
    return pa.table({name: _column(cells + [None] * (n - len(cells))) for name, cells in columns.items()})


def table_of_columns(columns: Mapping[str, list[Any]]) -> Any:
    flat = [pair for name, cells in columns.items() for pair in _flattened(name, cells)]
    return pa.table([_column(cells) for _, cells in flat], [name for name, _ in flat])


def is_vector(node: Any) -> bool:
    first = node[:NUMBERS_JUDGED] if isinstance(node, list) else []
    is_flat = not any(isinstance(each, str | list | dict) for each in first)
    return is_flat and any(type(each) in (int, float) for each in first)


def unwrapped(cell: Any) -> Any:
    """A list of one list or one record stands for that."""
    while isinstance(cell, list) and len(cell) == 1 and isinstance(cell[0], list | dict):
        [cell] = cell
    return cell


def _record(row: Any) -> dict[str, Any]:
    row = unwrapped(row)
    if isinstance(row, list) and not is_vector(row):  # such as ["chair", [1.5, 2]]
        return {str(at): cell for at, cell in enumerate(row)}
    return row if isinstance(row, dict) else {"vector": row}


def _flattened(name: str, cells: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """With the field `b` of a record `a` as the column `a.b`, and with vectors as arrays."""
    cells = [unwrapped(cell) for cell in cells]
    if records := [cell for cell in cells if isinstance(cell, dict)]:
        for key in dict.fromkeys(key for record in records for key in record):
            inner = [cell.get(key) if isinstance(cell, dict) else None for cell in cells]
            yield from _flattened(f"{name}.{key}" if name else key, inner)
        cells = [None if isinstance(cell, dict) else cell for cell in cells]
        if cells.count(None) == len(cells):
            return
    if cells and is_vector(cells[0]):
        with suppress(InvalidInput):  # as text, they get their message if they prove to be the vectors
            cells = list(from_lists(cells, name))
    yield name, cells


def _column(cells: list[Any]) -> Any:
    """Cells that have no one type become text."""
    types = set(map(type, cells)) - {type(None)}
    if types == {np.ndarray} and len({-1 if cell is None else len(cell) for cell in cells}) == 1:
        return as_lists(np.array(cells))
    is_tags = types == {list} and all(type(tag) is str for cell in cells for tag in cell or ())
    if is_tags or types in ({bool}, {str}) or types <= {int, float}:
        with suppress(OverflowError, pa.ArrowException):
            return pa.array(cells)
    return pa.array(map(text_of, cells), pa.large_string())
