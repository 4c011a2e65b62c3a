"""Vector files out."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson

from truemap.contract.arrays import Floats
from truemap.contract.meshes import Recipe
from truemap.contract.sets import Metric
from truemap.tables.table import Table

Columns = Mapping[str, list[str] | list[str | None] | Floats]
"""Columns of text or of numbers, in which None and NaN mean missing."""

CSV_ROWS_AT_ONCE = 10_000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def set_as_json(table: Table, metric: Metric, recipe: Recipe | None) -> bytes:
    rows = {
        "ids": table.ids,
        "labels": table.labels if any(table.labels) else None,
        # JSON readers make float64, and a float32's shortest digits would give them another number.
        "vectors": table.vectors.astype(np.float64),
        "metric": metric,
        "recipe": recipe and recipe.model_dump(),
    }
    return orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)


def set_as_npz(table: Table, metric: Metric, recipe: Recipe | None) -> bytes:
    arrays: dict[str, Any] = {"vectors": table.vectors, "ids": table.ids, "metric": metric}
    if any(table.labels):
        arrays["labels"] = table.labels
    if recipe:
        arrays["recipe"] = recipe.model_dump_json()
    return as_npz(arrays)


def as_npz(arrays: Mapping[str, Any]) -> bytes:
    """Lists are text, and a missing entry becomes the empty string, so that nothing is pickled."""
    plain: dict[str, Any] = {
        name: np.array([text or "" for text in values], dtype=str) if isinstance(values, list) else values
        for name, values in arrays.items()
    }
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **plain)
    return file.getvalue()


def as_csv(columns: Columns) -> bytes:
    cells = [values if isinstance(values, list) else values.tolist() for values in columns.values()]
    return b"".join(csv_chunks(list(columns), zip(*cells, strict=True)))


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    lines = chain([header], rows)
    while chunk := list(islice(lines, CSV_ROWS_AT_ONCE)):
        file = io.StringIO()
        csv.writer(file).writerows(map(_cell, line) for line in chunk)
        yield file.getvalue().encode()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, and NaN is left empty."""
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return f"'{value}"
    return None if value != value else value


def as_parquet(columns: Columns) -> bytes:
    import pyarrow.parquet  # slow to import, and seldom needed

    table = pyarrow.table({name: pyarrow.array(values, from_pandas=True) for name, values in columns.items()})
    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file)
    return file.getvalue()
