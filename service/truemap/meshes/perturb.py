"""Copies of a mesh with the changes that a duplicate picks up on its way between tools."""

from collections.abc import Callable

import numpy as np
from fast_simplification import simplify
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from truemap.contract.meshes import Change
from truemap.meshes.mesh import Mesh

# Lengths are shares of the mesh's radius.
MAX_RESCALING = 100.0
ROUNDING_STEP = 0.001
"""The coarsest that four significant digits can be."""
NOISE_DEVIATION = 0.002
KEPT_FACES = 0.5
AGGRESSIVENESS = 2.5
"""It bounds the error of one collapse at 0.0001, which keeps a mesh with no faces to spare from caving in."""


def perturbed(mesh: Mesh, change: Change, seed: int) -> Mesh:
    """The mesh, fitted in the unit sphere and then changed. The same seed gives the same copy."""
    return CHANGES[change](mesh.fitted(), np.random.default_rng(seed))


def _rotated(mesh: Mesh, random: Generator) -> Mesh:
    return Mesh(Rotation.from_quat(random.normal(size=4)).apply(mesh.vertices), mesh.faces)


def _rescaled(mesh: Mesh, random: Generator) -> Mesh:
    return Mesh(mesh.vertices * MAX_RESCALING ** random.uniform(-1, 1), mesh.faces)


def _rounded(mesh: Mesh, random: Generator) -> Mesh:
    shift = random.uniform(size=3)
    return Mesh((np.round(mesh.vertices / ROUNDING_STEP + shift) - shift) * ROUNDING_STEP, mesh.faces)


def _decimated(mesh: Mesh, _: Generator) -> Mesh:
    mesh = _welded(mesh)
    # Many files hold each face twice, once for each side.
    faces = mesh.faces[np.unique(np.sort(mesh.faces), axis=0, return_index=True)[1]]
    n_kept = min(len(faces), max(4, int(KEPT_FACES * len(faces))))
    vertices, faces = simplify(mesh.vertices, faces, target_count=n_kept, agg=AGGRESSIVENESS)
    return Mesh(vertices, faces.astype(np.int64)).compacted()


def _noised(mesh: Mesh, random: Generator) -> Mesh:
    mesh = _welded(mesh)
    return Mesh(random.normal(mesh.vertices, NOISE_DEVIATION), mesh.faces)


def _welded(mesh: Mesh) -> Mesh:
    """One vertex for each position, so that a change does not tear the surface apart."""
    vertices, renumbered = np.unique(mesh.vertices, axis=0, return_inverse=True)
    return Mesh(vertices, renumbered.ravel()[mesh.faces])


CHANGES: dict[Change, Callable[[Mesh, Generator], Mesh]] = {
    "rotated": _rotated,
    "rescaled": _rescaled,
    "rounded": _rounded,
    "decimated": _decimated,
    "noised": _noised,
}
