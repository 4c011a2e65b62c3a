"""What the first lines of a delimited file show: where its table starts, and what its columns hold."""

import csv
import io
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import FileOptions
from truemap.tables.columns import (
    ID_NAMES,
    LABEL_NAMES,
    Kind,
    is_key_name,
    kind_of,
    kind_of_text,
    require_distinct,
)
from truemap.tables.validation import check_size

MAX_LINE_BYTES = 2**23
SAMPLE_ROWS = 100
SAMPLE_CELLS = 5000
MIN_SAMPLE_ROWS = 4
MAX_OTHER_COLUMNS = 1000
SURE_COUNT = 5
"""A first row that counts this far, above rows of fractions, is no vector."""
SURE_ORDER = 8
"""One vector in 20,000 has this many numbers in order."""
FAR = 10
"""A first row may be a header if all its numbers are this many times as large as any below."""

NUMBER = re.compile(r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
LIST_START = re.compile(r"[\[{]\s*[+-]?\.?[0-9][0-9.eE+-]*[\s,\]}]|\(?-?[0-9]+\.[0-9eE+-]+[ ,]+-?[0-9]+\.")
GLUED = re.compile(r".*[,;|\t]\s*[+-]?[0-9]+\.[0-9eE+-]+|[+-]?[0-9]+\.[0-9eE+-]+\s*[,;|\t].*")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

csv.field_size_limit(MAX_LINE_BYTES)  # one cell can hold a whole vector


class Row(NamedTuple):
    line: int
    """Where it starts, counting from 1."""
    offset: int
    cells: list[str]


@dataclass(frozen=True)
class Outline:
    delimiter: str
    kinds: dict[str, Kind]
    sample: list[Row]
    """The first rows of data."""

    def cells(self, names: list[str]) -> list[str]:
        position = {name: at for at, name in enumerate(self.kinds)}
        whole = [row.cells for row in self.sample if len(row.cells) == len(position)]
        return [cells[position[name]] for cells in whole for name in names]

    def decimal_point(self, names: list[str]) -> str:
        """A comma that could as well group thousands is a decimal point only where semicolons separate."""
        cells = self.cells(names)
        if any("." in cell for cell in cells):
            return "."
        certain = any("," in cell and not THOUSANDS.fullmatch(cell) for cell in cells)
        return "," if certain or self.delimiter == ";" else "."


def outline_of(data: bytes, delimiter: str, options: FileOptions) -> Outline:
    rows = _sample(data, delimiter)
    kinds = [[kind_of_cell(cell) for cell in row.cells] for row in rows]
    counts = [each.count("numbers") + each.count("lists") for each in kinds]
    if not any(counts):
        raise InvalidInput(
            "The file has no rows of numbers. If it has, give the delimiter that separates them."
        )
    # Titles are told from rows of data by their width, and by how few numbers they have.
    width = max(statistics.multimode(len(row.cells) for row, n in zip(rows, counts, strict=True) if n))
    full = [at for at, row in enumerate(rows) if counts[at] and len(row.cells) == width]
    usual = statistics.median(counts[at] for at in full)
    full = [at for at in full if 2 * counts[at] > usual]
    last_used = max(at for at in range(width) if any(rows[row].cells[at] for row in full))

    above = [] if options.header is False else range(full[0] + 1)
    spanning = (at for at in above if _spans(rows[at].cells, last_used, width))
    header = next((at for at in spanning if options.header or _is_header(rows[at:], options)), None)
    if header is not None:
        names = _header_names(rows[header].cells, width)
        start = header + 1
    elif options.header:
        raise InvalidInput(
            f"No row above line {rows[full[0]].line} has a name for each of the {width} columns."
        )
    else:
        names = [str(at) for at in range(width)]
        start = next(at for at, n in enumerate(counts) if n)
        _refuse_glued_cells([rows[at] for at in full], delimiter)
        if start and kinds[full[0]][0] != "empty":
            _refuse_lost_row(rows[start - 1], rows[full[0]], options)
    if start == len(rows):
        raise InvalidInput("The file has a header, but no rows of vectors.")
    body = [each for each in kinds[start:] if len(each) == len(names)] or [["mixed"] * len(names)]
    return Outline(
        delimiter, dict(zip(names, map(kind_of, zip(*body, strict=True)), strict=True)), rows[start:]
    )


def rows_of(data: bytes, delimiter: str, strict: bool = False, padded: bool = False) -> Iterator[Row]:
    """Each row that is not blank, with its cells as they stand. `padded` passes over space before a quote."""
    line = 1
    offset = 0
    consumed = 0

    def lines() -> Iterator[str]:
        nonlocal consumed
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        while each := text.readline(MAX_LINE_BYTES):
            if len(each) == MAX_LINE_BYTES:
                raise InvalidInput(
                    f"Line {line} is too long for a vector of {LIMITS.dimensions:,} dimensions, the limit."
                )
            consumed += len(each.encode())
            yield each

    reader = csv.reader(lines(), delimiter=delimiter, strict=strict, skipinitialspace=padded)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, offset, cells)
            line = reader.line_num + 1
            offset = consumed
    except csv.Error as error:
        raise InvalidInput(
            f"Line {line} has a quote that is not closed where its cell ends: {error}."
        ) from None


