"""Exact integrals over a mesh's area. Neither re-triangulation nor winding changes them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from truemap.contract.arrays import Floats
from truemap.meshes.mesh import Mesh, area_vectors, lengths

# Weights, and barycentric points, that integrate any cubic over a triangle exactly.
CUBATURE_WEIGHTS = np.array([-27, 25, 25, 25]) / 48
CUBATURE_POINTS = np.vstack([np.full(3, 1 / 3), 0.2 + 0.4 * np.eye(3)])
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
    area: float
    centroid: Floats
    """(3,)"""
    covariance: Floats
    """(3, 3) second moments about the centroid."""
    third_moments: Floats
    """(3, 3, 3) about the centroid."""

    @classmethod
    def of(cls, mesh: Mesh) -> "Surface":
        normals = np.empty(mesh.faces.shape)
        areas = np.empty(len(mesh.faces))
        moment = np.zeros(3)
        for rows, corners in mesh.blocks():
            vectors = area_vectors(corners)
            areas[rows] = lengths(vectors)
            normals[rows] = vectors / np.where(areas[rows] > 0, areas[rows], 1)[:, None]
            moment += (corners @ areas[rows]).mean(axis=1)
        shares = areas / (areas.sum() or 1.0)
        centroid = moment / (areas.sum() or 1.0)
        second = np.zeros((3, 3))
        third = np.zeros((3, 3, 3))
        for rows, corners in mesh.blocks():
            points = (CUBATURE_POINTS @ corners).reshape(3, -1) - centroid[:, None]
            weighted = points * np.outer(CUBATURE_WEIGHTS, shares[rows]).ravel()
            second += weighted @ points.T
            third += (weighted[:, None] * points) @ points.T
        return cls(mesh, normals, shares, float(areas.sum()), centroid, second, third)

    def shares_below(self, direction: Floats, levels: Floats) -> Floats:
        """(levels, f) the share of the whole area that each face has below each level along `direction`."""
        a, b, c = heights = (self.mesh.vertices @ direction).take(self.mesh.faces.T)
        reached = np.minimum(np.minimum(a, b), c) < levels[:, None]
        covered = np.maximum(np.maximum(a, b), c) <= levels[:, None]
        below = self.shares * reached
        which, cut = np.divmod(np.flatnonzero(reached & ~covered), len(a))
        (low, middle, high) = np.sort(heights[:, cut], axis=0)
        level = levels[which]
        with np.errstate(divide="ignore", invalid="ignore"):
            lower_tip = (level - low) ** 2 / ((middle - low) * (high - low))
            upper_tip = (high - level) ** 2 / ((high - middle) * (high - low))
        below[which, cut] *= np.where(level <= middle, lower_tip, 1 - upper_tip)
        return below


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
