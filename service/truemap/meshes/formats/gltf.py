"""glTF 2.0. trimesh leaves out fans and GPU instances, and loads sparse or compressed positions as zeros."""

from dataclasses import replace
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray
from trimesh.transformations import quaternion_matrix

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput
from truemap.meshes.formats import draco
from truemap.meshes.formats.gltf_file import GltfFile, base_texture, missing_buffer, viewed
from truemap.meshes.formats.gltf_materials import Json, material_of, transformed
from truemap.meshes.formats.polygons import strip
from truemap.meshes.formats.scene import Node, Part, flattened, parents_first
from truemap.meshes.limits import check_item_count, check_vertex_count, checked_corners
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Paint

TRIANGLES = 4
STRIP = 5
FAN = 6
TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
MESHOPT = {"EXT_meshopt_compression", "KHR_meshopt_compression"}


def read_gltf(data: bytes) -> Mesh:
    file = GltfFile.of(data)
    if MESHOPT.intersection(file.description.get("extensionsRequired", [])):
        raise InvalidInput("The file is meshopt-compressed. Export it with Draco, or without compression.")
    return flattened(_Document(file).scene())


class _Document:
    def __init__(self, file: GltfFile) -> None:
        self._json = file.description
        self._buffers = file.buffers(fetch=_never_fetch)
        self._parts = cache(self._mesh_parts)
        self._material = cache(lambda at: material_of(self._json["materials"][at], self._json, self._buffers))
        self._instances = 0

    def scene(self) -> Node:
        described = self._json.get("nodes", [])
        # A skinned mesh ignores the transforms of its node and of that node's parents, so it joins the root.
        skinned = {at: each for at, each in enumerate(described) if "skin" in each and "mesh" in each}
        nodes = [Node() if at in skinned else self._node(each) for at, each in enumerate(described)]
        placed = [(_matrix(each), node) for each, node in zip(described, nodes, strict=True)]
        for each, node in zip(described, nodes, strict=True):
            node.children += [placed[child] for child in dict.fromkeys(each.get("children", []))]
        scene = self._json.get("scenes", [{}])[self._json.get("scene", 0)]
        root = Node(children=[placed[at] for at in dict.fromkeys(scene.get("nodes", []))])
        shown = set(parents_first(root)) if skinned else set()
        root.children += [
            (np.eye(4)[None], self._node(each)) for at, each in skinned.items() if nodes[at] in shown
        ]
        return root

    def _node(self, described: Json) -> Node:
        node = Node(self._parts(described["mesh"]) if "mesh" in described else [])
        instancing = described.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        accessors = {name.lower(): self._accessor(at) for name, at in instancing.items() if name[0] != "_"}
        if not accessors:
            return node
        self._instances += max(accessor["count"] for accessor in accessors.values())
        check_item_count(self._instances, "nodes after instancing")
        moves = {name: _real(self._values(accessor), accessor) for name, accessor in accessors.items()}
        return Node(children=[(_matrix(moves), node)])

    def _mesh_parts(self, index: int) -> list[Part]:
        primitives = self._json["meshes"][index]["primitives"]
        surfaces = (each for each in primitives if each.get("mode", TRIANGLES) in (TRIANGLES, STRIP, FAN))
        return [self._part(each) for each in surfaces if "POSITION" in each["attributes"]]

    def _part(self, primitive: Json) -> Part:
        positions = self._accessor(primitive["attributes"]["POSITION"])
        compressed = primitive.get("extensions", {}).get("KHR_draco_mesh_compression")
        if compressed and "bufferView" not in positions:
            data = viewed(self._buffers, self._json["bufferViews"][compressed["bufferView"]])
            return Part(draco.face_count(data), partial(self._decompressed, primitive, data, positions))
        indices = self._accessor(primitive["indices"]) if "indices" in primitive else None
        mode = primitive.get("mode", TRIANGLES)
        corners = (indices or positions)["count"]
        triangles = corners // 3 if mode == TRIANGLES else corners - 2
        return Part(max(0, triangles), partial(self._mesh, primitive, positions, indices, mode))

    def _mesh(self, primitive: Json, positions: Json, indices: Json | None, mode: int) -> Mesh:
        vertices = _real(self._values(positions), positions)
        corners = self._values(indices).ravel() if indices else np.arange(len(vertices))
        corners = checked_corners(vertices, corners)
        faces = corners.reshape(-1, 3) if mode == TRIANGLES else strip(corners)
        if mode == FAN:
            faces[:, 0] = corners[0]
        return Mesh(vertices, faces, partial(self._paint, primitive, faces))

    def _decompressed(self, primitive: Json, data: memoryview, positions: Json) -> Mesh:
        mesh = draco.read_draco(bytes(data))
        return Mesh(
            _real(mesh.vertices, positions), mesh.faces, lambda: self._with_material(primitive, mesh.paint())
        )

    def _paint(self, primitive: Json, faces: Indices) -> Paint:
        def attribute(name: str) -> Floats | None:
            if name not in primitive["attributes"]:
                return None
            accessor = self._accessor(primitive["attributes"][name])
            return _real(self._values(accessor), accessor)[faces.ravel()]

        texture = (
            base_texture(self._json["materials"][primitive["material"]]) if "material" in primitive else None
        )
        uvs = attribute(f"TEXCOORD_{(texture or {}).get('texCoord', 0)}")
        return self._with_material(primitive, Paint.of(faces.size, colours=attribute("COLOR_0"), uvs=uvs))

    def _with_material(self, primitive: Json, paint: Paint) -> Paint:
        if "material" not in primitive:
            return paint
        texture = base_texture(self._json["materials"][primitive["material"]]) or {}
        return replace(
            paint, materials=[self._material(primitive["material"])], uvs=transformed(paint.uvs, texture)
        )

    def _accessor(self, index: int) -> Json:
        return self._json["accessors"][index]

    def _values(self, accessor: Json) -> NDArray[Any]:
        """(count, width) as stored."""
        kind = accessor["componentType"]
        width = WIDTHS[accessor["type"]]
        check_vertex_count(accessor["count"])
        if "bufferView" in accessor:
            values = self._stored(accessor, kind, (accessor["count"], width))
        elif "sparse" in accessor:
            values = np.zeros((accessor["count"], width), TYPES[kind])
        else:
            raise InvalidInput("The file's positions or indices have no data. Export plain triangles.")
        if sparse := accessor.get("sparse"):
            rows = self._stored(sparse["indices"], sparse["indices"]["componentType"], (sparse["count"], 1))
            values = values.copy()
            values[rows[:, 0]] = self._stored(sparse["values"], kind, (sparse["count"], width))
        return values

    def _stored(self, place: Json, kind: int, shape: tuple[int, int]) -> NDArray[Any]:
        view = self._json["bufferViews"][place["bufferView"]]
        dtype = np.dtype(TYPES[kind])
        stride = view.get("byteStride") or shape[1] * dtype.itemsize
        data = viewed(self._buffers, view)
        start = place.get("byteOffset", 0)
        # NumPy checks these bounds too, but not for an empty buffer.
        if min(start, stride) < 0 or start + (shape[0] - 1) * stride + shape[1] * dtype.itemsize > len(data):
            raise InvalidInput(
                f"The file declares {shape[0]:,} values where it has only {len(data):,} bytes. "
                "It is damaged or truncated: export or send it again."
            )
        return np.ndarray(shape, dtype, data, start, (stride, dtype.itemsize))


