"""A triangle mesh, and the measures of it that several stages need."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.meshes.paint import Paint, PaintReader

BLOCK_FACES = 4096


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    """(v, 3) float64."""
    faces: Indices
    """(f, 3) rows of `vertices`. Their winding means nothing."""
    read_paint: PaintReader | None = None

    def paint(self) -> Paint:
        return self.read_paint() if self.read_paint else Paint.of(self.faces.size)

    def compacted(self) -> "Mesh":
        """Without the vertices that no face uses."""
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        if used.all():
            return self
        return replace(self, vertices=self.vertices[used], faces=(np.cumsum(used) - 1)[self.faces])

    def fitted(self) -> "Mesh":
        """The used vertices, with the centre of their box at the origin and the farthest at distance 1."""
        mesh = self.compacted()
        low, high = np.array([(axis.min(), axis.max()) for axis in mesh.vertices.T]).T
        offsets = mesh.vertices - (low / 2 + high / 2)
        # Two steps, because the squares of very large or very small coordinates leave float64's range.
        offsets /= max(offsets.max(), -offsets.min()) or 1.0
        offsets /= lengths(offsets).max() or 1.0
        return Mesh(offsets, mesh.faces)

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Runs of faces that fit in the CPU's cache, each with its (axis, corner, face) coordinates."""
        axes = np.ascontiguousarray(self.vertices.T)
        for start in range(0, len(self.faces), BLOCK_FACES):
            rows = slice(start, start + BLOCK_FACES)
            yield rows, axes.take(self.faces[rows].T, axis=1)


def area_vectors(corners: Floats) -> Floats:
    """(f, 3) each face's normal times its area, for a block."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], axisa=0, axisb=0) / 2


def lengths(vectors: Floats) -> Floats:
    """`np.linalg.norm` is several times slower for rows this short."""
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
