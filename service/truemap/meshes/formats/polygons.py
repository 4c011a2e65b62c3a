"""Polygons into triangles, concave ones included."""

from typing import Any

import numpy as np
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices
from truemap.meshes.limits import check_face_count, checked_corners
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import PaintReader


def runs(starts: Indices, lengths: Indices, step: int = 1) -> Indices:
    """The ranges that begin at `starts` and have `lengths` items, end to end."""
    before = np.cumsum(lengths) - lengths
    return np.repeat(starts - step * before, lengths) + step * np.arange(lengths.sum())


def strip(corners: NDArray[Any]) -> NDArray[Any]:
    """(n - 2, 3) the triangles of a strip."""
    return np.column_stack([corners[:-2], corners[1:-1], corners[2:]])


def triangulated(
    vertices: Floats, corners: Floats | Indices, sizes: Indices, read_paint: PaintReader | None = None
) -> Mesh:
    """The mesh of polygons with `sizes` (p,) corners each, listed end to end in `corners`, as their paint is.

    Points and edges, which some formats list as faces, are passed over.
    """
    check_face_count(int(np.maximum(sizes - 2, 0).sum()))
    indices = checked_corners(vertices, corners)
    if (sizes == 3).all():
        return Mesh(vertices, indices.reshape(-1, 3), read_paint)
    starts = np.cumsum(sizes) - sizes
    blocks: list[Indices] = [np.empty((0, 3), np.int64)]
    for size in np.unique(sizes[sizes >= 3]):
        polygons = starts[sizes == size, None] + np.arange(size)
        blocks += [polygons] if size == 3 else _triangles(vertices[indices[polygons]], polygons)
    triangles = np.concatenate(blocks)
    return Mesh(vertices, indices[triangles], read_paint and (lambda: read_paint().take(triangles.ravel())))


def _triangles(positions: Floats, polygons: Indices) -> list[Indices]:
    """Blocks of triangles for (p, size) polygons: a fan where that does not fold over, else ear clipping."""
    size = polygons.shape[1]
    spokes = positions - positions[:, :1]
    spokes /= np.abs(spokes).max(axis=(1, 2), keepdims=True).clip(np.finfo(float).tiny)
    blades = np.cross(spokes[:, 1:-1], spokes[:, 2:])
    normals = blades.sum(axis=1)
    folded = (np.einsum("pbi,pi->pb", blades, normals) < 0).any(axis=1)

    fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
    blocks = [polygons[~folded][:, fan].reshape(-1, 3)]
    plane_axes = np.argsort(np.abs(normals[folded]), axis=1)[:, None, :2]
    outlines = np.ascontiguousarray(np.take_along_axis(spokes[folded], plane_axes, axis=2))
    one_ring = np.array([size], np.uint32)
    for polygon, outline in zip(polygons[folded], outlines, strict=True):
        blocks.append(polygon[triangulate_float64(outline, one_ring)].reshape(-1, 3))
    return blocks
