"""A pose that depends on the shape alone: its own axes, with the likeliest of their six ends up."""

from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats
from truemap.meshes.axes import natural_axes
from truemap.meshes.mesh import Mesh
from truemap.meshes.surface import Surface, convex_hull


class Cues(NamedTuple):
    """Signs that a direction is up. Each is bounded, and barely moves when the vertices do."""

    asymmetry: float
    """Objects are seldom their own mirror image from top to bottom."""
    support: float
    """How much of the hull's footprint rests on the ground."""
    tallness: float
    """By how much the height exceeds both widths."""
    walls: float
    """The share of the area that is vertical."""
    hull_skew: float
    """The third moment of the hull's height."""
    hull_flare: float
    """How much the hull widens with height."""
    flare: float
    """How much the surface widens with height."""
    ground_area: float
    low_area: float
    middle_area: float
    low_level_area: float
    """The share of the area that is low and horizontal, like a seat or a mattress."""


# A softmax regression, which `tests/benchmarks/canonical_pose.py --fit` repeats.
WEIGHTS = Cues(
    asymmetry=1.3,
    support=3.1,
    tallness=3.3,
    walls=-1.1,
    hull_skew=-6.9,
    hull_flare=-6.1,
    flare=1.6,
    ground_area=-9.1,
    low_area=-9.2,
    middle_area=5.7,
    low_level_area=7.8,
)
BAND_TOPS = np.array([0.06, 0.27, 0.53])
"""Of the ground, low and middle bands, as shares of the height. Round shares would cut through shelves."""
SYMMETRIC = 0.02
"""Standardised moments below this may be rounding error."""
THIN = 0.01
"""Added to lengths, so that a flat sheet has a thickness to divide by."""
# Six rotations that bring each end of each axis to +Z.
TURNS = np.array(
    [np.roll(np.eye(3), k, axis=0) * [[1], [sign], [sign]] for k in range(3) for sign in (1, -1)]
)


def canonical_rotation(mesh: Mesh) -> Floats:
    """(3, 3) the rotation that stands up a mesh within the unit sphere.

    It is fixed up to quarter turns about Z, which only change the order of the views.
    """
    frames, cues, handedness = candidates(mesh)
    return frames[np.argmax(cues @ WEIGHTS + handedness)]


def candidates(mesh: Mesh) -> tuple[Floats, Floats, Floats]:
    """(6, 3, 3) rotations, (6, cues) their cues, and (6,) what settles a tie between mirror images."""
    surface = Surface.of(mesh)
    hull = Surface.of(convex_hull(mesh))
    frames = TURNS @ natural_axes(surface, hull)
    cues = [_cues(surface, hull, frame) for frame in frames]
    return frames, np.array(cues), np.array([_handedness(surface, frame) for frame in frames])


def _cues(surface: Surface, hull: Surface, frame: Floats) -> Cues:
    up = frame[2]
    outline = hull.mesh.vertices @ frame.T
    *widths, height = np.ptp(outline, axis=0) + THIN
    levels = outline[:, 2].min() + height * BAND_TOPS
    cosines = surface.normals @ up
    hull_cosines = hull.normals @ up

    footprint = hull.shares @ np.abs(hull_cosines) / 2
    resting = hull.shares_below(up, levels[:1])[0] @ np.exp(300 * (hull_cosines**2 - 1))
    below = surface.shares_below(up, levels)
    bands = np.diff(below.sum(axis=1), prepend=0)
    low_level = (below[1] - below[0]) @ np.exp(32 * (cosines**2 - 1))
    second, third = _standardised_moments(surface, frame)
    _, hull_third = _standardised_moments(hull, frame)
    return Cues(
        np.log(_asymmetry(second, third)),
        np.log(resting / (footprint + THIN) + 0.05),
        np.log(max(1, height / max(widths))),
        surface.shares @ np.exp(-32 * cosines**2),
        hull_third[2, 2, 2],
        np.trace(hull_third[2, :2, :2]),
        np.trace(third[2, :2, :2]),
        *np.sqrt(np.append(bands, low_level) + 0.003),
    )


def _standardised_moments(surface: Surface, frame: Floats) -> tuple[Floats, Floats]:
    """(3, 3) second and (3, 3, 3) third moments along the frame's axes, in standard deviations."""
    scaled = frame / np.sqrt(np.diag(frame @ surface.covariance @ frame.T) + THIN**2)[:, None]
    third = np.einsum("ia,jb,kc,abc->ijk", scaled, scaled, scaled, surface.third_moments)
    return scaled @ surface.covariance @ scaled.T, third


def _asymmetry(second: Floats, third: Floats) -> float:
    """The size of the moments that vanish when the top mirrors the bottom."""
    odd = [*second[2, :2], third[2, 2, 2], third[2, 0, 0], third[2, 1, 1], third[2, 0, 1]]
    return float(np.linalg.norm(odd)) + SYMMETRIC


def _handedness(surface: Surface, frame: Floats) -> float:
    """If the top mirrors the bottom, the cues cannot tell them apart, but the outline from above can.

    This changes sign when the shape is turned over, and not with a quarter turn about Z.
    """
    second, third = _standardised_moments(surface, frame)
    lean_x, lean_y, _ = np.trace(third)
    var_x, var_y, _ = np.diag(frame @ surface.covariance @ frame.T) + THIN**2
    twist = (lean_x * lean_y + second[0, 1]) * (var_x - var_y) / (var_x + var_y)
    return 0.5 * np.tanh(20 * twist) * SYMMETRIC / _asymmetry(second, third)
