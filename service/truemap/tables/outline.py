"""What the first lines of a delimited file show: where its table starts, and what its columns hold."""

import csv
import io
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from truemap.contract.errors import InvalidInput
from truemap.contract.limits import LIMITS
from truemap.contract.sets import FileOptions
from truemap.tables.columns import ID_NAMES, LABEL_NAMES, Kind, kind_of, require_distinct
from truemap.tables.validation import check_size

LONGEST_LINE = 2**23
SAMPLE_ROWS = 100
SAMPLE_CELLS = 5000
FEWEST_SAMPLE_ROWS = 4
MOST_OTHER_COLUMNS = 1000
SURE_COUNT = 5
"""A first row that counts this far, above rows of fractions, is no vector."""

NUMBER = re.compile(r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
LIST_START = re.compile(r"[\[{]\s*[+-]?\.?[0-9][0-9.eE+-]*[\s,\]}]|\(?-?[0-9]+\.[0-9eE+-]+[ ,]+-?[0-9]+\.")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

csv.field_size_limit(LONGEST_LINE)  # one cell can hold a whole vector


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
        names, start = _header_names(rows[header].cells, width), header + 1
    elif options.header:
        raise InvalidInput(
            f"No row above line {rows[full[0]].line} has a name for each of the {width} columns."
        )
    else:
        names, start = [str(at) for at in range(width)], next(at for at, n in enumerate(counts) if n)
    if start == len(rows):
        raise InvalidInput("The file has a header, but no rows of vectors.")
    body = [each for each in kinds[start:] if len(each) == len(names)] or [["mixed"] * len(names)]
    return Outline(
        delimiter, dict(zip(names, map(kind_of, zip(*body, strict=True)), strict=True)), rows[start:]
    )


def rows_of(data: bytes, delimiter: str, strict: bool = False, padded: bool = False) -> Iterator[Row]:
    """Each row that is not blank, with its cells as they stand. `padded` passes over space before a quote."""
    line, offset, consumed = 1, 0, 0

    def lines() -> Iterator[str]:
        nonlocal consumed
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        while each := text.readline(LONGEST_LINE):
            if len(each) == LONGEST_LINE:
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
            line, offset = reader.line_num + 1, consumed
    except csv.Error as error:
        raise InvalidInput(
            f"Line {line} has a quote that is not closed where its cell ends: {error}."
        ) from None


def kind_of_cell(cell: str) -> Kind:
    if NUMBER.fullmatch(cell):
        return "numbers"
    return "lists" if LIST_START.match(cell) else "text" if cell else "empty"


def _sample(data: bytes, delimiter: str) -> list[Row]:
    """The first rows, trimmed: fewer of them if they are wide."""
    rows: list[Row] = []
    for row in islice(rows_of(data, delimiter), SAMPLE_ROWS):
        if len(row.cells) > LIMITS.dimensions + MOST_OTHER_COLUMNS:
            check_size(1, len(row.cells))
        rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
        wide = [each for each in rows[-FEWEST_SAMPLE_ROWS:] if len(each.cells) == len(row.cells)]
        size = sum(len(each.cells) for each in rows) + row.offset // 25
        if len(wide) == FEWEST_SAMPLE_ROWS and size > SAMPLE_CELLS:
            break
    return rows


def _spans(cells: list[str], last_used: int, width: int) -> bool:
    """Whether the row reaches across the table. A saved index has no name, and a comment is no header."""
    is_comment = cells[0].startswith("#") and len(cells) != width
    return len(cells) > last_used and all(cells[1 : last_used + 1]) and not is_comment


def _is_header(rows: list[Row], options: FileOptions) -> bool:
    """Whether the first of these rows names the columns."""
    cells = rows[0].cells
    numbers = [cell for cell in cells if kind_of_cell(cell) in ("numbers", "lists")]
    if not all(number.isdecimal() for number in numbers):
        return False
    names = (*ID_NAMES, *LABEL_NAMES, options.id_column, options.label_column)
    if not numbers or any(cell in names or cell.lower() in names for cell in set(cells).difference(numbers)):
        return True
    if len(numbers) < 2 or numbers != [str(at) for at in range(len(numbers))]:
        return False
    # pandas names the columns of a bare matrix 0, 1, 2...
    fractions = any(
        NUMBER.fullmatch(cell) and not cell.lstrip("-").isdecimal() for row in rows for cell in row.cells
    )
    if not cells[0] or (len(numbers) >= SURE_COUNT and fractions):
        return True
    raise InvalidInput(
        f"Line {rows[0].line} counts 0, 1, 2..., so it could be a header or a vector. "
        "Give header=true or header=false."
    )


def _header_names(cells: list[str], width: int) -> list[str]:
    names = [cells[0].removeprefix("# "), *cells[1:]]  # as numpy.savetxt writes a header
    if not any(names[width:]):
        names = (names + [""] * width)[:width]
    names = [name or f"Unnamed: {at}" for at, name in enumerate(names)]
    require_distinct(names)
    return names
