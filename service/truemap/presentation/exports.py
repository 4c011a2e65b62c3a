"""A report's arrays as files."""

from typing import Literal

import numpy as np

from truemap.reports.arrays import ReportArrays
from truemap.tables.writing import Columns, as_csv, as_npz, as_parquet

ExportFormat = Literal["npz", "csv", "parquet"]
MEDIA_TYPES = {
    "npz": "application/octet-stream",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
}


def export_layout(arrays: ReportArrays, name: str, file_format: ExportFormat, other: Columns) -> bytes:
    """`other` are the rows' own columns. One whose name is taken gets a suffix."""
    coordinates = arrays.layout(name)["coordinates"]
    scores = arrays.point_scores(name)

    def with_other(own: Columns) -> Columns:
        return {**own, **{f"{name}_other" if name in own else name: cells for name, cells in other.items()}}

    if file_format == "npz":
        return as_npz(
            with_other({"ids": arrays.ids, "labels": arrays.labels, "coordinates": coordinates, **scores})
        )
    width = coordinates.shape[1]
    axes = list("xyz"[:width]) if width <= 3 else [f"x{axis}" for axis in range(width)]
    columns: Columns = {
        "id": arrays.ids,
        "label": arrays.labels,
        **dict(zip(axes, coordinates.T, strict=True)),
        **scores,
    }
    return (as_csv if file_format == "csv" else as_parquet)(with_other(columns))


def export_pairs(arrays: ReportArrays) -> bytes:
    """`drawn` is (layouts, pairs), in the order of `layouts`."""
    first, second = ([arrays.ids[row] for row in rows] for rows in arrays.pair_rows.T)
    drawn = np.stack([layout["pair_distances"] for layout in arrays.layouts.values()])
    return as_npz(
        {
            "a": first,
            "b": second,
            "original": arrays.pair_distances,
            "layouts": list(arrays.layouts),
            "drawn": drawn,
        }
    )
