"""The tables of pandas, polars and Arrow, in and out. The client itself needs none of these libraries."""

import io
import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any, Literal

from truemap_client.errors import TruemapError

Library = Literal["pandas", "polars", "pyarrow"]


class Tabular:
    """A result that can be a table."""

    def to_frame(self, library: Library = "pandas") -> Any:
        """The result as a DataFrame or, with "pyarrow", as a Table."""
        try:
            module = import_module(library)
        except ImportError:
            raise TruemapError(f"to_frame needs {library}. Install it: pip install {library}") from None
        return (module.table if library == "pyarrow" else module.DataFrame)(self._columns())

    def _columns(self) -> dict[str, Any]:
        raise NotImplementedError


def columns_of(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def axes_of(coordinates: Any) -> dict[str, Any]:
    """Named as in the service's exports."""
    width = coordinates.shape[1]
    names = "xyz"[:width] if width <= 3 else [f"x{axis}" for axis in range(width)]
    return dict(zip(names, coordinates.T, strict=True))


def is_frame(source: object) -> bool:
    return any(hasattr(type(source), method) for method in ("itertuples", "iter_rows", "itercolumns"))


def as_file(frame: Any) -> io.BytesIO:
    """The table as a file that the service reads, with its index."""
    if hasattr(type(frame), "iter_rows"):
        return io.BytesIO(frame.write_ipc_stream(None).getvalue())
    if not hasattr(type(frame), "itertuples"):
        return _as_arrow(frame)
    if not frame.columns.is_unique:
        raise TruemapError("Two of the table's columns have one name. Give each its own.")
    frame = frame.rename(columns=str)
    try:
        return _as_arrow(import_module("pyarrow").Table.from_pandas(frame))
    except (ImportError, TypeError, ValueError, OverflowError, NotImplementedError):
        return _as_json_lines(frame)  # pandas may lack Arrow, or have a column of mixed types


def _as_arrow(table: Any) -> io.BytesIO:
    file = io.BytesIO()
    with import_module("pyarrow.ipc").new_stream(file, table.schema) as writer:
        writer.write(table)
    return file


def _as_json_lines(frame: Any) -> io.BytesIO:
    """pandas' own writer would round the numbers."""
    records: list[Mapping[str, Any]] = frame.astype(object).where(frame.notna(), None).to_dict("records")
    lines = [
        json.dumps({"__index_level_0__": key, **record}, default=_plain)
        for key, record in zip(frame.index, records, strict=True)
    ]
    return io.BytesIO("\n".join(lines).encode())


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
