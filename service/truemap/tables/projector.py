"""The metadata file that goes with the vectors of TensorBoard's Projector."""

import csv
import io
from itertools import islice
from typing import Any

from truemap.contract.errors import InvalidInput
from truemap.contract.sets import ColumnsRead, FileOptions
from truemap.tables.columns import INDEX_NAMES, LABEL_NAMES, id_and_label, is_key_name, require_distinct
from truemap.tables.spreadsheets import unguarded

MAX_LINES_PER_ROW = 3
"""Some tools write an empty line after each row."""


def with_metadata(fields: dict[str, Any], name: str, data: bytes, options: FileOptions) -> dict[str, Any]:
    """The fields of a file of vectors, with the ids and labels in `data`, which has a line for each vector.

    As in the Projector, tabs separate, nothing is quoted, and a single column has labels and needs no header.
    """
    dialect: dict[str, Any] = (
        {} if name.lower().endswith(".csv") else {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    )
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), **dialect)
    n = len(fields["vectors"])
    lines = list(islice(reader, MAX_LINES_PER_ROW * (n + 2)))
    rows = [cells for cells in lines if any(map(str.strip, cells))]
    has_header = bool(rows) and _is_header(rows[0], len(rows) > n, options)
    if len(rows) - has_header < n:  # then an empty line is a missing label
        rows = lines[: n + has_header] if len(lines) <= n + has_header else rows
    names = [cell.strip() or f"Unnamed: {at}" for at, cell in enumerate(rows.pop(0))] if has_header else ["0"]
    if len(rows) != n:
        count = "more" if len(rows) > n else len(rows)
        raise InvalidInput(
            f"There are {n} vectors, but the metadata has {count} rows. It needs a line for each vector, "
            "below a header if it has several columns. A single column's header must be a name such as "
            "'label', or be given as label_column."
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


def _is_header(cells: list[str], has_a_line_to_spare: bool, options: FileOptions) -> bool:
    """A lone column's header is known only by its name, or one stray line would shift every label."""
    if len(cells) > 1:
        return True
    name = cells[0].strip()
    if name in (options.id_column, options.label_column) or name.lower() in ("label", "labels"):
        return True
    return has_a_line_to_spare and (name.lower() in LABEL_NAMES or is_key_name(name))