def _never_fetch(uri: str) -> NoReturn:
    raise missing_buffer(uri)


def _real(values: NDArray[Any], accessor: Json) -> Floats:
    """In float64, with normalised integers brought between -1 and 1."""
    dtype = np.dtype(TYPES[accessor["componentType"]])
    if accessor.get("normalized") and dtype.kind != "f":
        return np.maximum(values / np.iinfo(dtype).max, -1.0)
    return values.astype(np.float64)


def _matrix(moves: Json) -> Floats:
    """(k, 4, 4) for one node, or for k instances."""
    scale = np.reshape(moves.get("scale", [1, 1, 1]), (-1, 1, 3))
    shift = np.reshape(moves.get("translation", [0, 0, 0]), (-1, 3))
    turn = np.eye(3)
    if "rotation" in moves:
        turn = quaternion_matrix(np.reshape(moves["rotation"], (-1, 4))[:, [3, 0, 1, 2]])[..., :3, :3]
    linear = turn * scale
    matrices = np.zeros((max(len(linear), len(shift)), 4, 4))
    matrices[:, :3, :3] = linear
    matrices[:, :3, 3] = shift
    matrices[:, 3, 3] = 1
    return np.reshape(moves["matrix"], (4, 4)).T @ matrices if "matrix" in moves else matrices
