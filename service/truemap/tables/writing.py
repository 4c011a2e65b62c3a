"""Arrays and columns as .npz, CSV and Parquet files."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.lib import format as npy

from truemap.contract.arrays import Floats
from truemap.tables.spreadsheets import guarded

Columns = Mapping[str, list[str] | list[str | None] | Floats]
"""Columns of text or of numbers, in which None and NaN mean missing."""

CSV_ROWS_BATCH_SIZE = 10_000


def as_npz(arrays: Mapping[str, Any]) -> bytes:
    """Lists are text, and a missing entry becomes the empty string, so that nothing is pickled."""
    plain: dict[str, Any] = {
        name: np.array([text or "" for text in values], dtype=str) if isinstance(values, list) else values
        for name, values in arrays.items()
    }
    # As numpy.savez, but with one copy of the values and not three. Every stored row passes through here.
    sink = _Parts()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, values in plain.items():
            array = np.asarray(values, order="C")
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                member.write(array.reshape(-1).view(np.uint8).data)
    return b"".join(sink.parts)


class _Parts(io.RawIOBase):
    """A file that keeps what is written to it, without copying."""

    def __init__(self) -> None:
        self.parts: list[Any] = []

    def write(self, part: Any) -> int:
        self.parts.append(part)
        return len(part)


def as_csv(columns: Columns) -> bytes:
    cells = [values if isinstance(values, list) else values.tolist() for values in columns.values()]
    return b"".join(csv_chunks(list(columns), zip(*cells, strict=True)))


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    lines = chain([header], rows)
    while chunk := list(islice(lines, CSV_ROWS_BATCH_SIZE)):
        file = io.StringIO()
        csv.writer(file).writerows(map(_cell, line) for line in chunk)
        yield file.getvalue().encode()


def _cell(value: object) -> object:
    return guarded(value) if isinstance(value, str) else None if value != value else value


def as_parquet(columns: Columns) -> bytes:
    import pyarrow as pa

    return parquet_bytes(
        pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    )


def parquet_bytes(table: Any, **options: Any) -> bytes:
    import pyarrow.parquet  # slow to import, and compute processes seldom need it

    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file, **options)
    return file.getvalue()
