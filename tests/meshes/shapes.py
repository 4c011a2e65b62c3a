"""Small meshes, and their files, for the tests of this folder."""

import struct
import zipfile
from functools import partial
from io import BytesIO

import DracoPy
import numpy as np
import trimesh

from truemap.meshes.mesh import Mesh

WEDGE = Mesh(
    np.array([[0.0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1]]),
    np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]),
)
ELL = [[2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0]]
"""The outline of three unit squares. A fan from its first corner covers four."""


def from_trimesh(mesh):
    return Mesh(np.array(mesh.vertices, float), np.array(mesh.faces))


def to_trimesh(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


def boxes(*bounds):
    return from_trimesh(trimesh.util.concatenate([trimesh.creation.box(bounds=each) for each in bounds]))


def table(length=2.0, width=1.2):
    legs = [[[x, y, 0], [x + 0.1, y + 0.1, 0.9]] for x in (0, length - 0.1) for y in (0, width - 0.1)]
    return boxes([[0, 0, 0.9], [length, width, 1]], *legs)


def chair():
    legs = [[[x, y, 0], [x + 0.1, y + 0.1, 0.9]] for x in (0, 0.9) for y in (0, 0.9)]
    return boxes([[0, 0, 0.9], [1, 1, 1]], [[0, 0, 1], [0.1, 1, 2]], *legs)


def bottle(sides=12):
    outline = [[0, 0], [1, 0], [1, 4], [0.3, 5], [0.3, 6.5], [0, 6.5]]
    return from_trimesh(trimesh.creation.revolve(outline, sections=sides))


def exported(mesh, file_type):
    data = to_trimesh(mesh).export(file_type=file_type)
    return data.encode() if isinstance(data, str) else data


def polygon_file(kind, vertices, polygons):
    """The name and content of a file, of kind off, obj, ply, or binary ply with byte order < or >."""

    def lines(rows):
        return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()

    text = lines([*vertices, *([len(polygon), *polygon] for polygon in polygons)])
    if kind == "off":
        return "a.off", lines([["OFF"], [len(vertices), len(polygons), 0]]) + text
    if kind == "obj":
        faces = (["f", *(corner + 1 for corner in polygon)] for polygon in polygons)
        return "a.obj", lines([*(["v", *vertex] for vertex in vertices), *faces])
    encoding = {"ply": "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[kind]
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(vertices)}\n"
        "property double x\nproperty double y\nproperty double z\n"
        f"element face {len(polygons)}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode()
    if kind == "ply":
        return "a.ply", header + text
    rows = [struct.pack(f"{kind}3d", *vertex) for vertex in vertices]
    rows += [struct.pack(f"{kind}B{len(polygon)}i", len(polygon), *polygon) for polygon in polygons]
    return "a.ply", header + b"".join(rows)


def triangles(mesh, digits=9):
    """Equal for meshes that differ only in the order of their faces and corners."""
    return sorted(map(sorted, mesh.vertices.round(digits)[mesh.faces].tolist()))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def embedded_gltf(mesh):
    return to_trimesh(mesh).scene().export(file_type="gltf", embed_buffers=True)["model.gltf"]


def draco(mesh, **options):
    return DracoPy.encode(mesh.vertices, mesh.faces, **{"quantization_bits": 20} | options)


WRITERS = {
    **{kind: (f"a.{kind}", partial(exported, file_type=kind)) for kind in ("off", "obj", "ply", "stl")},
    "text ply": ("a.ply", lambda mesh: to_trimesh(mesh).export(file_type="ply", encoding="ascii")),
    "text stl": ("a.stl", partial(exported, file_type="stl_ascii")),
    "gltf": ("a.gltf", embedded_gltf),
    "drc": ("a.drc", draco),
    **{kind: (f"a.{kind}", partial(exported, file_type=kind)) for kind in ("glb", "3mf", "dae")},
}
"""For each format, a file name and a library's writer."""
FILES = {
    **{kind: (name, write(WEDGE)) for kind, (name, write) in WRITERS.items()},
    **{kind: polygon_file(kind, WEDGE.vertices, WEDGE.faces) for kind in ["off", "obj", "ply", "<", ">"]},
}
"""The wedge in every format."""
