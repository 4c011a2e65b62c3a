"""Vector files out."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson
from numpy.lib import format as npy

from truemap.contract.arrays import Floats
from truemap.contract.sets import Origin
from truemap.tables.spreadsheets import guarded
from truemap.tables.table import Table

Columns = Mapping[str, list[str] | list[str | None] | Floats]
"""Columns of text or of numbers, in which None and NaN mean missing."""

CSV_ROWS_BATCH_SIZE = 10_000
VALUES_BATCH_SIZE = 2**16
PARQUET_GROUP_VALUES = 2**23
PARQUET_KEY = b"truemap"
"""Where a Parquet file's metadata has the `SET_FIELDS`, as JSON."""
SET_FIELDS = {"metric", "recipe", "model"}
"""What an export keeps of the set, beside its rows."""


def set_as_json(table: Table, origin: Origin) -> Iterator[bytes]:
    labels = table.labels if any(table.labels) else None
    yield b'{"ids":%b,"labels":%b,"vectors":[' % (orjson.dumps(table.ids), orjson.dumps(labels))
    for rows, numbers in _numbers_as_text(table):
        yield b"%b[%b]" % (b"," if rows.start else b"", numbers)
    yield b"]," + origin.model_dump_json(include=SET_FIELDS).encode().removeprefix(b"{")


def set_as_csv(table: Table) -> Iterator[bytes]:
    texts: dict[str, Sequence[str | None]] = {"id": table.ids}
    if any(table.labels):
        texts["label"] = table.labels
    yield ",".join([*texts, *(f"e{dimension}" for dimension in range(table.dim))]).encode() + b"\r\n"
    for rows, numbers in _numbers_as_text(table):
        cells = [map(_quoted_cell, column[rows]) for column in texts.values()]
        yield b"\r\n".join(map(b",".join, zip(*cells, numbers.split(b"],["), strict=True))) + b"\r\n"


def set_as_npz(table: Table, origin: Origin) -> bytes:
    arrays: dict[str, Any] = {"vectors": table.vectors, "ids": table.ids, "metric": origin.metric}
    if any(table.labels):
        arrays["labels"] = table.labels
    if origin.recipe:
        arrays["recipe"] = origin.recipe.model_dump_json()
    if origin.model:
        arrays["model"] = origin.model
    return as_npz(arrays)


def set_as_parquet(table: Table, origin: Origin) -> bytes:
    import pyarrow as pa

    columns = {"id": pa.array(table.ids, pa.string())}
    if any(table.labels):
        columns["label"] = pa.array(table.labels, pa.string())
    columns["vector"] = pa.FixedSizeListArray.from_arrays(table.vectors.ravel(), table.dim)
    about = origin.model_dump_json(include=SET_FIELDS)
    return _parquet_bytes(
        pa.table(columns, metadata={PARQUET_KEY: about}),
        row_group_size=max(1, PARQUET_GROUP_VALUES // table.dim),
        # Vectors neither repeat nor compress, and trying is most of the time.
        use_dictionary=["label"],
        compression={"id": "snappy", "label": "snappy"},
        write_statistics=["id", "label"],
    )


def _numbers_as_text(table: Table) -> Iterator[tuple[slice, bytes]]:
    """Runs of rows, each written as `1.5,2.0],[3.0,4.5`."""
    step = max(1, VALUES_BATCH_SIZE // table.dim)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        # Readers of text make float64, and a float32's shortest digits would give them another number.
        numbers = table.vectors[rows].astype(np.float64)
        yield rows, orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]


def _quoted_cell(text: str | None) -> bytes:
    """Always quoted, so that no character in a text can be taken for the delimiter."""
    return b'"%b"' % guarded(text).replace('"', '""').encode() if text else b""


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

    return _parquet_bytes(
        pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    )


def _parquet_bytes(table: Any, **options: Any) -> bytes:
    import pyarrow.parquet  # slow to import, and compute processes seldom need it

    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file, **options)
    return file.getvalue()
