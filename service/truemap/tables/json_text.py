"""JSON in. Its parser holds the GIL until it ends, so a large array is parsed in pieces."""

import re
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from pydantic_core import from_json

from truemap.tables.gathering import Gathered

PIECE_BYTES = 2**18
VECTORS_START = re.compile(rb'"vectors"\s*:\s*(\[)\s*\[')
MATRIX_END = re.compile(rb"\]\s*\]")
BETWEEN_ROWS = re.compile(rb"[\]}]\s*(,)\s*[\[{]")


def parse_document(data: bytes) -> Any:
    """As `from_json`, except that a large matrix in an object's `vectors` may come as an array."""
    if len(data) > PIECE_BYTES and (found := VECTORS_START.search(data)):
        start = found.start(1)
        end = _matrix_end(data, found.end())
        # What was found may be within a string or a deeper object. A stand-in shows whether it is.
        stand_in = uuid4().hex
        try:
            fields = from_json(b'%b"%b"%b' % (data[:start], stand_in.encode(), data[end:]))
            if isinstance(fields, dict) and fields.get("vectors") == stand_in:
                rows = Gathered()
                for piece in array_in_pieces(data, start, end):
                    rows.add(rows.block_of_json(piece, "vectors"))
                return fields | {"vectors": rows.matrix()}
        except ValueError:
            pass  # parsed whole, the fault gets its true place
    return from_json(data)


def array_in_pieces(data: bytes, start: int, end: int) -> Iterator[list[Any]]:
    """The items of the array `data[start:end]`, a few at a time where they are arrays or objects."""
    start += 1
    reach = PIECE_BYTES
    while cut := BETWEEN_ROWS.search(data, start + reach, end):
        try:
            items = from_json(b"[%b]" % data[start : cut.start(1)])
        except ValueError:  # only a cut between two items gives a piece that parses
            reach = (cut.end() - start) * 3 // 2
        else:
            yield items
            start = cut.end(1)
            reach = PIECE_BYTES
    yield from_json(b"[" + data[start:end])


def _matrix_end(data: bytes, start: int) -> int:
    for at in range(start, len(data), PIECE_BYTES):
        if found := MATRIX_END.search(data, at, at + PIECE_BYTES + 2**10):
            return found.end()
    return len(data)
