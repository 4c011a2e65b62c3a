"""A report's arrays as files."""

from typing import Literal

import numpy as np

from truemap.analysis.details import Details
from truemap.tables.writing import Columns, as_csv, as_npz, as_parquet

ExportFormat = Literal["npz", "csv", "parquet"]
MEDIA_TYPES = {
    "npz": "application/octet-stream",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
}


def export_layout(details: Details, name: str, file_format: ExportFormat) -> bytes:
    coordinates, scores = details.layout(name)["coordinates"], details.point_scores(name)
    if file_format == "npz":
        return as_npz({"ids": details.ids, "labels": details.labels, "coordinates": coordinates, **scores})
    width = coordinates.shape[1]
    axes = list("xyz"[:width]) if width <= 3 else [f"x{axis}" for axis in range(width)]
    columns: Columns = {
        "id": details.ids,
        "label": details.labels,
        **dict(zip(axes, coordinates.T, strict=True)),
        **scores,
    }
    return as_csv(columns) if file_format == "csv" else as_parquet(columns)


def export_pairs(details: Details) -> bytes:
    """`drawn` is (layouts, pairs), in the order of `layouts`."""
    first, second = ([details.ids[row] for row in rows] for rows in details.pair_rows.T)
    drawn = np.stack([layout["pair_distances"] for layout in details.layouts.values()])
    return as_npz(
        {
            "a": first,
            "b": second,
            "original": details.pair_distances,
            "layouts": list(details.layouts),
            "drawn": drawn,
        }
    )
