"""Finding the fits of one shape on another, and how closely they fit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats
from truemap.shapes.alignment import Fit
from truemap.shapes.distance import best_start, farthest_point
from truemap.shapes.shape import Shape, spread
from truemap.shapes.starts import principal_starts, vertex_starts

RANKING_POINTS = 24
ROUGH_POINTS = 100
ROUGH_STEPS = 6
ROUGH_FITS = 4
PROMISING = 1.5
"""A start is refined unless its error is this many times the best start's."""
FINE_POINTS = 400
FINE_STEPS = 12
MEASURED_POINTS = 600
EXACT = 2e-5
"""A mean distance that no other start could better by anything that counts."""
MAX_RETRIES = 6
RETRY_WITHIN = 2
"""In tolerances. A start whose probes are farther off will not come within one."""
CERTAIN_AT = 1.1
"""No place goes unseen where the surfaces are this many tolerances apart."""


@dataclass(frozen=True)
class Measured:
    fit: Fit
    mean: float
    deviation: float
    """The largest distance between the surfaces. If it is above the tolerance, the largest that was found."""
    worst: Floats
    """(3,) the point of a that is farthest from b."""


def rough_fit(a: Shape, b: Shape, mirrored: bool) -> tuple[Fit, float]:
    """The closest fit from the principal axes, and its mean distance."""
    starts = _handed(principal_starts(a, b), mirrored)
    probes = spread(a.samples, RANKING_POINTS)
    errors = b.tree.distances((probes @ starts.mT).reshape(-1, 3)).reshape(len(starts), -1).mean(axis=1)
    fits = []
    for at in np.argsort(errors, kind="stable")[:ROUGH_FITS]:
        if errors[at] > PROMISING * errors.min() + EXACT * b.diameter:
            break
        fit = Fit(a, b, starts[at]).refined(ROUGH_POINTS, ROUGH_STEPS)
        fits.append((fit, fit.mean_distance(2 * ROUGH_POINTS)))
        if fits[-1][1] < EXACT:
            break
    return min(fits, key=lambda each: each[1])


def close_fits(rough: Fit, tolerance: float) -> Iterator[Measured]:
    """The rough fit refined, and then other turns of the same handedness that may be within the tolerance.

    A nearly symmetric shape fits in several ways, of which one brings its small features together. The worst
    point of each failure becomes a probe that the next turn must get right.
    """
    a = rough.a
    b = rough.b
    latest = measure(rough.refined(FINE_POINTS, FINE_STEPS), tolerance)
    yield latest
    starts = _handed(np.concatenate([principal_starts(a, b), vertex_starts(a, b)]), rough.is_mirrored)
    probes = np.concatenate([spread(a.corners, RANKING_POINTS), spread(a.samples, RANKING_POINTS)])
    for _ in range(MAX_RETRIES):
        probes = np.concatenate([[latest.worst], probes])
        limit = RETRY_WITHIN * tolerance * rough.diameter
        if (best := best_start(starts, probes, b.tree, limit)) < 0:
            return
        latest = measure(Fit(a, b, starts[best]).refined(FINE_POINTS, FINE_STEPS), tolerance)
        yield latest
        starts = np.delete(starts, best, axis=0)


def measure(fit: Fit, tolerance: float, thorough: bool = False, n_points: int = MEASURED_POINTS) -> Measured:
    """On samples and vertices. If those are within the tolerance, or if `thorough`, on every point."""
    means = []
    farthest = []
    for side in fit.sides:
        samples = spread(side.a.samples, n_points)
        points = np.concatenate([samples, spread(side.a.corners, n_points)])
        distances = side.distances(points)
        means.append(distances[: len(samples)].mean())
        farthest.append((distances.max(), points[distances.argmax()]))
    for at, side in enumerate(fit.sides):
        known = max(distance for distance, _ in farthest)
        if thorough or known <= tolerance:
            farthest[at] = max(
                farthest[at], _farthest_anywhere(side, known, tolerance), key=lambda each: each[0]
            )
    (there, worst), (back, _) = farthest
    return Measured(fit, float(np.mean(means)), float(max(there, back)), worst)


def _farthest_anywhere(fit: Fit, known: float, tolerance: float) -> tuple[float, Floats]:
    """Zero if no point of a is farther from b than `known`."""
    triangles = fit.forward(fit.a.tree.triangles[fit.a.shares > 0])
    distance, point = farthest_point(
        triangles, fit.b.tree, known * fit.diameter, CERTAIN_AT * tolerance * fit.diameter
    )
    return distance / fit.diameter if distance > known * fit.diameter else 0.0, fit.inverse.forward(point)


def _handed(starts: Floats, mirrored: bool) -> Floats:
    return np.ascontiguousarray(starts[(np.linalg.det(starts) < 0) == mirrored])
