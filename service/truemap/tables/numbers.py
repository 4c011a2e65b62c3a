"""From a table's columns to a matrix, naming the first cell that is no number."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.tables.cells import (
    BRACKETS,
    NUMBER,
    PRINTED_CALLS,
    is_list_type,
    is_number_type,
    is_text_type,
    sample,
    separator_in,
)
from truemap.tables.raw import RawTable
from truemap.tables.validation import check_size, check_unpacked, ragged

THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
BLOCK_VALUES = 2**19
SAMPLE_VALUES = 1000


class NotANumber(Exception):
    """The flags say which of some cells are at fault."""

    def __init__(self, cells: Any, is_faulty: Any) -> None:
        self.cells = cells
        self.is_faulty = is_faulty


def matrix_of_lists(raw: RawTable, name: str) -> Floats:
    """From one column of lists, which may be printed ones."""
    column = raw.table[name]
    if column.null_count:
        row = pc.index(column.is_null(), True).as_py()
        raise InvalidInput(f"{raw.place(row)} has no vector in the column {quoted(name)}.")
    lists = column if is_list_type(column.type) else _split(column)
    lengths = pc.list_value_length(lists).to_numpy()
    dim = int(lengths[0])
    check_size(len(lists), dim)
    values = pc.list_flatten(lists)
    if is_text_type(values.type):
        try:
            values = parsed(values, has_decimal_commas(sample(values, SAMPLE_VALUES), ";"))
        except NotANumber as fault:
            at = int(fault.is_faulty.argmax())
            row = int(np.searchsorted(lengths.cumsum(), at, side="right"))
            raise _refusal(raw, row, name, fault.cells[at].as_py()) from None
    if (odd := np.flatnonzero(lengths != dim)).size:
        raise ragged(quoted(name), odd[0], lengths[odd[0]], dim)
    if pa.types.is_boolean(values.type):
        values = values.cast(pa.uint8())
    elif pa.types.is_decimal(values.type):
        values = values.cast(pa.float64())
    check_unpacked(values.nbytes)
    return values.to_numpy().reshape(len(lists), dim)


def matrix_of_columns(raw: RawTable, names: Sequence[str]) -> Floats:
    """From a column for each dimension. What is missing in a column of numbers becomes NaN."""
    check_size(len(raw.table), len(names))
    table = raw.table.select(names)
    types = set(table.schema.types)
    read: Callable[[Any, int], Any] = _typed_block
    if all(map(is_text_type, types)):
        read = _text_reader(raw, table)
    elif len(types) > 1 or not is_number_type(*types) or pa.types.is_decimal(*types):
        table = pa.table([_as_floats(raw, name) for name in names], names)
    blocks = [block for block in table.to_batches(max(1, BLOCK_VALUES // len(names))) if len(block)]
    starts = np.cumsum([0, *map(len, blocks)])[:-1].tolist()
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        parts = list(threads.map(read, blocks, starts))
    matrix = np.empty((len(table), len(names)), np.result_type(*{part.dtype for part in parts}))
    check_unpacked(matrix.nbytes)
    return np.concatenate(parts, out=matrix)


def has_decimal_commas(cells: Sequence[str], delimiter: str | None) -> bool:
    """A comma that could as well group thousands is a decimal sign only where semicolons separate."""
    together = "".join(cells)
    if "." in together:
        return False
    is_certain = "," in together and any("," in cell and not THOUSANDS.fullmatch(cell) for cell in cells)
    return is_certain or delimiter == ";"


def parsed(cells: Any, decimal_commas: bool) -> Any:
    """Text as float64. Raises `NotANumber`."""
    if not decimal_commas and not cells.null_count:
        try:
            return cells.cast(pa.float64())
        except pa.ArrowInvalid:
            pass  # they may only be padded
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    is_sound = pc.and_not(
        pc.match_substring_regex(cells, f"^(?:{NUMBER.pattern})$"),
        pc.match_substring(cells, "." if decimal_commas else ","),
    )
    if not pc.all(is_sound).as_py():
        raise NotANumber(cells, ~np.asarray(is_sound))
    cells = pc.replace_substring(cells, "\N{MINUS SIGN}", "-")
    return pc.replace_substring(cells, ",", ".").cast(pa.float64())


def _split(column: Any) -> Any:
    """Printed lists as lists of words."""
    column = column.cast(pa.large_string())
    first = column[0].as_py()
    if PRINTED_CALLS.search(first):
        column = pc.replace_substring_regex(column, PRINTED_CALLS.pattern, "")
    column = pc.ascii_trim(column, BRACKETS)
    first = column[0].as_py()
    if (separator := separator_in(first)) is None:
        return pc.ascii_split_whitespace(column)
    # Python puts a space after each comma. To split at both saves trimming every number.
    is_spaced = pc.count_substring(column, f"{separator} ").equals(pc.count_substring(column, separator))
    return pc.split_pattern(column, f"{separator} " if is_spaced else separator)


def _typed_block(block: Any, start: int) -> Floats:
    has_nulls = any(column.null_count for column in block.columns)
    return block.to_tensor(null_to_nan=has_nulls, row_major=False).to_numpy()


def _text_reader(raw: RawTable, table: Any) -> Callable[[Any, int], Floats]:
    names = table.column_names
    first = table.select(range(min(len(names), 10)))
    cells = [cell.strip() for column in first.columns for cell in sample(column)]
    decimal_commas = has_decimal_commas(cells, raw.delimiter)

    def read(block: Any, start: int) -> Floats:
        try:
            values = parsed(pa.concat_arrays(block.columns), decimal_commas)
        except NotANumber as fault:
            row, column = np.argwhere(fault.is_faulty.reshape(len(names), -1).T)[0].tolist()
            raise _refusal(raw, start + row, names[column], block[column][row].as_py()) from None
        return values.to_numpy().reshape(len(names), -1).T

    return read


def _as_floats(raw: RawTable, name: str) -> Any:
    column = raw.table[name]
    if is_text_type(column.type):
        return matrix_of_columns(raw, [name]).ravel()
    if not (is_number_type(column.type) or pa.types.is_null(column.type)):
        raise InvalidInput(f"The column {quoted(name)} has {column.type}, not numbers.")
    return column.cast(pa.float64())


def _refusal(raw: RawTable, row: int, name: str, word: str | None) -> InvalidInput:
    word = (word or "").strip()
    if word == "...":
        advice = "The vector was shortened as it was printed. Convert it with .tolist() before saving."
    elif re.fullmatch(r"[+-]?[0-9]+[.,][0-9.,]+", word):
        advice = "Use one decimal sign throughout, and do not group thousands."
    else:
        advice = "Mend it or, if the column is no part of the vector, name the vector_columns."
    return InvalidInput(
        f"{raw.place(row)} has {quoted(word) if word else 'nothing'} in the column {quoted(name)}, "
        f"where a number belongs. {advice}"
    )
