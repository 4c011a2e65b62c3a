"""Wavefront OBJ. trimesh fills concave faces, and gives no way to get at the polygons."""

import re

import numpy as np

from truemap.contract.errors import InvalidInput
from truemap.meshes.checks import check_face_count, truncated
from truemap.meshes.formats.polygons import triangulated
from truemap.meshes.formats.text import number_lines, plain_text, points
from truemap.meshes.mesh import Mesh

STATEMENT = re.compile(r"\n[ \t]*([vf])(?!\S)(.*)")
TEXTURE_AND_NORMAL = re.compile(r"/\S*")


def read_obj(data: bytes) -> Mesh:
    check_face_count(data.count(b"\nf "))  # Parsing that many lines would take a minute.
    statements = STATEMENT.findall("\n" + plain_text(data).replace("\\\n", " "))
    is_vertex = np.array([kind == "v" for kind, _ in statements], bool)
    if not is_vertex.any():
        raise InvalidInput("The file has no 'v' lines, so it is not a Wavefront OBJ mesh. Check its format.")
    vertices = points(*number_lines("\n".join([rest for kind, rest in statements if kind == "v"])))
    if is_vertex.all():
        return Mesh(vertices, np.empty((0, 3), np.int64))

    face_text = "\n".join([rest for kind, rest in statements if kind == "f"])
    corners, _, sizes = number_lines(TEXTURE_AND_NORMAL.sub("", face_text))
    if sizes[-1] < 3 and not data[-1:].isspace():
        raise truncated("it ends in the middle of a face")
    # A negative index counts back from the last vertex before the face.
    vertices_before = np.repeat(np.cumsum(is_vertex)[~is_vertex], sizes)
    return triangulated(vertices, np.where(corners < 0, vertices_before + corners, corners - 1), sizes)
