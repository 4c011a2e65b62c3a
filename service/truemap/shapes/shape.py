"""A mesh in its own frame, where neither its place nor its size shows."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices
from truemap.meshes.mesh import Mesh, lengths
from truemap.meshes.surface import Surface
from truemap.shapes.tree import Tree

N_SAMPLES = 8192
PLASTIC_STEPS = np.array([0.7548776662466927, 0.5698402909980532])
"""Multiples of these, modulo 1, fill a square evenly (Roberts' R2 sequence)."""
DIAMETER_STARTS = 16


class Shape:
    """Its centroid is at the origin, its RMS radius is 1, and its principal axes are x, y and z."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        fitted = mesh.fitted()
        surface = Surface.of(fitted)
        variances, axes = np.linalg.eigh(surface.covariance)
        axes[:, 0] *= np.sign(np.linalg.det(axes))  # a mirror would change the shape's handedness
        radius = np.sqrt(variances.sum())
        self.axes = axes
        """(3, 3) with a column for each principal axis, in the file's coordinates."""
        self.vertices = (fitted.vertices - surface.centroid) @ axes / radius
        self.variances = variances.clip(0) / radius**2
        """Along x, y and z, in rising order. They sum to 1."""
        self.skew = np.trace(surface.third_moments) @ axes / radius**3
        """(3,) the mean of r^2 times the position, which points to the shape's far end."""
        self.unit = float(
            radius * np.ptp(mesh.vertices, axis=0).max() / np.ptp(fitted.vertices, axis=0).max()
        )
        """The length in the file that is 1 here."""
        self.tree = Tree.of(self.vertices[fitted.faces])
        self.normals = surface.normals[self.tree.faces] @ axes
        """In the order of the tree's triangles, as `shares` is."""
        self.shares = surface.shares[self.tree.faces]
        self.area = surface.area / radius**2

    @cached_property
    def diameter(self) -> float:
        """The longest distance from one of the vertices farthest out to any other, and back from there."""
        outermost = np.argsort(-lengths(self.vertices))[:DIAMETER_STARTS]
        squares = np.square(self.vertices).sum(axis=1)
        for _ in range(2):
            squared = squares + squares[outermost, None] - 2 * self.vertices[outermost] @ self.vertices.T
            outermost = squared.argmax(axis=1)
        return float(np.sqrt(squared.max()))

    @cached_property
    def sample_triangles(self) -> Indices:
        """By area. The tree's order is spatial, so every part of the surface gets its share."""
        steps = (np.arange(N_SAMPLES) + 0.5) / N_SAMPLES
        return np.searchsorted(np.cumsum(self.shares), steps).clip(max=len(self.shares) - 1)

    @cached_property
    def samples(self) -> Floats:
        """(N_SAMPLES, 3) points spread evenly over the surface. Every kth of them is spread evenly too."""
        square = (np.arange(N_SAMPLES)[:, None] + 0.5) * PLASTIC_STEPS % 1
        reach = np.sqrt(square[:, 0])
        weights = np.column_stack([1 - reach, reach * (1 - square[:, 1]), reach * square[:, 1]])
        return np.einsum("nc,nci->ni", weights, self.tree.triangles[self.sample_triangles])

    @cached_property
    def corners(self) -> Floats:
        """The distinct vertices of the faces that have an area."""
        points = self.vertices[np.unique(self.mesh.faces[self.tree.faces[self.shares > 0]])]
        return points[np.unique(points @ [1, np.pi, np.e], return_index=True)[1]]


def spread(rows: NDArray[Any], count: int) -> NDArray[Any]:
    """About `count` of the rows, at even steps."""
    return rows[:: max(1, len(rows) // count) | 1]  # odd, since an even step can fall in with a grid
