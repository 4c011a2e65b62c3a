"""A pose that depends on the shape alone."""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.meshes.mesh import Mesh


def canonical_rotation(mesh: Mesh) -> Floats:
    """(3, 3) rows: the surface's principal axes, longest first, with signs from third moments."""
    areas = np.linalg.norm(mesh.area_vectors(), axis=1)
    weights = areas / areas.sum()
    corners = mesh.vertices[mesh.faces]
    corners = corners - weights @ corners.mean(axis=1)
    points = np.concatenate([corners, corners.sum(axis=1, keepdims=True)], axis=1)
    axes = np.linalg.eigh(np.einsum("f,fki,fkj->ij", weights, points, points))[1].T[::-1]
    along = corners @ axes.T
    total = along.sum(axis=1)
    skew = weights @ (total**3 + 3 * total * (along**2).sum(axis=1) + 2 * (along**3).sum(axis=1))
    axes = axes * np.where(skew < 0, -1, 1)[:, None]
    axes[np.abs(skew).argmin()] *= np.sign(np.linalg.det(axes))
    return axes
