"""STL through trimesh, after the checks that tell a truncated file from a small one."""

import re
from io import BytesIO

import numpy as np
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

from truemap.contract.errors import InvalidInput
from truemap.meshes.limits import check_face_count, checked_corners, truncated
from truemap.meshes.mesh import Mesh

HEADER_BYTES = 84
FACE_BYTES = 50
PADDING = b"\0 \r\n\x1a"
TEXT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*solid", re.I)


def read_stl(data: bytes) -> Mesh:
    # Binary files often start with "solid" too. But text, read as a count, is hundreds of millions.
    declared = int.from_bytes(data[HEADER_BYTES - 4 : HEADER_BYTES], "little")
    held = (len(data) - HEADER_BYTES) // FACE_BYTES
    if declared <= held:
        check_face_count(declared)
        if declared < held and data[HEADER_BYTES + declared * FACE_BYTES :].strip(PADDING):
            raise InvalidInput(
                f"The file declares {declared:,} triangles, but has room for {held:,}. Its count is wrong, "
                "or something follows the mesh. Export it again."
            )
        loaded = load_stl_binary(BytesIO(data[: HEADER_BYTES + declared * FACE_BYTES]))
    elif held >= 0 and declared < 2**27:
        raise truncated(f"it declares {declared:,} triangles and holds {held:,}")
    elif TEXT_START.match(data):
        if b"endsolid" not in data.rstrip().rpartition(b"\n")[2].lower():
            raise truncated("its last line is not 'endsolid'")
        loaded = load_stl_ascii(BytesIO(data))
    else:
        raise InvalidInput(
            "The file starts with neither 'solid' nor a whole binary STL header. Check its format."
        )
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    vertices = np.concatenate([np.empty((0, 3)), *(solid["vertices"] for solid in solids)])
    if any(len(solid["vertices"]) % 3 for solid in solids):
        raise InvalidInput("A facet in the file does not have three vertices. Export the mesh again.")
    check_face_count(len(vertices) // 3)
    return Mesh(vertices, checked_corners(vertices, np.arange(len(vertices))).reshape(-1, 3))
