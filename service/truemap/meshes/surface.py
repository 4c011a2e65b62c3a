"""Exact integrals over a mesh's area. Neither re-triangulation nor winding changes them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from truemap.contract.arrays import Floats
from truemap.meshes.mesh import Mesh

# Weights, and barycentric points, that integrate any cubic over a triangle exactly.
CUBATURE = [(-27 / 48, np.full(3, 1 / 3)), *((25 / 48, point) for point in 0.2 + 0.4 * np.eye(3))]
HULL_POINTS = 50_000
HULL_CELLS = 64
HULL_THICKNESS = 0.02


@dataclass(frozen=True, eq=False)
class Surface:
    mesh: Mesh
    normals: Floats
    """(f, 3) of unit length and either sign. Zero for a face with no area."""
    shares: Floats
    """(f,) each face's share of the area."""
    centroid: Floats
    """(3,)"""
    covariance: Floats
    """(3, 3) second moments about the centroid."""
    third_moments: Floats
    """(3, 3, 3) about the centroid."""

    @classmethod
    def of(cls, mesh: Mesh) -> "Surface":
        vectors = mesh.area_vectors()
        areas = np.linalg.norm(vectors, axis=1)
        shares = areas / (areas.sum() or 1.0)
        corners = mesh.vertices[mesh.faces.T]
        centroid = shares @ corners.mean(axis=0)
        second, third = np.zeros((3, 3)), np.zeros((3, 3, 3))
        for weight, barycentric in CUBATURE:
            points = np.tensordot(barycentric, corners, axes=1) - centroid
            weighted = weight * shares * points.T
            second += weighted @ points
            third += [weighted * coordinate @ points for coordinate in points.T]
        normals = vectors / np.where(areas > 0, areas, 1)[:, None]
        return cls(mesh, normals, shares, centroid, second, third)

    def shares_below(self, direction: Floats, levels: Floats) -> Floats:
        """(levels, f) the share of the whole area that each face has below each level along `direction`."""
        low, middle, high = np.sort((self.mesh.vertices @ direction)[self.mesh.faces.T], axis=0)
        levels = levels[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            lower_tip = (levels - low) ** 2 / ((middle - low) * (high - low))
            upper_tip = (high - levels) ** 2 / ((high - middle) * (high - low))
        cases = [levels <= low, levels >= high, levels <= middle]
        return self.shares * np.select(cases, [0, 1, lower_tip], 1 - upper_tip)


def convex_hull(mesh: Mesh) -> Mesh:
    """The hull of a mesh within the unit sphere. For a dense mesh, that of one vertex in each small cell."""
    points = mesh.vertices
    if len(points) > HULL_POINTS:
        cells = np.floor(HULL_CELLS * points) @ (4.0 * HULL_CELLS) ** np.arange(3)
        points = points[np.unique(cells, return_index=True)[1]]
    # A flat sheet is given a rim, whose faces tell which way its edges run.
    thinnest = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    if (lacking := HULL_THICKNESS - np.ptp(points @ thinnest)) > 0:
        points = np.vstack([points - thinnest * lacking / 2, points + thinnest * lacking / 2])
    # QJ joggles the points, since Qhull can otherwise give up on many that are nearly coplanar.
    return Mesh(points, ConvexHull(points, qhull_options="QJ").simplices).compacted()
