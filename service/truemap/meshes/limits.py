"""The refusals that several formats share."""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import LIMITS


def check_byte_count(count: int, what: str = "The file has") -> None:
    if count > LIMITS.mesh_bytes:
        raise InvalidInput(
            f"{what} {count:,} bytes, and the limit is {LIMITS.mesh_bytes:,}. Simplify the mesh."
        )


def check_face_count(count: int) -> None:
    if count > LIMITS.faces:
        raise InvalidInput(
            f"The mesh has at least {count:,} triangles, and the limit is {LIMITS.faces:,}. Simplify it."
        )


def check_vertex_count(count: int) -> None:
    """For formats in which a few bytes can stand for any number of vertices."""
    if count > 3 * LIMITS.faces:
        raise InvalidInput(
            f"The mesh has {count:,} vertices, and the limit is three for each of {LIMITS.faces:,} "
            "triangles. Simplify it."
        )


def check_item_count(count: int, items: str) -> None:
    if count > LIMITS.scene_items:
        raise InvalidInput(
            f"The file has more than {LIMITS.scene_items:,} {items}, which is the limit. Simplify the scene."
        )


def checked_corners(vertices: Floats, corners: Floats | Indices) -> Indices:
    """`corners` as integers, once each is known to name a finite vertex."""
    indices = corners.astype(np.int64, copy=False)
    known = (indices >= 0) & (indices < len(vertices)) & (indices == corners)
    if not known.all():
        raise InvalidInput(
            f"A face's vertex index is out of range: it names vertex {corners[~known][0]:.12g}, counting "
            f"from 0, and the file has {len(vertices):,} vertices. Export the mesh again."
        )
    if not np.isfinite(vertices).all():  # A vertex that no face uses may be anything.
        unsound = indices[np.isin(indices, np.nonzero(~np.isfinite(vertices))[0])]
        if len(unsound):
            raise InvalidInput(
                f"Vertex {unsound[0]}, counting from 0, has a NaN or infinite coordinate. Repair it."
            )
    return indices


def truncated(evidence: str) -> InvalidInput:
    return InvalidInput(f"The file is truncated: {evidence}. Export or send it again.")
