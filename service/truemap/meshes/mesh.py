"""A triangle mesh, and the measures of it that several stages need."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import LIMITS


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    """(v, 3) float64."""
    faces: Indices
    """(f, 3) rows of `vertices`. Their winding means nothing."""

    def compacted(self) -> "Mesh":
        """Without the vertices that no face uses."""
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        return self if used.all() else Mesh(self.vertices[used], (np.cumsum(used) - 1)[self.faces])

    def fitted(self) -> "Mesh":
        """The used vertices, with the centre of their box at the origin and the farthest at distance 1."""
        mesh = self.compacted()
        offsets = mesh.vertices - (mesh.vertices.min(axis=0) / 2 + mesh.vertices.max(axis=0) / 2)
        # Two steps, because the squares of very large or very small coordinates leave float64's range.
        offsets /= np.abs(offsets).max() or 1.0
        return Mesh(offsets / (np.linalg.norm(offsets, axis=1).max() or 1.0), mesh.faces)

    def area_vectors(self) -> Floats:
        """(f, 3) each face's normal times its area."""
        a, b, c = (self.vertices[corner] for corner in self.faces.T)
        return np.cross(b - a, c - a) / 2


def check_face_count(count: int) -> None:
    if count > LIMITS.faces:
        raise InvalidInput(
            f"The mesh has {count:,} triangles, and the limit is {LIMITS.faces:,}. Simplify it."
        )


def checked_corners(vertices: Floats, corners: Floats | Indices) -> Indices:
    """`corners` as integers, once each is known to name a finite vertex."""
    known = (corners >= 0) & (corners < len(vertices)) & (corners == np.floor(corners))
    if not known.all():
        raise InvalidInput(
            f"A face's vertex index is out of range: it names vertex {corners[~known][0]:.12g}, counting "
            f"from 0, and the file has {len(vertices):,} vertices. Export the mesh again."
        )
    indices = corners.astype(np.int64)
    finite = np.isfinite(np.abs(vertices).max(axis=1))[indices]
    if not finite.all():
        raise InvalidInput(
            f"Vertex {indices[~finite][0]}, counting from 0, has a NaN or infinite coordinate. Repair it."
        )
    return indices


def truncated(evidence: str) -> InvalidInput:
    return InvalidInput(f"The file is truncated: {evidence}. Export or send it again.")
