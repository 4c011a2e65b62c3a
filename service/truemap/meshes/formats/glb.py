"""Binary glTF through trimesh, refusing what it would silently load as zeros or leave out."""

import json
import struct
from io import BytesIO
from typing import Any

import numpy as np
from trimesh.exchange.gltf import load_glb

from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.mesh import Mesh, check_face_count, checked_corners, truncated

HEADER = struct.Struct("<4sIII4s")
TRIANGLE_FAN = 6
COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}


def read_glb(data: bytes) -> Mesh:
    _check_features(_description(data))
    # With no resolver, trimesh cannot open any other file or URL.
    scene = load_glb(BytesIO(data), resolver=None, skip_materials=True)
    parts = {}
    for name, part in scene["geometry"].items():
        if "faces" in part:
            vertices = np.asarray(part["vertices"], np.float64)
            parts[name] = Mesh(vertices, checked_corners(vertices, part["faces"])).compacted()

    to_world = {scene["base_frame"]: np.eye(4)}
    instances = []
    for edge in scene["graph"]:  # Parents come before their children.
        matrix = to_world[edge["frame_to"]] = to_world[edge["frame_from"]] @ edge["matrix"]
        if edge.get("geometry") in parts:
            instances.append((parts[edge["geometry"]], matrix))
    if not instances:
        raise InvalidInput(
            "The file's scene has no faces: it is empty, a point cloud or lines. Send a surface."
        )
    check_face_count(sum(len(part.faces) for part, _ in instances))

    firsts = np.cumsum([0, *(len(part.vertices) for part, _ in instances)])
    vertices = np.concatenate(
        [part.vertices @ matrix[:3, :3].T + matrix[:3, 3] for part, matrix in instances]
    )
    faces = np.concatenate([part.faces + first for (part, _), first in zip(instances, firsts, strict=False)])
    return Mesh(vertices, checked_corners(vertices, faces))


def _description(data: bytes) -> dict[str, Any]:
    if not data.startswith(b"glTF"):
        raise InvalidInput("The file does not start with 'glTF', so it is not a GLB file. Check its format.")
    if len(data) < HEADER.size:
        raise truncated("it ends within its header")
    _, version, length, json_length, _ = HEADER.unpack_from(data)
    if version != 2:
        raise InvalidInput(f"The file is glTF {version}.0, and only glTF 2.0 is read. Convert it.")
    if len(data) < length:
        raise truncated(f"it declares {length:,} bytes and holds {len(data):,}")
    return json.loads(data[HEADER.size : HEADER.size + json_length])


def _check_features(description: dict[str, Any]) -> None:
    for extension in description.get("extensionsRequired", []):
        if extension in COMPRESSIONS:
            raise InvalidInput(
                f"The file is {COMPRESSIONS[extension]}-compressed. Export it without compression."
            )
    for buffer in description.get("buffers", []):
        if not buffer.get("uri", "data:").startswith("data:"):
            raise InvalidInput(
                f"The geometry is in another file, {quoted(buffer['uri'])}. Export one self-contained GLB."
            )
    primitives = [primitive for mesh in description.get("meshes", []) for primitive in mesh["primitives"]]
    positions = [description["accessors"][primitive["attributes"]["POSITION"]] for primitive in primitives]
    unread = {
        "EXT_mesh_gpu_instancing": "EXT_mesh_gpu_instancing" in description.get("extensionsUsed", []),
        "triangle fans": any(primitive.get("mode") == TRIANGLE_FAN for primitive in primitives),
        "sparse positions": any("sparse" in accessor for accessor in positions),
        "normalised integer positions": any(accessor.get("normalized") for accessor in positions),
        "positions with no plain data": any("bufferView" not in accessor for accessor in positions),
    }
    for feature, used in unread.items():
        if used:
            raise InvalidInput(
                f"The file uses {feature}, which this service does not read. Export plain triangles."
            )
