"""The metadata file that goes with the vectors of TensorBoard's Projector."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pyarrow as pa

from truemap.contract.errors import InvalidInput
from truemap.contract.sets import FileOptions
from truemap.tables.names import INDEX_NAME, LABEL_NAMES, is_key_name
from truemap.tables.raw import RawTable, as_lists
from truemap.tables.roles import fields_of, id_and_label

QUOTED_CELL = re.compile(rb'"[^"\r\n]+"[\t\r\n]')
MAX_LINES_PER_ROW = 3
"""Some tools write an empty line after each row."""


def with_metadata(fields: dict[str, Any], name: str, data: bytes, options: FileOptions) -> dict[str, Any]:
    """The fields of a file of vectors, with the columns in `data`, which has a line for each vector."""
    table = _table(data, name.lower().endswith(".csv"), len(fields["vectors"]), options)
    id_name, label = id_and_label(table.column_names, options)
    rest = [name for name in table.column_names if name != id_name and not INDEX_NAME.fullmatch(name)]
    if label is None and options.label_column is None and rest:
        label = rest[0]
    roles = {"id_column": id_name or False, "label_column": label or False, "vector_columns": [name]}
    raw = RawTable(table.append_column(name, as_lists(fields["vectors"])), delimiter="\t")
    return fields | fields_of(raw, options.model_copy(update=roles))


def _table(data: bytes, is_csv: bool, n: int, options: FileOptions) -> Any:
    """As in the Projector, tabs separate, quotation marks are text, and one column needs no header."""
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""),
        delimiter="," if is_csv else "\t",
        quoting=csv.QUOTE_MINIMAL if is_csv or QUOTED_CELL.match(data) else csv.QUOTE_NONE,
    )
    lines = list(islice(reader, MAX_LINES_PER_ROW * (n + 2)))
    rows = [cells for cells in lines if any(map(str.strip, cells))]
    has_header = bool(rows) and _is_header(rows[0], len(rows) > n, options)
    if len(lines) <= n + has_header:  # then an empty line is a missing label
        rows = lines
    names = [cell.strip() or f"Unnamed: {at}" for at, cell in enumerate(rows.pop(0))] if has_header else ["0"]
    if len(rows) != n:
        raise InvalidInput(
            f"There are {n} vectors, but the metadata has {'more' if len(rows) > n else len(rows)} rows. It "
            "needs a line for each vector, below a header if it has several columns. A single column's "
            "header must be a name such as 'label', or be given as label_column."
        )
    for row, cells in enumerate(rows):
        if any(cells[len(names) :]):
            raise InvalidInput(f"Row {row} of the metadata has {len(cells)} cells for {len(names)} columns.")
    columns = [["".join(cells[at : at + 1]) or None for cells in rows] for at in range(len(names))]
    return pa.table([pa.array(cells, pa.string()) for cells in columns], names)


def _is_header(cells: list[str], has_a_line_to_spare: bool, options: FileOptions) -> bool:
    """A lone column's header is known only by its name, or one stray line would shift every label."""
    name = cells[0].strip()
    is_sure = name in (options.id_column, options.label_column) or name.lower() in ("label", "labels")
    is_likely = name.lower() in LABEL_NAMES or is_key_name(name)
    return len(cells) > 1 or is_sure or (is_likely and has_a_line_to_spare)
