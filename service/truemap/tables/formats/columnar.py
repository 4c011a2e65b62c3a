"""Parquet and Arrow files in."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from truemap.contract.sets import SET_FIELDS, FileOptions
from truemap.tables import other_columns
from truemap.tables.cells import is_list_type
from truemap.tables.exports import PARQUET_KEY
from truemap.tables.raw import NamedFile, RawTable
from truemap.tables.validation import check_size


def read_parquet(file: NamedFile, options: FileOptions) -> RawTable:
    parquet = pq.ParquetFile(pa.BufferReader(file.data))
    check_size(parquet.metadata.num_rows, 1)
    return _raw(parquet.read())


def read_arrow(file: NamedFile, options: FileOptions) -> RawTable:
    open_reader = pa.ipc.open_file if file.head.startswith(b"ARROW1") else pa.ipc.open_stream
    table = open_reader(file.data).read_all()
    table.validate(full=True)  # or offsets that are damaged would read other memory
    return _raw(table)


def _raw(table: Any) -> RawTable:
    about = dict(json.loads((table.schema.metadata or {}).get(PARQUET_KEY, "{}")))
    table, index = _with_pandas_index(table)
    return RawTable(_flattened(table), index, {field: about[field] for field in SET_FIELDS if field in about})


def _with_pandas_index(table: Any) -> tuple[Any, str | None]:
    """pandas saves an index as a column, or as a range in the metadata."""
    match (table.schema.pandas_metadata or {}).get("index_columns"):
        case [str(name)]:
            return table, name
        case [{"kind": "range", "start": int(start), "stop": int(stop), "step": int(step), **rest}]:
            values = range(start, stop, step)
            name = str(rest.get("name") or "index")
            # A file that another tool has cut or filtered may still carry the whole frame's range.
            if len(values) == len(table) and values != range(len(table)) and name not in table.column_names:
                return table.add_column(0, name, pa.array(values)), name
    return table, None


def _flattened(table: Any) -> Any:
    """With the field `b` of a record `a` as the column `a.b`."""
    if all(map(pa.types.is_primitive, table.schema.types)):
        return table
    table = pa.table([_plain(column) for column in table.columns], table.column_names)
    return _flattened(table.flatten()) if any(map(pa.types.is_struct, table.schema.types)) else table


def _plain(column: Any) -> Any:
    if isinstance(column.type, pa.BaseExtensionType):  # such as a tensor or a UUID
        storage = pa.chunked_array([chunk.storage for chunk in column.chunks], column.type.storage_type)
        return (
            pa.array(other_columns.texts(storage), pa.string())
            if column.type == pa.uuid()
            else _plain(storage)
        )
    column = column.cast(_without_views(column.type))
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    wraps_more = is_list_type(column.type) and column.type.value_type.num_fields
    if wraps_more and pc.list_value_length(column).fill_null(0).unique().to_pylist() == [1]:
        return _plain(pc.list_flatten(column))
    return column


def _without_views(type_: Any) -> Any:
    """Arrow cannot pick rows from the views that polars writes."""
    if pa.types.is_dictionary(type_):
        return pa.dictionary(type_.index_type, _without_views(type_.value_type))
    if pa.types.is_string_view(type_):
        return pa.large_string()
    if pa.types.is_binary_view(type_):
        return pa.large_binary()
    if pa.types.is_struct(type_):
        return pa.struct([field.with_type(_without_views(field.type)) for field in type_])
    if is_list_type(type_) and (inner := _without_views(type_.value_type)) != type_.value_type:
        return pa.large_list(inner)
    return type_
