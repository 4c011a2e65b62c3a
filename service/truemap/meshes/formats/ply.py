"""PLY. trimesh fills concave faces, and fails on binary files that mix polygon sizes."""

import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.formats.polygons import runs, strip, triangulated
from truemap.meshes.formats.text import number_lines
from truemap.meshes.limits import check_face_count, checked_corners, truncated
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Material, Paint, from_top, unit_colours

START = re.compile(rb"(?:\xef\xbb\xbf)?ply\s", re.I)
END = re.compile(rb"[\r\n]end_header[ \t]*(?:\r\n|\n|\r)")
TEXTURE_FILE = re.compile(rb"comment TextureFile (\S+)", re.I)
COLOUR_NAMES = [
    ("red", "green", "blue", "alpha"),
    ("red", "green", "blue"),
    ("diffuse_red", "diffuse_green", "diffuse_blue"),
]
UV_NAMES: list[tuple[str, ...]] = [("s", "t"), ("u", "v"), ("texture_u", "texture_v")]
BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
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
    """One property of every row: `lengths` items of `source` from `offsets`, `step` apart."""

    source: NDArray[Any]
    offsets: Indices
    lengths: Indices
    step: int

    def values(self) -> NDArray[Any]:
        return self.source[runs(self.offsets, self.lengths, self.step)]


Table = dict[str, Column]


def read_ply(data: bytes) -> Mesh:
    if not START.match(data):
        raise InvalidInput("The file does not start with 'ply', so it is not a PLY mesh. Check its format.")
    end = END.search(data)
    if end is None:
        raise truncated("its header has no 'end_header' line")
    order, elements = _header(data[: end.start()])
    elements = [element for element in elements if element.rows and element.properties]
    check_face_count(sum(element.rows for element in elements if element.name == "face"))
    body = data[end.end() :]
    tables = dict(_binary_tables(body, elements) if order else _text_tables(body, elements))
    if not {"x", "y", "z"} <= tables.get("vertex", {}).keys():
        raise InvalidInput("The file has no vertices with x, y and z. Export it as a triangle mesh.")
    vertices = np.column_stack([tables["vertex"][axis].values() for axis in "xyz"]).astype(np.float64)
    if not tables.keys() & {"face", "tristrips"}:
        return Mesh(vertices, np.empty((0, 3), np.int64))
    face = tables.get("face") or tables["tristrips"]
    corners = face.get("vertex_indices") or face.get("vertex_index")
    if corners is None:
        raise InvalidInput("The file's faces are not 'vertex_indices' lists. Export the mesh again.")
    if "face" not in tables:
        mesh = _stripped(vertices, corners)
        return replace(mesh, read_paint=partial(_paint, data[: end.start()], tables, mesh.faces.ravel()))
    read_paint = partial(_paint, data[: end.start()], tables, corners.values(), corners.lengths)
    return triangulated(vertices, corners.values(), corners.lengths, read_paint)


def _paint(header: bytes, tables: dict[str, Table], corners: NDArray[Any], sizes: Indices | int = 3) -> Paint:
    def of_corners(*names: str) -> Floats | None:
        for element in ("face", "vertex"):
            if set(names) <= tables.get(element, {}).keys():
                values = np.column_stack([tables[element][name].values() for name in names]).astype(
                    np.float64
                )
                return (
                    values[corners.astype(np.int64)] if element == "vertex" else values.repeat(sizes, axis=0)
                )
        return None

    def first_of(choices: list[tuple[str, ...]]) -> Floats | None:
        return next((values for names in choices if (values := of_corners(*names)) is not None), None)

    colours = first_of(COLOUR_NAMES)
    uvs = first_of(UV_NAMES)
    if "texcoord" in tables.get("face", {}):
        uvs = tables["face"]["texcoord"].values().reshape(len(corners), 2)
    textures = b" ".join(TEXTURE_FILE.findall(header)).decode("latin-1")
    return Paint.of(
        len(corners),
        [Material(unread=textures or None)],
        colours=None if colours is None else unit_colours(colours),
        uvs=None if uvs is None else from_top(uvs),
    )


def _stripped(vertices: Floats, strips: Column) -> Mesh:
    """A strip ends at -1, or with its row."""
    corners = np.insert(strips.values().astype(np.float64), np.cumsum(strips.lengths), -1)
    whole = (corners[:-2] != -1) & (corners[1:-1] != -1) & (corners[2:] != -1)
    check_face_count(int(whole.sum()))
    return Mesh(vertices, checked_corners(vertices, strip(corners)[whole]))


