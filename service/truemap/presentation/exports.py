"""A report's arrays as files."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa

from truemap.reports.arrays import ReportArrays
from truemap.tables.writing import Columns, TextForm, csv_chunks, npz_chunks, parquet_chunks, rows_of

ExportFormat = Literal["npz", "csv", "parquet"]
MEDIA_TYPES = {
    "npz": "application/octet-stream",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
}


def export_layout(
    arrays: ReportArrays, name: str, file_format: ExportFormat, other: Columns, texts: TextForm
) -> Iterator[bytes]:
    """`other` are the rows' own columns. One whose name is taken gets a suffix."""
    coordinates = arrays.layout(name)["coordinates"]
    scores = arrays.point_scores(name)

    def with_other(own: Columns) -> Columns:
        return {**own, **{f"{name}_other" if name in own else name: cells for name, cells in other.items()}}

    if file_format == "npz":
        own: Columns = {"ids": arrays.ids, "labels": arrays.labels, "coordinates": coordinates, **scores}
        return npz_chunks(with_other(own), texts)
    width = coordinates.shape[1]
    axes = list("xyz"[:width]) if width <= 3 else [f"x{axis}" for axis in range(width)]
    columns: Columns = {
        "id": arrays.ids,
        "label": arrays.labels,
        **dict(zip(axes, coordinates.T, strict=True)),
        **scores,
    }
    columns = with_other(columns)
    if file_format == "csv":
        return csv_chunks(list(columns), rows_of(columns))
    table = pa.table({column: pa.array(values, from_pandas=True) for column, values in columns.items()})
    return parquet_chunks(table.schema, [table])


def export_pairs(arrays: ReportArrays) -> Iterator[bytes]:
    """`drawn` is (layouts, pairs), in the order of `layouts`."""
    first, second = ([arrays.ids[row] for row in rows] for rows in arrays.pair_rows.T)
    drawn = np.stack([layout["pair_distances"] for layout in arrays.layouts.values()])
    return npz_chunks(
        {
            "a": first,
            "b": second,
            "original": arrays.pair_distances,
            "layouts": list(arrays.layouts),
            "drawn": drawn,
        }
    )
