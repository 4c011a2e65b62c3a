"""JSON and JSON Lines in: finding a document's rows, wherever it has them.

A row is a vector, or a record with one. A column is a list of rows, or an object with a row under each key.
"""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import starmap
from typing import Any

from pydantic_core import from_json

from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import SET_FIELDS, FileOptions
from truemap.tables import names as naming
from truemap.tables.formats.records import is_vector, table_of_columns, table_of_rows, unwrapped
from truemap.tables.raw import RawTable, leading_array

# Within one document, a comma would stand between the two.
TWO_LINES = re.compile(rb"\s*+[\[{][^\n]*+(?:(?<=[\]}])|(?<=[\]}]\s))\n\s*+[\[{]")
MAX_RECORD_BYTES = 2**22
BATCH_BYTES = 2**18
ROWS_JUDGED = 5


def read_json(data: bytes, options: FileOptions) -> RawTable:
    """`data` is UTF-8."""
    if TWO_LINES.match(data, 0, MAX_RECORD_BYTES):
        return RawTable(table_of_rows(_lines(data)))
    if len(data) > LIMITS.json_bytes:
        raise TooLarge(f"The JSON is larger than the limit of {LIMITS.json_bytes:,} bytes. Send JSON Lines.")
    try:
        document = from_json(data)
    except ValueError as error:
        raise InvalidInput(f"The file is neither valid JSON nor JSON Lines: {error}.") from None
    if isinstance(document, list) and len(document) == 1 and isinstance(document[0], dict):
        [document] = document
    if isinstance(document, list):
        return RawTable(table_of_rows([document]))
    if not isinstance(document, dict):
        raise InvalidInput(f"The file is {quoted(document)}, where a list of rows belongs.")
    about = {}
    if isinstance(vectors := document.get("vectors"), list) and _is_column(vectors):  # as in an export
        about = {field: document.pop(field) for field in SET_FIELDS if field in document}
        document |= document.pop("other_columns", None) or {}
    return replace(_rows_in(document, options), about=about)


def keyed_rows(rows: dict[str, Any]) -> RawTable:
    """From an object such as {"chair": [1.5, 2], "sofa": [3, 4]}."""
    if _are_dimensions(rows):
        raise _rows_or_columns(rows)
    return _with_keys(table_of_rows([list(rows.values())]), list(rows))


def _lines(data: bytes) -> Iterator[list[Any]]:
    file = io.BytesIO(data)
    number = 0
    while lines := file.readlines(BATCH_BYTES):
        rows = []
        for line in lines:
            number += 1
            try:
                if not line.isspace():
                    rows.append(from_json(line))
            except ValueError as error:
                cause = str(error).replace("line 1 ", "")
                raise InvalidInput(f"Line {number} is not valid JSON: {cause}.") from None
        yield rows


def _rows_in(node: dict[str, Any], options: FileOptions) -> RawTable:
    if _is_keyed(node):
        return keyed_rows(node)
    members = _hoisted(node)
    lists = {name: member for name, member in members.items() if isinstance(member, list) and member}
    if any(len(each) == 1 and _is_column(each[0]) for each in lists.values()):  # the answer to one query
        members |= {name: each[0] for name, each in lists.items() if len(each) == 1}
    if columns := [name for name, member in members.items() if _is_column(member)]:
        return _side_by_side(members, columns, options)

    # No row has a list of numbers, so there may be a column for each dimension.
    shapes = {(type(each), len(each)) if isinstance(each, list | dict) else None for each in members.values()}
    is_grid = len(members) > 1 and len(shapes) == 1 and None not in shapes
    if is_grid and not lists and _has_rows_outermost(members):
        return keyed_rows(members)
    if is_grid:
        return _side_by_side(members, list(members)[:1], options)
    records = [name for name, each in lists.items() if isinstance(each[0], dict)]
    if records and not _is_row(node):
        return _side_by_side(members, records, options)
    return RawTable(table_of_rows([[node]]))


