"""Wavefront OBJ. trimesh fills concave faces, and gives no way to get at the polygons."""

import re
from itertools import compress

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput
from truemap.meshes.formats.mtl import materials_in
from truemap.meshes.formats.polygons import triangulated
from truemap.meshes.formats.text import columns, number_lines, plain_text, points
from truemap.meshes.limits import check_face_count, truncated
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Material, Paint, from_top, unit_colours

STATEMENT = re.compile(r"\n[ \t]*([vf])(?!\S)(.*)")
PAINT_STATEMENT = re.compile(r"\n[ \t]*(f|vt|usemtl)(?!\S)(.*)")
UV_PLACE = re.compile(r"[^\s/]+/?(-?\d*)\S*")
TEXTURE_AND_NORMAL = re.compile(r"/\S*")


def read_obj(data: bytes) -> Mesh:
    check_face_count(data.count(b"\nf "))  # Parsing that many lines would take a minute.
    text = "\n" + plain_text(data).replace("\\\n", " ")
    statements = STATEMENT.findall(text)
    is_vertex = np.array([kind == "v" for kind, _ in statements], bool)
    if not is_vertex.any():
        raise InvalidInput("The file has no 'v' lines, so it is not a Wavefront OBJ mesh. Check its format.")
    vertex_lines = number_lines("\n".join([rest for kind, rest in statements if kind == "v"]))
    vertices = points(*vertex_lines)
    if is_vertex.all():
        return Mesh(vertices, np.empty((0, 3), np.int64))

    face_text = "\n".join([rest for kind, rest in statements if kind == "f"])
    corners, _, sizes = number_lines(TEXTURE_AND_NORMAL.sub("", face_text))
    if sizes[-1] < 3 and not data[-1:].isspace():
        raise truncated("it ends in the middle of a face")
    # A negative index counts back from the last vertex before the face.
    vertices_before = np.repeat(np.cumsum(is_vertex)[~is_vertex], sizes)
    corners = np.where(corners < 0, vertices_before + corners, corners - 1)

    def read_paint() -> Paint:
        colours = unit_colours(columns(vertex_lines, 3, 3))[corners.astype(np.int64)]
        if "usemtl" not in text:
            return Paint.of(len(corners), colours=colours)
        kinds, rests = zip(*PAINT_STATEMENT.findall(text), strict=True)
        is_face, is_uv, is_choice = (np.array(kinds) == kind for kind in ("f", "vt", "usemtl"))
        known = materials_in(data)
        names = [rest.strip() for rest in compress(rests, is_choice)]
        materials = [Material(), *(known.get(name, Material(unread=name)) for name in names)]
        uvs = _uvs(list(compress(rests, is_uv)), face_text, np.cumsum(is_uv)[is_face].repeat(sizes))
        return Paint.of(len(corners), materials, np.cumsum(is_choice)[is_face].repeat(sizes), colours, uvs)

    return triangulated(vertices, corners, sizes, read_paint)


def _uvs(lines: list[str], face_text: str, n_before: Indices) -> Floats | None:
    """Each corner's texture coordinates. `n_before` is how many of those stand before each corner."""
    if not lines:
        return None
    listed = np.vstack([[np.nan, np.nan], from_top(columns(number_lines("\n".join(lines)), 0, 2))])
    places = np.array([place or 0 for place in UV_PLACE.findall(face_text)], np.int64)
    return listed.take(np.where(places < 0, n_before + places + 1, places), axis=0, mode="clip")
