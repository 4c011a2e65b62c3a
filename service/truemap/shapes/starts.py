"""Guesses at the turn that brings one shape onto another, as (n, 3, 3) rotations and mirrors."""

from itertools import permutations, product

import numpy as np
from scipy.spatial.transform import Rotation

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.meshes.mesh import lengths
from truemap.shapes.shape import Shape, spread

FLIPS = np.array([np.diag(signs) for signs in product((1.0, -1.0), repeat=3)])
CUBE_SYMMETRIES = np.array([flip[list(order)] for order in permutations(range(3)) for flip in FLIPS])
NEARLY_EQUAL = 0.15
"""Two variances that differ by less than this share do not settle their axes."""
SWEEP_DEGREES = 15
RANDOM_TURNS = 8
VERTEX_ERROR = 5e-4
"""How far rounding may have moved a vertex, in RMS radii."""
MAX_ANCHOR_MATCHES = 1000
MAX_VERTEX_STARTS = 8000


def principal_starts(a: Shape, b: Shape) -> Floats:
    """Those that line up the principal axes, after the one that leaves both as their files have them."""
    unsettled = _unsettled_planes(a) | _unsettled_planes(b)
    if unsettled.all():
        turns = np.concatenate([[np.eye(3)], Rotation.random(RANDOM_TURNS, rng=0).as_matrix()])
        starts = CUBE_SYMMETRIES[None] @ turns[:, None]
    elif unsettled.any():
        axis = np.eye(3)[2 if unsettled[0] else 0]
        angles = np.radians(np.arange(0, 180, SWEEP_DEGREES))
        starts = FLIPS[None] @ Rotation.from_rotvec(angles[:, None] * axis).as_matrix()[:, None]
    else:
        starts = FLIPS
    return np.concatenate([[b.axes.T @ a.axes], starts.reshape(-1, 3, 3)])


def vertex_starts(a: Shape, b: Shape) -> Floats:
    """Those that bring two vertices of one shape onto two of the other.

    A gear's teeth or a ball's facets can hide the true turn from the principal axes. A copy keeps its
    vertices, although it may gain some.
    """
    if not (_unsettled_planes(a) | _unsettled_planes(b)).any():
        return np.empty((0, 3, 3))
    if len(a.corners) > len(b.corners):
        return vertex_starts(b, a).mT
    radii = lengths(b.corners)
    first, second = _anchors(a.corners, np.sort(radii))
    firsts = spread(b.corners[_near(radii, first)], MAX_ANCHOR_MATCHES)
    seconds = spread(b.corners[_near(radii, second)], 4 * MAX_ANCHOR_MATCHES)
    errors = np.abs(firsts @ seconds.T - first @ second)
    rows, columns = np.nonzero(errors < 2 * VERTEX_ERROR)
    closest = np.argsort(errors[rows, columns])[: MAX_VERTEX_STARTS // 2]
    theirs = _frames(firsts[rows[closest]], seconds[columns[closest]])
    [ours] = _frames(first[None], second[None])
    starts = np.concatenate([theirs @ ours.T, (theirs * [1, 1, -1]) @ ours.T])
    return starts[np.isfinite(starts).all(axis=(1, 2))]


def _unsettled_planes(shape: Shape) -> Mask:
    """(2,) whether the variances leave the axes open within the xy plane, and within the yz plane."""
    return np.diff(shape.variances) < NEARLY_EQUAL * shape.variances[1:] + 1e-9


def _anchors(corners: Floats, other_radii: Floats) -> tuple[Floats, Floats]:
    """Two vertices that span a wide triangle with the centre, at radii that are rare in the other shape."""
    radii = lengths(corners)
    n_alike = np.searchsorted(other_radii, radii + VERTEX_ERROR) - np.searchsorted(
        other_radii, radii - VERTEX_ERROR
    )
    rarity = np.where(n_alike > 0, n_alike, np.inf)
    first = corners[np.argmin(np.where(radii > radii.max() / 4, rarity, np.inf))]
    heights = lengths(np.cross(corners, first))
    return first, corners[np.argmin(np.where(heights > heights.max() / 2, rarity, np.inf))]


def _near(radii: Floats, anchor: Floats) -> Indices:
    return np.flatnonzero(np.abs(radii - np.linalg.norm(anchor)) < VERTEX_ERROR)


def _frames(firsts: Floats, seconds: Floats) -> Floats:
    """(n, 3, 3) rotations whose first column points at the first vertex. The third is normal to both."""
    normals = np.cross(firsts, seconds)
    frames = np.stack([firsts, np.cross(normals, firsts), normals], axis=-1)
    with np.errstate(invalid="ignore"):
        return frames / np.linalg.norm(frames, axis=1, keepdims=True)
