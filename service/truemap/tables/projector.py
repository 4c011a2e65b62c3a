"""The metadata file that goes with the vectors of TensorBoard's Projector."""

import csv
import io
from itertools import islice
from typing import Any

from truemap.contract.errors import InvalidInput
from truemap.contract.sets import ColumnsRead, FileOptions
from truemap.tables.columns import INDEX_NAMES, id_and_label, require_distinct
from truemap.tables.spreadsheets import unguarded


def with_metadata(fields: dict[str, Any], name: str, data: bytes, options: FileOptions) -> dict[str, Any]:
    """The fields of a file of vectors, with the ids and labels in `data`, which has a line for each vector.

    As in the Projector, tabs separate, nothing is quoted, and a single column has labels and needs no header.
    """
    dialect: dict[str, Any] = (
        {} if name.lower().endswith(".csv") else {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    )
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), **dialect)
    n = len(fields["vectors"])
    rows = list(islice((cells for cells in reader if any(map(str.strip, cells))), n + 2))
    has_header = len(rows) > n or (rows and len(rows[0]) > 1)
    names = [cell.strip() or f"Unnamed: {at}" for at, cell in enumerate(rows.pop(0))] if has_header else ["0"]
    if len(rows) != n:
        count = "more" if len(rows) > n else len(rows)
        raise InvalidInput(
            f"There are {n} vectors, but the metadata has {count} rows. It needs a line for each vector, "
            "below a header if it has several columns."
        )
    require_distinct(names)
    for row, cells in enumerate(rows):
        if any(cells[len(names) :]):
            raise InvalidInput(f"Row {row} of the metadata has {len(cells)} cells for {len(names)} columns.")
    id_name, label = id_and_label(names, options)
    if label is None and options.label_column is None:
        label = next((each for each in names if each != id_name and each.lower() not in INDEX_NAMES), None)

    def column(name: str | None) -> list[str] | None:
        at = None if name is None else names.index(name)
        return None if at is None else [unguarded(cells[at]) if at < len(cells) else "" for cells in rows]

    own = fields.get("columns")
    own = own if isinstance(own, ColumnsRead) else ColumnsRead(id=None, label=None, vector=[], ignored=[])
    columns = ColumnsRead(
        id=id_name,
        label=label,
        vector=own.vector,
        ignored=[*own.ignored, *(each for each in names if each not in (id_name, label))],
    )
    return fields | {
        "ids": column(id_name) or fields.get("ids"),
        "labels": column(label) or fields.get("labels"),
        "columns": columns,
    }
