"""A row's other columns, such as its text and its date. They are an Arrow table, and keep their types."""

import json
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
import orjson
import pyarrow as pa

from truemap.contract.errors import TooLarge
from truemap.contract.limits import LIMITS
from truemap.tables.cells import is_binary_type, is_text_type

UUID_BYTES = 16


def within_limits(table: Any, may_leave_out: bool) -> Any:
    """The smallest of the columns, as many as the limits allow."""
    sizes = np.array([column.nbytes for column in table.columns], np.int64)
    smallest = np.argsort(sizes, kind="stable")[: LIMITS.other_columns]
    fitting = smallest[sizes[smallest].cumsum() <= LIMITS.other_bytes]
    if len(fitting) < table.num_columns and not may_leave_out:
        raise TooLarge(
            f"There are {table.num_columns:,} other columns of {sizes.sum():,} bytes, and the limits are "
            f"{LIMITS.other_columns:,} and {LIMITS.other_bytes:,}. Keep fewer, or send the rows in parts."
        )
    return table.select(sorted(fitting.tolist())).replace_schema_metadata()


def join(tables: Sequence[Any], lengths: Sequence[int]) -> Any:
    """One after another. A table may be None or lack a column, and types that do not agree become text."""
    columns = {}
    for name in dict.fromkeys(name for table in tables if table is not None for name in table.column_names):
        parts = [
            table.select([name])
            if table is not None and name in table.column_names
            else pa.table({name: pa.nulls(n)})
            for table, n in zip(tables, lengths, strict=True)
        ]
        try:
            columns[name] = pa.concat_tables(parts, promote_options="permissive")[name]
        except pa.ArrowException:
            columns[name] = pa.chunked_array([texts(part[name]) for part in parts], pa.large_string())
    return pa.table(columns)


def values(column: Any) -> list[Any]:
    """The cells as JSON would hold them. A date is ISO 8601 text, and NaN is missing."""
    type_ = column.type
    if is_binary_type(type_):
        return _spelt_bytes(column.to_pylist())
    if pa.types.is_temporal(type_) or pa.types.is_decimal(type_):
        return column.cast(pa.large_string()).to_pylist()
    cells = column.to_pylist()
    if pa.types.is_floating(type_) or type_.num_fields:
        return orjson.loads(orjson.dumps(cells, default=str))
    return cells


def texts(column: Any) -> list[str | None]:
    cells = values(column)
    return cells if is_text_type(column.type) else [text_of(cell) for cell in cells]


def text_of(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False)


def as_json(table: Any) -> bytes:
    return orjson.dumps({name: values(table[name]) for name in table.column_names}, default=str)


def to_bytes(table: Any) -> Any:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return np.frombuffer(sink.getvalue(), np.uint8)


def from_bytes(data: Any) -> Any:
    return pa.ipc.open_stream(pa.py_buffer(data)).read_all()


def _spelt_bytes(cells: list[bytes | None]) -> list[str | None]:
    """As text if they all are, else as UUIDs if they all have that size, else in hexadecimal."""
    filled = [cell for cell in cells if cell is not None]
    if all(cell.decode(errors="surrogateescape").isprintable() for cell in filled):
        return [cell.decode() if cell else None for cell in cells]
    if all(len(cell) == UUID_BYTES for cell in filled):
        return [str(UUID(bytes=cell)) if cell else None for cell in cells]
    return [cell.hex() if cell else None for cell in cells]