def kind_of_cell(cell: str) -> Kind:
    if NUMBER.fullmatch(cell):
        return "numbers"
    return "lists" if LIST_START.match(cell) else kind_of_text(cell) if cell else "empty"


def _sample(data: bytes, delimiter: str) -> list[Row]:
    """The first rows, trimmed: fewer of them if they are wide."""
    rows: list[Row] = []
    for row in islice(rows_of(data, delimiter), SAMPLE_ROWS):
        if len(row.cells) > LIMITS.dimensions + MAX_OTHER_COLUMNS:
            check_size(1, len(row.cells))
        rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
        wide = [each for each in rows[-MIN_SAMPLE_ROWS:] if len(each.cells) == len(row.cells)]
        size = sum(len(each.cells) for each in rows) + row.offset // 25
        if len(wide) == MIN_SAMPLE_ROWS and size > SAMPLE_CELLS:
            break
    return rows


def _spans(cells: list[str], last_used: int, width: int) -> bool:
    """Whether the row reaches across the table. A saved index has no name, and a comment is no header."""
    is_comment = cells[0].startswith("#") and len(cells) != width
    return len(cells) > last_used and all(cells[1 : last_used + 1]) and not is_comment


def _refuse_glued_cells(rows: list[Row], delimiter: str) -> None:
    """With two delimiters in a file, a dimension may be stuck to the id, as in `7;0.5|0.25`."""
    for column in zip(*(row.cells for row in rows), strict=True):
        if all(GLUED.fullmatch(cell) and kind_of_cell(cell) in ("text", "packed") for cell in column):
            raise InvalidInput(
                f"Split at {delimiter!r}, line {rows[0].line} has the cell {quoted(column[0], 40)}, which "
                "holds another delimiter and a number. Use one delimiter throughout, or write each vector "
                "as [1.5, 2]."
            )


def _refuse_lost_row(above: Row, first: Row, options: FileOptions) -> None:
    """Without a header, an id whose numbers are missing looks just like a title that Excel has padded."""
    pairs = zip(above.cells, first.cells, strict=False)
    names_a_row = all(kind_of_cell(theirs) == "text" for ours, theirs in pairs if ours)
    if len(above.cells) == len(first.cells) and (names_a_row or options.header is False):
        raise InvalidInput(
            f"Line {above.line} has nothing where the other rows have numbers. Fill it in or, if it is a "
            "title, delete it."
        )


def _is_header(rows: list[Row], options: FileOptions) -> bool:
    """Whether the first of these rows names the columns."""
    cells = rows[0].cells
    kinds = [kind_of_cell(cell) for cell in cells]
    if "lists" in kinds:
        return False
    numbers = _numbers_in(rows[0])
    if not numbers:
        return True
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind == "text"]
    known = (*ID_NAMES, *LABEL_NAMES, options.id_column, options.label_column)
    is_named = any(word in known or word.lower() in known for word in words)
    is_whole = all(cell.isdecimal() for cell, kind in zip(cells, kinds, strict=True) if kind == "numbers")
    if is_named and is_whole:
        return True
    if len(numbers) < 2 or not _in_order(numbers):
        return False
    # Columns are often named by numbers: pandas and R count them, and a spectrum has its wavelengths.
    below = [values for row in rows[1:] if len(values := _numbers_in(row)) == len(numbers)]
    counts = is_whole and all(b - a == 1 for a, b in pairwise(numbers))
    above_fractions = any(not value.is_integer() for values in below for value in values)
    is_far = bool(below) and min(map(abs, numbers)) > FAR * max(
        abs(value) for values in below for value in values
    )
    stands_out = bool(below) and not any(map(_in_order, below))
    is_named = is_named or any(map(is_key_name, words))
    is_long = stands_out and len(numbers) >= SURE_ORDER
    if (is_named and is_whole) or ((is_named or not cells[0]) and (counts or is_far or is_long)):
        return True
    if counts and above_fractions and len(numbers) >= SURE_COUNT:
        return True
    if is_named or is_far or is_long or (counts and (numbers[0] == 0 or above_fractions)):
        raise InvalidInput(
            f"Line {rows[0].line} counts {', '.join(f'{number:g}' for number in numbers[:3])}..., so it "
            "could be a header or a vector. Give header=true or header=false."
        )
    return False


def _numbers_in(row: Row) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in row.cells if NUMBER.fullmatch(cell)]


def _in_order(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _header_names(cells: list[str], width: int) -> list[str]:
    names = [cells[0].removeprefix("# "), *cells[1:]]  # as numpy.savetxt writes a header
    if not any(names[width:]):
        names = (names + [""] * width)[:width]
    names = [name or f"Unnamed: {at}" for at, name in enumerate(names)]
    require_distinct(names)
    return names
