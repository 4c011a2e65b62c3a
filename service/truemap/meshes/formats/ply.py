"""PLY. trimesh fills concave faces, and fails on binary files that mix polygon sizes."""

import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truemap.contract.arrays import Indices
from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.formats.polygons import runs, triangulated
from truemap.meshes.formats.text import numbers
from truemap.meshes.mesh import Mesh, truncated

START = re.compile(rb"(?:\xef\xbb\xbf)?ply\s", re.I)
END = re.compile(rb"[\r\n]end_header[ \t]*(?:\r\n|\n|\r)")
BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {
    **{"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"},
    **{"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"},
    **{"int64": "q", "uint64": "Q", "float": "f", "double": "d", "float32": "f", "float64": "d"},
}


class Property(NamedTuple):
    name: str
    item: struct.Struct
    length: struct.Struct | None
    """How a list's length is stored. None for a single value."""


class Element(NamedTuple):
    name: str
    rows: int
    properties: list[Property]


class Column(NamedTuple):
    """Where one property of every row lies in the body."""

    item: struct.Struct
    offsets: Indices
    lengths: Indices

    def values(self, body: bytes) -> NDArray[Any]:
        return _gather(body, self.item, runs(self.offsets, self.lengths, self.item.size))


def read_ply(data: bytes) -> Mesh:
    if not START.match(data):
        raise InvalidInput("The file does not start with 'ply', so it is not a PLY mesh. Check its format.")
    end = END.search(data)
    if end is None:
        raise truncated("its header has no 'end_header' line")
    is_text, elements = _header(data[: end.start()])
    # Text becomes a binary body of doubles, so that one reader serves both.
    body = numbers(data[end.end() :].decode("latin-1")).tobytes() if is_text else data[end.end() :]

    tables, offset = {}, 0
    for element in elements:
        if element.rows and element.properties:
            tables[element.name], offset = _locate(body, offset, element)
    if not {"x", "y", "z"} <= tables.get("vertex", {}).keys():
        raise InvalidInput("The file has no vertices with x, y and z. Export it as a triangle mesh.")
    vertices = np.column_stack([tables["vertex"][axis].values(body) for axis in "xyz"]).astype(np.float64)
    if not tables.keys() & {"face", "tristrips"}:
        return Mesh(vertices, np.empty((0, 3), np.int64))
    face = tables.get("face", {})
    corners = face.get("vertex_indices") or face.get("vertex_index")
    if corners is None:
        raise InvalidInput("The faces are not 'vertex_indices' lists. Export polygons, not triangle strips.")
    return triangulated(vertices, corners.values(body), corners.lengths)


def _header(header: bytes) -> tuple[bool, list[Element]]:
    def stored(kind: str) -> struct.Struct:
        return struct.Struct(BYTE_ORDERS[encoding] + ("d" if encoding == "ascii" else TYPES[kind]))

    encoding = "ascii"
    elements: list[Element] = []
    for line in header.decode("latin-1").splitlines():
        match line.split():
            case ["format", name, _] if name in BYTE_ORDERS:
                encoding = name
            case ["element", name, rows] if rows.isdecimal():
                elements.append(Element(name, int(rows), []))
            case ["property", "list", length, item, name] if elements and length in TYPES and item in TYPES:
                elements[-1].properties.append(Property(name, stored(item), stored(length)))
            case ["property", item, name] if elements and item in TYPES:
                elements[-1].properties.append(Property(name, stored(item), None))
            case ["format" | "element" | "property", *_]:
                raise InvalidInput(f"The header line {quoted(line)} is not valid PLY. Export the mesh again.")
    return encoding == "ascii", elements


def _locate(body: bytes, start: int, element: Element) -> tuple[dict[str, Column], int]:
    """An element's columns, and the offset at which it ends."""
    first = np.fromiter(_walk(body, start, element, 1), np.int64).reshape(-1, 2)
    stride = _end(first, element) - start
    if start + stride * element.rows <= len(body):
        # Rows are usually all as long as the first, and then none needs a visit.
        shifts = stride * np.arange(element.rows)
        columns, regular = {}, True
        for (name, item, length), (offset, count) in zip(element.properties, first, strict=True):
            columns[name] = Column(item, offset + shifts, np.broadcast_to(count, element.rows))
            if length:
                regular &= bool((_gather(body, length, offset - length.size + shifts) == count).all())
        if regular:
            return columns, start + stride * element.rows
    cells = np.fromiter(_walk(body, start, element, element.rows), np.int64).reshape(-1, 2)
    width = len(element.properties)
    columns = {name: Column(item, *cells[i::width].T) for i, (name, item, _) in enumerate(element.properties)}
    return columns, _end(cells, element)


def _walk(body: bytes, offset: int, element: Element, rows: int) -> Iterator[int]:
    """The offset and then the length of each property of each row."""
    size = len(body)
    for row in range(rows):
        for _, item, length in element.properties:
            count = 1
            if length:
                offset += length.size
                count = length.unpack_from(body, offset - length.size)[0] if offset <= size else 0
            if not count >= 0 or count % 1:
                raise InvalidInput(f"A list in the file has the length {count}. Export the mesh again.")
            if offset + count * item.size > size:
                raise truncated(f"it declares {element.rows:,} {quoted(element.name)} rows and holds {row:,}")
            yield offset
            yield int(count)
            offset += int(count) * item.size


def _end(cells: Indices, element: Element) -> int:
    return int(cells[-1, 0] + cells[-1, 1] * element.properties[-1].item.size)


def _gather(body: bytes, item: struct.Struct, offsets: Indices) -> NDArray[Any]:
    at_every_byte: NDArray[Any] = np.ndarray(len(body) - item.size + 1, item.format, body, strides=(1,))
    return at_every_byte[offsets]
