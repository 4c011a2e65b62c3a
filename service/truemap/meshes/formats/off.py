"""OFF. trimesh fails on faces wrapped over lines, fills concave ones, and loads part of a truncated file."""

import re

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.errors import InvalidInput
from truemap.meshes.formats.polygons import runs, triangulated
from truemap.meshes.formats.text import Lines, columns, number_lines, plain_text, points
from truemap.meshes.limits import check_face_count, truncated
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Paint, unit_colours

# The keyword is optional, and ModelNet fuses it with the first count.
HEADER = re.compile(r"\s*+(?:(?:ST)?C?N?OFF)?\s*(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+\d+)?(?!\S)", re.I)


def read_off(data: bytes) -> Mesh:
    text = plain_text(data)
    header = HEADER.match(text)
    if header is None:
        raise InvalidInput(
            "The file does not start with 'OFF' and the numbers of vertices and faces. "
            "Binary and 4-D OFF are not read: export it as plain OFF."
        )
    n_vertices = int(header[1])
    n_faces = int(header[2])
    check_face_count(n_faces)
    values, starts, lengths = number_lines(text[header.end() :])
    starts = starts[lengths > 0]
    lengths = lengths[lengths > 0]
    if len(starts) < n_vertices:
        raise truncated(f"it declares {n_vertices:,} vertices and holds {len(starts):,}")
    vertices = points(values, starts[:n_vertices], lengths[:n_vertices])
    face_starts = _face_starts(Lines(values, starts[n_vertices:], lengths[n_vertices:]), n_faces)
    sizes = values[face_starts].astype(np.int64)
    corners = values[runs(face_starts + 1, sizes)]

    def read_paint() -> Paint:
        """A face's colour follows its corners. A vertex's follows its position and any normal."""
        keyword = header[0].upper()
        face_lines = Lines(values, face_starts, np.diff(face_starts, append=len(values)))
        colours = unit_colours(columns(face_lines, sizes + 1, 3)).repeat(sizes, axis=0)
        if "C" in keyword:
            vertex_lines = Lines(values, starts[:n_vertices], lengths[:n_vertices])
            of_vertices = unit_colours(columns(vertex_lines, 6 if "N" in keyword else 3, 3))
            colours = np.where(np.isnan(colours), of_vertices[corners.astype(np.int64)], colours)
        return Paint.of(len(corners), colours=colours)

    return triangulated(vertices, corners, sizes, read_paint)


def _face_starts(lines: Lines, n_faces: int) -> Indices:
    """Where each face's size is in `lines.values`. A face may wrap, and a colour may end its last line."""
    sizes = lines.values[lines.starts]
    ends = lines.starts + sizes + 1
    following = np.searchsorted(lines.starts, ends).tolist()
    is_size = ((sizes >= 0) & (sizes == np.floor(sizes))).tolist()
    first_lines: list[int] = []
    line = 0
    while len(first_lines) < n_faces and line < len(following):
        if not is_size[line]:
            raise InvalidInput(
                f"Face {len(first_lines)}, counting from 0, does not start with its number of corners. "
                "Check the counts in the header."
            )
        first_lines.append(line)
        line = following[line]
    whole = np.count_nonzero(ends[first_lines] <= len(lines.values))
    if whole < n_faces:
        raise truncated(f"it declares {n_faces:,} faces and holds {whole:,}")
    return lines.starts[first_lines]
