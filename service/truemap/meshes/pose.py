"""Turning a mesh to stand on +Z, inside the unit sphere."""

import numpy as np

from truemap.contract.meshes import Recipe, UpAxis
from truemap.meshes.canonical import canonical_rotation
from truemap.meshes.mesh import Mesh

# Rotations, not swaps of axes, which would mirror the mesh.
TO_Z_UP: dict[UpAxis, list[list[int]]] = {
    "x": [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
    "y": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "z": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
}


def posed(mesh: Mesh, recipe: Recipe) -> Mesh:
    """The mesh with +Z up, the centre of its box at the origin and its farthest vertex at distance 1."""
    mesh = mesh.fitted()
    rotation = (
        canonical_rotation(mesh) if recipe.pose == "canonical" else np.array(TO_Z_UP[recipe.up_axis or "z"])
    )
    return Mesh(mesh.vertices @ rotation.T, mesh.faces).fitted()
