"""JSON and JSON Lines files in: a request's body, or an object or a bare list for each row."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from pydantic_core import from_json

from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import FileOptions
from truemap.tables.columns import MAX_STRAY_SERIES, Kind, Roles, choose_roles, kind_of, kind_of_text
from truemap.tables.gathering import Gathered
from truemap.tables.json_text import PIECE_BYTES, array_in_pieces, parse_document

MAX_RECORD_BYTES = 2**22
ROWS_JUDGED = 100
# Within one document, a comma would stand between the two.
TWO_LINES = re.compile(rb"\s*+[\[{][^\n]*+(?:(?<=[\]}])|(?<=[\]}]\s))\n\s*+[\[{]")
ARRAY_OF_ROWS = re.compile(rb"\s*(\[)\s*[\[{]")


def read_json(data: bytes, options: FileOptions) -> dict[str, Any]:
    """`data` is UTF-8."""
    if TWO_LINES.match(data, 0, MAX_RECORD_BYTES):
        return _read_rows(_lines(data), options)
    if len(data) > LIMITS.json_bytes:
        raise TooLarge(f"The JSON is larger than the limit of {LIMITS.json_bytes:,} bytes. Send JSON Lines.")
    try:
        if array := ARRAY_OF_ROWS.match(data):
            return _read_rows(array_in_pieces(data, array.start(1), len(data)), options)
        document = parse_document(data)
    except ValueError:
        raise _not_json(data) from None
    if isinstance(document, dict) and "vectors" in document:
        return document
    if isinstance(document, dict) and len(document) > 1 and {*map(_kind, document.values())} == {"lists"}:
        raise InvalidInput(
            f"The file is one object with {len(document):,} lists of numbers, which could be rows or "
            "columns. "
            'Save a list of rows instead, each such as {"id": "a", "vector": [1.5, 2]}.'
        )
    return _read_rows([[document]], options)


def _not_json(data: bytes) -> InvalidInput:
    """The fault, at its place in the whole file and not in a piece."""
    try:
        from_json(data)
    except ValueError as error:
        return InvalidInput(f"The file is neither valid JSON nor JSON Lines: {error}.")
    raise AssertionError("a piece of valid JSON was refused")


def _lines(data: bytes) -> Iterator[list[Any]]:
    file = io.BytesIO(data)
    number = 0
    while lines := file.readlines(PIECE_BYTES):
        rows = []
        for line in lines:
            number += 1
            try:
                if not line.isspace():
                    rows.append(from_json(line))
            except ValueError as error:
                cause = str(error).replace("line 1 ", "")
                raise InvalidInput(f"Line {number} is not valid JSON: {cause}.") from None
        if rows:
            yield rows


def _read_rows(pieces: Iterable[list[Any]], options: FileOptions) -> dict[str, Any]:
    pieces = iter(pieces)
    rows = Gathered()
    first = next(pieces)
    if not isinstance(first[0], dict):
        for piece in chain([first], pieces):
            rows.add(rows.block_of_json(piece, "The file"))
        return {"vectors": rows.matrix()}

    kinds: dict[str, Kind] = {}
    roles: Roles | None = None
    for records in chain([first], pieces):
        for row, record in enumerate(records, rows.n):
            if not isinstance(record, dict) or not record:
                raise InvalidInput(f"Row {row} is {quoted(record)}, where an object with a vector belongs.")
        if new := [key for key in dict.fromkeys(chain.from_iterable(records)) if key not in kinds]:
            kinds |= {key: kind_of(_kind(each.get(key)) for each in records[:ROWS_JUDGED]) for key in new}
            earlier = roles
            roles = choose_roles(kinds, options)
            if earlier and (earlier.vector, earlier.keys[:1]) != (roles.vector, roles.keys[:1]):
                raise InvalidInput(f"The first {rows.n} rows lack {quoted(new)}, which later rows have.")
        assert roles is not None
        if kinds[roles.vector[0]] == "lists":
            vectors = _values(records, roles.vector[0])
            field = quoted(roles.vector[0])
        else:
            vectors = [list(map(record.get, roles.vector)) for record in records]
            field = "The vector"
        rows.add(rows.block_of_json(vectors, field), {name: _values(records, name) for name in roles.texts})
    assert roles is not None
    return rows.fields(roles)


def _values(records: list[Any], key: str) -> list[Any]:
    return [record.get(key) for record in records]


def _kind(value: Any) -> Kind:
    if isinstance(value, list) and any(type(each) in (int, float) for each in value):
        return "lists"
    if isinstance(value, list | dict):
        inner = map(_kind, islice(value.values() if isinstance(value, dict) else value, ROWS_JUDGED))
        kinds = Counter(inner)
        return (
            "packed" if kinds["lists"] or kinds["packed"] or kinds["numbers"] > MAX_STRAY_SERIES else "text"
        )
    if isinstance(value, str):
        return kind_of_text(value)
    return "numbers" if type(value) in (int, float) else "empty" if value is None else "text"
