"""Draco through DracoPy. A few kilobytes can hold millions of faces, so they are counted first."""

from collections.abc import Iterator
from itertools import islice

import DracoPy
import numpy as np

from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.limits import check_face_count, check_vertex_count, checked_corners, truncated
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Paint, unit_colours

POINT_CLOUD = 0
EDGEBREAKER = 1
HAS_METADATA = 0x80


def read_draco(data: bytes) -> Mesh:
    check_face_count(face_count(data))
    try:
        decoded = DracoPy.decode(data)
    except (DracoPy.FileTypeException, TypeError, ValueError) as error:
        raise InvalidInput(
            f"The Draco data is damaged or truncated ({quoted(str(error))}). Export or send it again."
        ) from error
    vertices = np.asarray(decoded.points, np.float64).reshape(len(decoded.points), 3)
    faces = checked_corners(vertices, np.reshape(decoded.faces, (-1, 3)))

    def read_paint() -> Paint:
        colours = None if decoded.colors is None else unit_colours(np.asarray(decoded.colors, np.float64))
        return Paint.of(len(vertices), colours=colours, uvs=decoded.tex_coord).take(faces.ravel())

    return Mesh(vertices, faces, read_paint)


def face_count(data: bytes | memoryview) -> int:
    """As the header declares it."""
    if data[:5] != b"DRACO":
        raise InvalidInput("The data does not start with 'DRACO', so it is not Draco. Check its format.")
    stream = iter(memoryview(data)[5:])
    try:
        major, minor, geometry, method, _, flags = [next(stream) for _ in range(6)]
        if geometry == POINT_CLOUD:
            raise InvalidInput("The file has no faces: it is a point cloud. Send a surface.")
        if (major, minor) < (2, 2):
            raise InvalidInput(
                f"The file is in Draco's bitstream {major}.{minor}, and only 2.2 is read. Compress it again."
            )
        if flags & HAS_METADATA:
            _skip_metadata(stream)
        if method == EDGEBREAKER:
            next(stream)  # the kind of traversal
            vertices = _varint(stream)
            faces = _varint(stream)
        else:
            faces = _varint(stream)
            vertices = _varint(stream)
    except StopIteration:
        raise truncated("it ends within its Draco header") from None
    if vertices > 3 * faces:
        check_vertex_count(vertices)
    return faces


def _skip_metadata(stream: Iterator[int]) -> None:
    def skip(count: int) -> None:
        next(islice(stream, count, count), None)

    def skip_block() -> None:
        for _ in range(_varint(stream)):
            skip(next(stream))  # a key
            skip(_varint(stream))  # its value
        for _ in range(_varint(stream)):
            skip(next(stream))  # a nested block's name
            skip_block()

    for _ in range(_varint(stream)):
        _varint(stream)  # an attribute's id
        skip_block()
    skip_block()


def _varint(stream: Iterator[int]) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = next(stream)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
