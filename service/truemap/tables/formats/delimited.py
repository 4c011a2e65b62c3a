"""CSV and TSV files in. Arrow reads them, and Python's `csv` looks at the first lines and finds a fault's."""

import csv
import io
import re
import statistics
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import FileOptions
from truemap.tables.cells import kind_of_cell
from truemap.tables.formats.header import Outline, Row, outline_of
from truemap.tables.raw import RawTable
from truemap.tables.validation import check_size

DELIMITERS = "\t;,| "
MAX_LINE_BYTES = 2**23
HEAD_BYTES = 2**17
HEAD_ROWS = 100
HEAD_CELLS = 3000
MIN_HEAD_ROWS = 5
MAX_OTHER_COLUMNS = 1000
QUOTED_WORD = re.compile(rb'(^| )"[^"\r\n]+"( |\r?$)', re.MULTILINE)
GLUED = re.compile(r".*[,;|\t]\s*[+-]?[0-9]+\.[0-9eE+-]+|[+-]?[0-9]+\.[0-9eE+-]+\s*[,;|\t].*")

csv.field_size_limit(MAX_LINE_BYTES)  # one cell can hold a whole vector


class Text(NamedTuple):
    data: bytes
    """In UTF-8."""
    delimiter: str
    has_quotes: bool

    @classmethod
    def of(cls, data: bytes, delimiter: str) -> "Text":
        # Among word vectors, a quotation mark is a word like any other.
        return cls(data, delimiter, delimiter != " " or bool(QUOTED_WORD.search(data, 0, HEAD_BYTES)))

    def rows(self, strict: bool = False, padded: bool = True) -> Iterator[Row]:
        """Those that are not blank. `padded` passes over space before a quote or an aligned cell."""
        reader = csv.reader(
            io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline=""),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
            skipinitialspace=padded,
            strict=strict,
        )
        line = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InvalidInput(
                f"Line {line} has a quote that is not closed where its cell ends: {error}."
            ) from None

    def head(self, padded: bool = True) -> list[Row]:
        """The first rows, trimmed: fewer of them if they are wide."""
        rows: list[Row] = []
        size = 0
        for line, cells in islice(self.rows(padded=padded), HEAD_ROWS):
            if len(cells) > LIMITS.dimensions + MAX_OTHER_COLUMNS:
                check_size(1, len(cells))
            rows.append(Row(line, list(map(str.strip, cells))))
            size += max(len(cells), sum(map(len, cells)) // 25)
            alike = [row for row in rows[-MIN_HEAD_ROWS:] if len(row.cells) == len(cells)]
            if len(alike) == MIN_HEAD_ROWS and size > HEAD_CELLS:
                break
        return rows


def read_delimited(data: bytes, options: FileOptions) -> RawTable:
    """`data` is UTF-8."""
    text = Text.of(data, options.delimiter or _likely_delimiter(data))
    if not (head := text.head()):
        raise InvalidInput("The file has no rows of vectors.")
    outline = outline_of(head, options)
    if not outline.has_header:
        _refuse_glued_cells([row for row in head if len(row.cells) == len(outline.names)], text.delimiter)
    if data.startswith(b" ") or any(
        gap in data[:HEAD_BYTES] for gap in (b"\n ", f"{text.delimiter} ".encode())
    ):
        text = text if text.head(padded=False) == head else _without_padding(text)

    def body(strict: bool = False) -> Iterator[Row]:
        return (row for row in text.rows(strict) if row.line >= outline.first_line)

    def place(row: int) -> str:
        return f"Line {next(islice(body(), row, None)).line}"

    try:
        table = _read(text, outline)
    except pa.ArrowInvalid:
        _refuse_odd_rows(body(), outline, text.delimiter)
        raise
    # To Arrow, a quote that is never closed makes one cell of all that follows.
    if text.has_quotes and data.count(b'"', 0, data.rfind(b'"') + 1) % 2:
        _refuse_odd_rows(body(strict=True), outline, text.delimiter)
    return RawTable(table, delimiter=text.delimiter, has_header=outline.has_header, place=place)


def _likely_delimiter(data: bytes) -> str:
    """The one that leaves most digits in cells that are numbers or lists, in rows of one width."""

    def merit(delimiter: str) -> tuple[int, int]:
        with suppress(InvalidInput, statistics.StatisticsError):
            rows = Text.of(start, delimiter).head()
            width = statistics.mode(len(row.cells) for row in reversed(rows))
            cells = [cell for row in rows if len(row.cells) == width for cell in row.cells]
            numeric = "".join(cell for cell in cells if kind_of_cell(cell) in ("numbers", "lists"))
            return sum(map(numeric.count, "0123456789")), len(cells) // width if width > 1 else 0
        return 0, 0

    # Every delimiter is tried on the same few lines.
    lines = data[:HEAD_BYTES].splitlines(keepends=True)[:HEAD_ROWS]
    start = b"".join(lines).decode(errors="ignore").encode()
    present = [delimiter for delimiter in DELIMITERS if delimiter.encode() in start] or [" "]
    return present[0] if len(present) == 1 else max(present, key=merit)


def _without_padding(text: Text) -> Text:
    """Arrow cannot pass over it, so such a file is written again, with each row on the line that it had."""
    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=text.delimiter)
    line = 1
    for row in text.rows():
        file.write("\n" * (row.line - line))
        writer.writerow(row.cells)
        line = row.line + 1 + sum(cell.count("\n") for cell in row.cells)
    return Text(file.getvalue().encode(), text.delimiter, has_quotes=True)


def _read(text: Text, outline: Outline) -> Any:
    """Every column is text, so that 007 stays 007. An empty cell is null."""
    blank = f'{text.delimiter} \t"'
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text.data),
        pyarrow.csv.ReadOptions(
            column_names=outline.names, skip_rows=outline.first_line - 1, block_size=MAX_LINE_BYTES
        ),
        pyarrow.csv.ParseOptions(
            delimiter=text.delimiter,
            quote_char='"' if text.has_quotes else False,
            newlines_in_values=text.has_quotes and b'"' in text.data,
            invalid_row_handler=lambda row: "error" if row.text.strip(blank) else "skip",
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(outline.names, pa.string()),
            null_values=["", " "],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    if all(column.null_count for column in table.itercolumns()):
        return table.filter(reduce(pc.or_, (column.is_valid() for column in table.columns)))
    return table


def _refuse_odd_rows(rows: Iterator[Row], outline: Outline, delimiter: str) -> None:
    width = len(outline.names)
    for line, cells in rows:
        if len(cells) != width:
            raise InvalidInput(
                f"The table has {width} columns, separated by {delimiter!r}, "
                f"but line {line} has {len(cells)}."
            )


def _refuse_glued_cells(rows: list[Row], delimiter: str) -> None:
    """With two delimiters in a file, a dimension may be stuck to the id, as in `7;0.5|0.25`."""
    for column in zip(*(row.cells for row in rows), strict=True):
        if all(GLUED.fullmatch(cell) and kind_of_cell(cell) in ("text", "packed") for cell in column):
            raise InvalidInput(
                f"Split at {delimiter!r}, line {rows[0].line} has the cell {quoted(column[0], 40)}, which "
                "holds another delimiter and a number. Use one delimiter throughout, or write each vector "
                "as [1.5, 2]."
            )
