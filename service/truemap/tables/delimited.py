"""CSV and TSV files in. Arrow reads them; where it stops, a slower pass finds the line at fault."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.columns import Roles, choose_roles
from truemap.tables.gathering import Gathered, block_of_columns
from truemap.tables.outline import MAX_LINE_BYTES, NUMBER, Outline, outline_of, rows_of
from truemap.tables.spreadsheets import unguarded

DELIMITERS = [",", ";", "\t", "|"]
SNIFFED_BYTES = 2**18
SNIFFED_LINES = 30
SNIFFED_ENDS = 100
BRACKETS = "[]{}() \t\r\n"
LIST_IN_A_CELL = re.compile(r"(?<=[;\t|])\[[^][;\t|\n]*\]")
"""Its commas need no quotes where they are not the delimiter, and would outvote that."""
TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)


def read_delimited(data: bytes, options: FileOptions) -> dict[str, Any]:
    """`data` is UTF-8."""
    delimiter = options.delimiter or _sniff(data)
    data = _without_padding(data, delimiter)
    outline = outline_of(data, delimiter, options)
    roles = choose_roles(outline.kinds, options)
    rows = Gathered()
    try:
        _gather(data, outline, roles, rows)
    except pa.ArrowInvalid as error:
        _name_the_fault(data, outline, roles, sound_rows=rows.n)
        raise InvalidInput(f"The table cannot be read: {str(error)[:200]}") from None
    if _has_a_lone_quote(data):  # to Arrow, a quote that is never closed makes one cell of all that follows
        _name_the_fault(data, outline, roles, sound_rows=rows.n)
    fields = rows.fields(roles)
    _refuse_totals(fields["vectors"], fields["ids"] or [])
    return fields


def _sniff(data: bytes) -> str:
    """The sniffer is slow, so it sees only the ends of long lines. If it finds none, spaces separate."""
    text = LIST_IN_A_CELL.sub("list", data[:SNIFFED_BYTES].decode(errors="ignore"))
    lines = text.splitlines()[:SNIFFED_LINES]
    ends = [line[:SNIFFED_ENDS] + line[SNIFFED_ENDS:][-SNIFFED_ENDS:] for line in lines]
    dialect = clevercsv.Detector().detect("\n".join(ends).replace("\0", ""), DELIMITERS)
    return (dialect and dialect.delimiter) or " "


def _without_padding(data: bytes, delimiter: str) -> bytes:
    """Arrow cannot pass over space before a quote or between aligned columns, so such a file is rewritten."""
    if delimiter.encode() + b" " not in data[:SNIFFED_BYTES] and not data.startswith(b" "):
        return data
    plain, padded = (
        [[cell.strip() for cell in row.cells] for row in islice(rows_of(data, delimiter, padded=each), 5)]
        for each in (False, True)
    )
    if plain == padded:
        return data
    file = io.BytesIO()
    line = 1
    text = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
    writer = csv.writer(text, delimiter=delimiter)
    for row in rows_of(data, delimiter, padded=True):
        text.write("\n" * (row.line - line))  # so that messages still name the right line
        writer.writerow(row.cells)
        line = row.line + 1 + sum(cell.count("\n") for cell in row.cells)
    return file.getvalue()


def _gather(data: bytes, outline: Outline, roles: Roles, rows: Gathered) -> None:
    for batch in _batches(data, outline, roles):
        if _has_lists(outline, roles):
            block = rows.block_of_lists(_lists(batch[roles.vector[0]]), roles.vector[0])
        elif any(column.null_count for column in batch.select(roles.vector).columns):
            raise pa.ArrowInvalid("a number is missing")
        else:
            block = block_of_columns(batch.select(roles.vector))
        rows.add(block, {name: _texts(batch, name) for name in roles.texts})


def _batches(data: bytes, outline: Outline, roles: Roles) -> Iterator[Any]:
    """The rows that are not blank. An empty cell is null."""
    types = dict.fromkeys(outline.kinds, pa.string())
    if not _has_lists(outline, roles):
        types |= dict.fromkeys(roles.vector, pa.float64())
    reader = pyarrow.csv.open_csv(
        pa.py_buffer(data).slice(outline.sample[0].offset),
        pyarrow.csv.ReadOptions(column_names=list(types), block_size=MAX_LINE_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=outline.delimiter,
            newlines_in_values=b'"' in data,
            invalid_row_handler=lambda row: "error" if row.text.strip(f'{outline.delimiter} \t"') else "skip",
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=["", " "],
            strings_can_be_null=True,
            decimal_point="." if _has_lists(outline, roles) else outline.decimal_point(roles.vector),
        ),
    )
    for batch in reader:
        if batch[roles.vector[0]].null_count:
            batch = batch.filter(np.any([np.asarray(column.is_valid()) for column in batch.columns], axis=0))
        if len(batch):
            yield batch


def _has_lists(outline: Outline, roles: Roles) -> bool:
    return outline.kinds[roles.vector[0]] == "lists"


def _lists(cells: Any) -> Any:
    """Numbers between brackets, separated by commas or, as NumPy prints them, by spaces."""
    if cells.null_count:
        raise pa.ArrowInvalid("a vector is missing")
    cells = pc.ascii_trim(cells, BRACKETS)
    words = pc.split_pattern(cells, ",") if "," in cells[0].as_py() else pc.ascii_split_whitespace(cells)
    return pa.ListArray.from_arrays(words.offsets, pc.ascii_trim_whitespace(words.values).cast(pa.float64()))


def _texts(batch: Any, name: str) -> list[str | None]:
    return [cell and unguarded(cell) for cell in batch[name].to_pylist()]


def _has_a_lone_quote(data: bytes) -> bool:
    """Counted in pieces, since a count holds the GIL until it ends."""
    starts = range(0, len(data) if b'"' in data else 0, MAX_LINE_BYTES)
    return sum(data.count(b'"', start, start + MAX_LINE_BYTES) for start in starts) % 2 == 1


def _name_the_fault(data: bytes, outline: Outline, roles: Roles, sound_rows: int) -> None:
    position = {name: at for at, name in enumerate(outline.kinds)}
    lists = _has_lists(outline, roles)
    other_point = "," if lists or outline.decimal_point(roles.vector) == "." else "."
    table = (
        row for row in rows_of(data, outline.delimiter, strict=True) if row.line >= outline.sample[0].line
    )
    for line, _, cells in islice(table, sound_rows, None):
        if len(cells) != len(position):
            raise InvalidInput(
                f"The table has {len(position)} columns, separated by {outline.delimiter!r}, "
                f"but line {line} has {len(cells)}."
            )
        for name in roles.vector:
            cell = cells[position[name]].strip()
            for word in re.split(r"\s*,\s*|\s+", cell.strip(BRACKETS)) if lists else [cell]:
                if not NUMBER.fullmatch(word) or other_point in word:
                    raise InvalidInput(
                        f"Line {line} has {quoted(word) if word else 'nothing'} in the column "
                        f"{quoted(name)}, where a number belongs. {_advice(word)}"
                    )


def _advice(word: str) -> str:
    if word == "...":
        return "The vector was shortened as it was printed. Convert it with .tolist() before saving."
    if NUMBER.fullmatch(word):
        return "Use one decimal sign throughout, and do not group thousands."
    return "If the column is no dimension, name it as id_column or label_column, or give vector_columns."


def _refuse_totals(vectors: Floats, ids: list[str | None]) -> None:
    if (
        len(ids) > 2
        and TOTAL.fullmatch(ids[-1] or "")
        and np.allclose(vectors[:-1].sum(0), vectors[-1], 1e-3)
    ):
        raise InvalidInput(f"The last row, {quoted(ids[-1])}, is the sum of the others. Delete it.")
