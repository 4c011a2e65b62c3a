"""The order in which rows are kept, where the user prefers the latest, the cheapest or the like."""

import math
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.check_requests import CheckOptions
from truemap.contract.errors import InvalidInput, quoted
from truemap.tables.other_columns import values
from truemap.tables.table import Table


def preferred_order(rows: Table, options: CheckOptions, known_ids: Container[str] = ()) -> Indices:
    """Rows that the catalogue knows come first, and rows without a value last. Ties keep their order."""
    keys: list[Any] = [0] * len(rows)
    if name := options.preferred_column():
        keys = _comparable(values(rows.other[name]) if name in rows.other_names else [], name)
    order = [row for row, key in enumerate(keys) if key is not None]
    order.sort(key=keys.__getitem__, reverse=options.prefer.endswith(":max"))
    order += [row for row, key in enumerate(keys) if key is None]
    order.sort(key=lambda row: options.id_prefix + rows.ids[row] not in known_ids)
    return np.array(order, np.intp)


def _comparable(cells: Sequence[Any], name: str) -> list[Any]:
    """Numbers or moments. As text, 10 would come before 9, and 1/2/2024 could be either of two days."""
    cells = [None if cell == "" else cell for cell in cells]
    filled = [cell for cell in cells if cell is not None]
    if not filled:
        raise InvalidInput(f"The column {quoted(name)} is empty, so it cannot say which row to prefer.")
    read = _moment if _attempt(_number, filled[0]) is None else _number
    keys = [None if cell is None else _attempt(read, cell) for cell in cells]
    for row, (cell, key) in enumerate(zip(cells, keys, strict=True)):
        if cell is not None and key is None:
            raise InvalidInput(
                f"To prefer by {quoted(name)}, it needs numbers such as 1.5 throughout, or dates such as "
                f"2024-03-31, but row {row} has {quoted(cell)}."
            )
    return keys


def _attempt(read: Callable[[Any], Any], cell: Any) -> Any:
    with suppress(TypeError, ValueError):
        return read(cell)
    return None


def _number(cell: Any) -> float | None:
    """Whole numbers stay exact, as a time in nanoseconds needs."""
    if str(cell).lstrip("-").isdecimal():
        return int(cell)
    return None if math.isnan(float(cell)) else float(cell)


def _moment(cell: str) -> datetime:
    moment = datetime.fromisoformat(cell)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