def _header(header: bytes) -> tuple[str, list[Element]]:
    """The byte order, which is empty for text, and the elements."""

    def stored(kind: str) -> struct.Struct:
        return struct.Struct(order + TYPES[kind])

    order = ""
    elements: list[Element] = []
    for line in header.decode("latin-1").splitlines():
        match line.split():
            case ["format", name, _] if name in BYTE_ORDERS:
                order = BYTE_ORDERS[name]
            case ["element", name, rows] if rows.isdecimal():
                elements.append(Element(name, int(rows), []))
            case ["property", "list", length, item, name] if elements and length in TYPES and item in TYPES:
                elements[-1].properties.append(Property(name, stored(item), stored(length)))
            case ["property", item, name] if elements and item in TYPES:
                elements[-1].properties.append(Property(name, stored(item), None))
            case ["format" | "element" | "property", *_]:
                raise InvalidInput(f"The header line {quoted(line)} is not valid PLY. Export the mesh again.")
    return order, elements


def _text_tables(body: bytes, elements: list[Element]) -> Iterator[tuple[str, Table]]:
    """A row is a line. Some exporters write more on it than they declare."""
    values, starts, lengths = number_lines(body.decode("latin-1"))
    starts, ends = starts[lengths > 0], (starts + lengths)[lengths > 0]
    for element in elements:
        if len(starts) < element.rows:
            raise _too_few_rows(element, len(starts))
        (offsets, starts) = np.split(starts, [element.rows])
        (limits, ends) = np.split(ends, [element.rows])
        table = {}
        for name, _, length in element.properties:
            counts: Floats = np.ones(element.rows)
            if length:
                counts = values.take(offsets, mode="clip")
                offsets = offsets + 1
            fits = (counts >= 0) & (counts % 1 == 0) & (offsets + counts <= limits)
            if not fits.all():
                raise InvalidInput(
                    f"Row {fits.argmin()} of {quoted(element.name)}, counting from 0, does not hold what the "
                    "header declares. The file is damaged or truncated: export or send it again."
                )
            table[name] = Column(values, offsets, counts.astype(np.int64), 1)
            offsets = offsets + table[name].lengths
        yield element.name, table


def _binary_tables(body: bytes, elements: list[Element]) -> Iterator[tuple[str, Table]]:
    start = 0
    for element in elements:
        table = _even_table(body, start, element) or _walked_table(body, start, element, element.rows)
        start = _end(table)
        yield element.name, table


def _even_table(body: bytes, start: int, element: Element) -> Table | None:
    """The table if every row is laid out like the first, as is usual. Then no row needs a visit."""
    first = _walked_table(body, start, element, rows=1)
    stride = _end(first) - start
    if start + stride * element.rows > len(body):
        return None
    shifts = stride * np.arange(element.rows)
    table = {}
    for name, _, length in element.properties:
        source, offset, count, step = first[name]
        if length and (_at_every_byte(body, length)[offset - length.size + shifts] != count).any():
            return None
        table[name] = Column(source, offset + shifts, np.broadcast_to(count, element.rows), step)
    return table


def _walked_table(body: bytes, start: int, element: Element, rows: int) -> Table:
    cells = np.fromiter(_walk(body, start, element, rows), np.int64).reshape(rows, -1, 2)
    return {
        name: Column(_at_every_byte(body, item), cells[:, index, 0], cells[:, index, 1], item.size)
        for index, (name, item, _) in enumerate(element.properties)
    }


def _walk(body: bytes, offset: int, element: Element, rows: int) -> Iterator[int]:
    """The offset and then the length of each property of each row."""
    size = len(body)
    for row in range(rows):
        for _, item, length in element.properties:
            count = 1
            if length:
                offset += length.size
                count = int(length.unpack_from(body, offset - length.size)[0]) if offset <= size else 0
            if count < 0:
                raise InvalidInput(f"A list in the file has the length {count}. Export the mesh again.")
            yield offset
            yield count
            offset += count * item.size
        if offset > size:
            raise _too_few_rows(element, row)


def _end(table: Table) -> int:
    return max(int(column.offsets[-1] + column.lengths[-1] * column.step) for column in table.values())


def _at_every_byte(body: bytes, item: struct.Struct) -> NDArray[Any]:
    """A view in which entry i is the value that starts at byte i."""
    return np.ndarray(len(body) - item.size + 1, item.format, body, strides=(1,))


def _too_few_rows(element: Element, held: int) -> InvalidInput:
    return truncated(f"it declares {element.rows:,} {quoted(element.name)} rows and holds {held:,}")
