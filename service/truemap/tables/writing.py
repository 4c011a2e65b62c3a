"""Arrays and columns as .npz, CSV and Parquet files, which are written a chunk at a time."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

import numpy as np
import orjson
from numpy.lib import format as npy

from truemap.contract.arrays import Floats
from truemap.tables.spreadsheets import guarded

Columns = Mapping[str, list[str] | list[str | None] | Floats]
"""Columns of text or of numbers, in which None and NaN mean missing."""
TextForm = Literal["arrays", "json"]
"""How an .npz has texts: as an array, which pads each to the longest, or as a list in `NAME.json`."""

CSV_ROWS_BATCH_SIZE = 10_000
TEXT_BLOCK_BYTES = 2**22


class Blocks(NamedTuple):
    """An array that is never in memory as a whole."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    parts: Iterable[Any]
    """Arrays of that type, with the rows in order."""


def npz_chunks(arrays: Mapping[str, Any], texts: TextForm = "arrays") -> Iterator[bytes]:
    """As numpy.savez, but with no copy of the numbers. Every stored row passes through here.

    Lists are text, and a missing entry becomes the empty string, so that nothing is pickled.
    """
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", compresslevel=1) as archive:
        for name, values in arrays.items():
            # Text is mostly padding, and numbers do not compress.
            is_text = isinstance(values, list | str)
            archive.compression = zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED
            if isinstance(values, list) and texts == "json":
                archive.writestr(f"{name}.json", orjson.dumps([text or "" for text in values]))
                continue
            blocks = _in_blocks(values)
            header = {
                "descr": npy.dtype_to_descr(blocks.dtype),
                "fortran_order": False,
                "shape": blocks.shape,
            }
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, header)
                for part in blocks.parts:
                    member.write(np.ravel(part).view(np.uint8).data)
                    yield from sink.take()
    yield from sink.take()


def _in_blocks(values: Any) -> Blocks:
    if isinstance(values, Blocks):
        return values
    if not isinstance(values, list):
        array = np.asarray(values)
        return Blocks(array.shape, array.dtype, [array])
    texts = [text or "" for text in values]
    longest = max(map(len, texts), default=0)
    dtype = np.dtype((str, max(1, longest)))
    step = max(1, TEXT_BLOCK_BYTES // dtype.itemsize)
    parts = (np.array(texts[start : start + step], dtype) for start in range(0, len(texts), step))
    return Blocks((len(texts),), dtype, parts)


class _Sink(io.RawIOBase):
    """A file that keeps what is written to it, without copying, until that is taken."""

    def __init__(self) -> None:
        self._chunks: list[Any] = []

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:
        self._chunks.append(chunk)
        return len(chunk)

    def take(self) -> list[Any]:
        taken = self._chunks
        self._chunks = []
        return taken


def rows_of(columns: Columns) -> Iterator[Sequence[object]]:
    n_rows = max(map(len, columns.values()))
    for start in range(0, n_rows, CSV_ROWS_BATCH_SIZE):
        parts = [values[start : start + CSV_ROWS_BATCH_SIZE] for values in columns.values()]
        yield from zip(*(part if isinstance(part, list) else part.tolist() for part in parts), strict=True)


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    lines = chain([header], rows)
    while chunk := list(islice(lines, CSV_ROWS_BATCH_SIZE)):
        file = io.StringIO()
        csv.writer(file).writerows(map(_cell, line) for line in chunk)
        yield file.getvalue().encode()


def _cell(value: object) -> object:
    return guarded(value) if isinstance(value, str) else None if value != value else value


def parquet_chunks(schema: Any, tables: Iterable[Any], **options: Any) -> Iterator[bytes]:
    """Each Arrow table begins a row group."""
    import pyarrow.parquet  # slow to import, and compute processes seldom need it

    sink = _Sink()
    with pyarrow.parquet.ParquetWriter(sink, schema, **options) as writer:
        for table in tables:
            writer.write_table(table)
            yield from sink.take()
    yield from sink.take()