def _hoisted(node: dict[str, Any]) -> dict[str, Any]:
    """The members, with those of an object that only wraps a column in its place, as `a.b`."""
    members: dict[str, Any] = {}
    for name, member in node.items():
        inner = _hoisted(member) if isinstance(member, dict) and not _is_keyed(member) else {}
        if any(map(_is_column, inner.values())):
            members |= {f"{name}.{inner_name}": each for inner_name, each in inner.items()}
        elif member is not None:
            members[name] = member
    return members


def _side_by_side(members: dict[str, Any], columns: list[str], options: FileOptions) -> RawTable:
    """`columns` may have the vectors. Every member with the same keys, or the same length, joins them."""
    lengths = {name: len(member) for name, member in members.items() if isinstance(member, list | dict)}
    leader = leading_array(lengths, columns, options)
    rows = members[leader]
    if isinstance(rows, dict):
        maps = {name: each for name, each in members.items() if isinstance(each, dict)}
        cells = {name: list(map(each.get, rows)) for name, each in maps.items() if each.keys() & rows.keys()}
    else:
        cells = {
            name: each for name, each in members.items() if type(each) is list and len(each) == len(rows)
        }
    header = members.get("columns")
    if isinstance(header, list) and isinstance(rows, list) and len(header) == len(rows[0]) and header != rows:
        cells.pop("columns", None)
        cells[leader] = [dict(zip(map(str, header), row, strict=True)) for row in rows]
    ignored = [name for name in members if name not in cells]
    # The records' fields go by their own names, unless there are two kinds of record to tell apart.
    if len(cells.keys() & columns) == 1 and isinstance(unwrapped(cells[leader][0]), dict):
        cells = {"" if name == leader else name: each for name, each in cells.items()}
    table = table_of_columns(cells)
    return replace(
        _with_keys(table, list(rows)) if isinstance(rows, dict) else RawTable(table), ignored=ignored
    )


def _has_rows_outermost(grid: dict[str, dict[str, Any]]) -> bool:
    """For an object of objects. A row may have both text and numbers, and a column may have only text."""
    is_text = [{isinstance(cell, str) for cell in member.values()} for member in grid.values()]
    if _are_dimensions(next(iter(grid.values()))) or {True, False} in is_text:
        return True
    if _are_dimensions(grid) or {True} in is_text:
        return False
    raise _rows_or_columns(grid)


def _with_keys(table: Any, keys: list[str]) -> RawTable:
    name = "__key__" if "key" in table.column_names else "key"
    return RawTable(table.add_column(0, name, [keys]), index=name)


def _rows_or_columns(names: Collection[str]) -> InvalidInput:
    return InvalidInput(
        f"The file's {len(names):,} entries, such as {quoted(next(iter(names)))}, could be rows or columns. "
        'Save a list of rows instead, each such as {"id": "a", "vector": [1.5, 2]}.'
    )


def _are_dimensions(names: Collection[str]) -> bool:
    return 2 * sum(bool(naming.DIMENSION_NAME.fullmatch(name)) for name in names) > len(names)


def _is_row(node: Any) -> bool:
    node = unwrapped(node)
    return any(map(_is_row, node.values())) if isinstance(node, dict) else is_vector(node)


def _is_column(node: Any) -> bool:
    if not isinstance(node, list):
        return isinstance(node, dict) and _is_keyed(node)
    # A row may also be a list such as ["chair", 1.5, 2] or [[1.5, 2], "chair"].
    ends = [end for row in node[:ROWS_JUDGED] if isinstance(row, list) for end in (row[:1], row[-1:])]
    return any(map(_is_row, [*node[:ROWS_JUDGED], *ends]))


def _is_keyed(node: dict[str, Any]) -> bool:
    """Whether it has a row under each key."""
    members = {name: member for name, member in node.items() if member is not None}

    def is_one_row(name: str, member: Any) -> bool:
        if isinstance(member, dict):  # a row has fewer vectors than a table has rows
            return _is_row(member) and (len(member) < len(members) or not _is_keyed(member))
        return is_vector(member) or (_is_row(member) and name not in naming.VECTOR_NAMES)

    return len(members) > 1 and all(starmap(is_one_row, members.items()))
