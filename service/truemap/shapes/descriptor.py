"""A vector that no rotation, mirror or scale changes, to shortlist the meshes that may have one shape.

It has the energy of each degree of spherical harmonics on concentric shells (Kazhdan et al. 2003).
"""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.meshes.mesh import lengths
from truemap.shapes.shape import Shape

SHELL_RADII = np.linspace(0.2, 2, 8)
SHELL_WIDTH = 0.2
DEGREES = 7
COINCIDENT = 5e-4
"""Faces that are this close together, in RMS radii, are one layer."""


def descriptors(shape: Shape) -> Floats:
    """(2, 56) one by the faces' area, and one in which coincident faces count once.

    The first changes when a copy loses its doubled faces, and the second when parts that touched move apart.
    """
    normals = shape.normals[shape.sample_triangles]
    layers = shape.tree.cast(shape.samples - COINCIDENT * normals, normals, end=2 * COINCIDENT).counts
    weights = np.ones(len(layers)), 1 / layers.clip(1)
    return np.array([_descriptor(shape.samples, each / each.sum()) for each in weights])


def _descriptor(samples: Floats, shares: Floats) -> Floats:
    points = samples - shares @ samples
    points /= np.sqrt(shares @ np.square(points).sum(axis=1))
    radii = lengths(points)
    weights = shares * np.exp(-0.5 * np.square((radii - SHELL_RADII[:, None]) / SHELL_WIDTH))
    x, y, z = points.T / radii.clip(1e-12)
    energies = np.zeros((DEGREES, len(SHELL_RADII)))
    # Schmidt's semi-normalised harmonics, by their recurrences: first along the diagonal, then in degree.
    sectoral = np.ones(len(radii), complex)
    for order in range(DEGREES):
        if order:
            sectoral = sectoral * (x + 1j * y) * (1 if order == 1 else np.sqrt(1 - 1 / (2 * order)))
        previous = np.zeros_like(sectoral)
        harmonic = sectoral
        for degree in range(order, DEGREES):
            energies[degree] += np.square(weights @ harmonic.view(float).reshape(-1, 2)).sum(axis=1)
            following = (2 * degree + 1) * z * harmonic - np.sqrt(degree**2 - order**2) * previous
            previous = harmonic
            harmonic = following / np.sqrt((degree + 1) ** 2 - order**2)
    return np.sqrt(energies).ravel()
