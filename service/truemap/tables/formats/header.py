"""What the first rows of a CSV or a sheet show: where its table starts, and what its columns are called."""

import math
import statistics
from itertools import pairwise
from typing import NamedTuple

from truemap.contract.errors import InvalidInput
from truemap.contract.sets import FileOptions
from truemap.tables.cells import NUMBER, kind_of_cell
from truemap.tables.names import INDEX_NAME, LABEL_NAMES, is_key_name
from truemap.tables.raw import require_distinct
from truemap.tables.spreadsheets import unguarded

SURE_COUNT = 5
"""A first row that counts this far is no vector, if the rows below are unlike it."""
SURE_ROWS = 4
"""Below this many rows that spell every number with a fraction, a first row that counts is no vector."""
SURE_ORDER = 8
"""One vector in 20,000 has this many numbers in order."""
FAR = 10
"""A first row may be a header if all its numbers are this many times as large as any below."""


class Row(NamedTuple):
    line: int
    """Where it starts, counting from 1."""
    cells: list[str]


class Outline(NamedTuple):
    names: list[str]
    has_header: bool
    first_line: int
    """Of the first row of data."""


def outline_of(rows: list[Row], options: FileOptions) -> Outline:
    """`rows` are not blank, and their cells are trimmed."""
    counts = [sum(kind in ("numbers", "lists") for kind in map(kind_of_cell, row.cells)) for row in rows]
    if not any(counts):
        counts = [sum(map(bool, row.cells)) for row in rows]
    # Titles are told from rows of data by their width, and by how few numbers they have.
    width = max(statistics.multimode(len(row.cells) for row, n in zip(rows, counts, strict=True) if n))
    full = [at for at, row in enumerate(rows) if counts[at] and len(row.cells) == width]
    usual = statistics.median(counts[at] for at in full)
    full = [at for at in full if 2 * counts[at] > usual]
    last_used = next(at for at in reversed(range(width)) if any(rows[row].cells[at] for row in full))
    numbered = [str(at) for at in range(width)]

    if options.header is None and _gives_the_shape(rows[0].cells, last_used):
        return Outline(
            ["id", *numbered[1 : last_used + 1], *_names([], width)[last_used + 1 :]], True, rows[1].line
        )
    above = [] if options.header is False else range(full[0] + 1)
    spanning = (at for at in above if _spans(rows[at].cells, last_used, width))
    header = next((at for at in spanning if options.header or _is_header(rows[at:], options)), None)
    if header is not None:
        if header + 1 == len(rows):
            raise InvalidInput("The file has a header, but no rows of vectors.")
        return Outline(_names(rows[header].cells, width), True, rows[header + 1].line)
    if options.header:
        raise InvalidInput(
            f"No row above line {rows[full[0]].line} has a name for each of the {width} columns."
        )
    start = next(at for at, n in enumerate(counts) if n)
    if start and rows[full[0]].cells[0]:
        _refuse_lost_row(rows[start - 1], rows[full[0]], options)
    return Outline(numbered, False, rows[start].line)


def _gives_the_shape(cells: list[str], dim: int) -> bool:
    """Word vectors begin with a line of two numbers: how many there are, and their dimension."""
    words = [cell for cell in cells if cell]
    return dim > 1 and len(words) == 2 and words[0].isdecimal() and words[1] == str(dim)


def _spans(cells: list[str], last_used: int, width: int) -> bool:
    """Whether the row reaches across the table. A saved index has no name, and a comment is no header."""
    is_comment = cells[0].startswith("#") and len(cells) != width
    return len(cells) > last_used and all(cells[1 : last_used + 1]) and not is_comment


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
    kinds = list(map(kind_of_cell, cells))
    if "lists" in kinds or "numbers" not in kinds:
        return "lists" not in kinds
    # Columns are often named by numbers: pandas and R count them, and a spectrum has its wavelengths.
    known = (*LABEL_NAMES, options.id_column, options.label_column)
    is_named = any(
        cell in known or cell.lower() in known or is_key_name(cell) or INDEX_NAME.fullmatch(cell)
        for cell, kind in zip(cells, kinds, strict=True)
        if kind == "text"
    )
    is_whole = all(cell.isdecimal() for cell, kind in zip(cells, kinds, strict=True) if kind == "numbers")
    numbers = _numbers_in(rows[0])
    if (is_named and is_whole) or len(numbers) < 2 or not _in_order(numbers):
        return is_named and is_whole

    below = [values[-len(numbers) :] for row in rows[1:] if len(values := _numbers_in(row)) >= len(numbers)]
    sizes = [abs(value) for values in below for value in values]
    has_fractions = not all(size.is_integer() for size in sizes)
    is_alone_in_order = bool(below) and not any(map(_in_order, below))
    steps_by_one = all(b - a == 1 for a, b in pairwise(numbers))
    counts = steps_by_one and is_whole and (numbers[0] == 0 or has_fractions or not cells[0])
    is_long = len(numbers) >= (SURE_COUNT if steps_by_one else SURE_ORDER)
    is_far = min(map(abs, numbers)) > FAR * max(sizes, default=math.inf)
    if not (is_named or counts or is_far or (is_alone_in_order and is_long)):
        return False
    counts_far = is_long and (has_fractions or is_alone_in_order)
    is_spelt_otherwise = len(below) >= SURE_ROWS and not any(map(_has_whole_numbers, rows[1:]))
    if not cells[0] or (is_named and is_far) or (counts and (counts_far or is_spelt_otherwise)):
        return True
    raise InvalidInput(
        f"Line {rows[0].line} counts {', '.join(f'{number:g}' for number in numbers[:3])}..., so it "
        "could be a header or a vector. Give header=true or header=false."
    )


def _has_whole_numbers(row: Row) -> bool:
    return any(cell.lstrip("-").isdecimal() for cell in row.cells)


def _numbers_in(row: Row) -> list[float]:
    spelt = (cell for cell in row.cells if NUMBER.fullmatch(cell))
    return [float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) for cell in spelt]


def _in_order(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _names(cells: list[str], width: int) -> list[str]:
    """A column without a name gets the one that pandas would give it."""
    names = [cell.removeprefix("# ") for cell in cells[:1]] + cells[1:]  # as numpy.savetxt writes a header
    names = list(map(unguarded, names))
    if not any(names[width:]):
        names = (names + [""] * width)[:width]
    for at in [at for at, name in enumerate(names) if not name]:
        unnamed = f"Unnamed: {at}"
        while unnamed in names:
            unnamed += ".1"
        names[at] = unnamed
    require_distinct(names)
    return names
