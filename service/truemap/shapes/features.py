"""Changes of design that stay within the tolerance: a thin wall's thickness, and a small feature.

Sheets that are 1 and 2 mm thick and a metre long differ by only 0.04% of their diameter.
"""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.meshes.mesh import lengths
from truemap.shapes.alignment import Fit
from truemap.shapes.shape import Shape, spread

N_POINTS = 2000
TOLERANCES_PER_THICKNESS = 40
"""A wall's thickness may change by this many times the tolerance, which by default is by a tenth."""
MAX_AREA = 0.05
"""The share of the surface on which it may change by more. Two exports of one robot foot reach 0.023."""
MAX_SIDEWAYS = 0.5
"""In tolerances. Two exports of one robot foot reach 0.22."""
FIVE_DIGITS = 5e-5
"""The largest error of a coordinate with five significant digits, over that coordinate."""
MAX_ROUNDING = 2e-4
"""Over the diameter. A part that lies far from its file's origin is allowed no more."""


def changes_a_feature(fit: Fit, tolerance: float) -> bool:
    """Whether a face has no counterpart, as when a pin was added in a narrow gap.

    Another triangulation moves a face along its normal. To reach the other surface sideways is a sign of a
    face that only one mesh has.
    """
    return any(_farthest_sideways(side) > MAX_SIDEWAYS * tolerance for side in fit.sides)


def _farthest_sideways(fit: Fit) -> float:
    has_area = fit.a.shares > 0
    centres = fit.forward(fit.a.tree.triangles[has_area].mean(axis=1))
    offsets = fit.b.tree.closest(centres)[0] - centres
    return float(lengths(np.cross(offsets, fit.a.normals[has_area] @ fit.turn.T)).max() / fit.diameter)


def changes_thickness(fit: Fit, tolerance: float) -> bool:
    """Whether the surfaces differ by much of a wall's or a gap's thickness, over a part of their area."""
    rounding = min(MAX_ROUNDING, _rounding(fit.a) + _rounding(fit.b))
    change = TOLERANCES_PER_THICKNESS * tolerance
    return any(_changed_area(side, rounding, change) > MAX_AREA for side in fit.sides)


def _rounding(shape: Shape) -> float:
    return float(FIVE_DIGITS * np.abs(shape.mesh.vertices).max() / (shape.unit * shape.diameter))


def _changed_area(fit: Fit, rounding: float, change: float) -> float:
    points = spread(fit.a.samples, N_POINTS)
    triangles = spread(fit.a.sample_triangles, N_POINTS)
    distances = fit.distances(points)
    moved = distances > rounding
    ours = _thickness(fit.a, points[moved], triangles[moved], rounding)
    theirs = _thickness(fit.b, *fit.b.tree.closest(fit.forward(points[moved])), rounding)
    thinner = np.minimum(ours, theirs)
    has_moved = distances[moved] > change / 2 * thinner
    has_changed = np.maximum(ours, theirs) > (1 + change) * thinner
    return np.count_nonzero(has_moved & has_changed) / len(points)


def _thickness(shape: Shape, points: Floats, triangles: Indices, rounding: float) -> Floats:
    """Over the diameter. Rays go both ways, as winding means nothing, and pass faces that double this one."""
    normals = shape.normals[triangles]
    both_ways = [
        shape.tree.cast(points, sign * normals, rounding * shape.diameter).lengths for sign in (1, -1)
    ]
    return np.minimum(*both_ways) / shape.diameter
