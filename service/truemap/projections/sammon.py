"""Sammon's mapping (Sammon 1969): keep every distance, the short ones above all.

It minimises the stress  sum((D - d)^2 / D) / sum(D)  over pairs, where D is the original distance and d the
drawn one. A step is kept only if it lowers the stress.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from truemap.contract.arrays import Floats
from truemap.contract.methods import SammonOptions
from truemap.contract.progress import Progress, silent, span
from truemap.projections.layout import Layout, start
from truemap.projections.sammon_stress import stress_and_gradient
from truemap.space.points import DENSE_ROWS, Points

FLATTENING_STEPS = 25
PATIENCE = 10
LANDMARKS = 4000
PLACED_AT_ONCE = 4000


@dataclass(frozen=True)
class Descent:
    coordinates: Floats
    stress: list[float]
    """At the start, and after each iteration."""


def sammon(points: Points, options: SammonOptions, progress: Progress) -> Layout:
    guess = start(points, options.init, 3, options.seed)
    guess *= _mean_distance(points) / _mean_distance(Points(guess[:, : options.n_components]))
    if len(points) <= DENSE_ROWS:
        descent, notes = densely(points.distances(), guess, options, progress), []
    else:
        descent = by_landmarks(points, guess, options, progress)
        notes = [f"Points were placed against {LANDMARKS:,} landmarks; the stress is that of the landmarks."]
    details = {
        "stress": descent.stress[-1],
        "stress_by_iteration": descent.stress,
        "stopped": "max_iter" if len(descent.stress) > options.max_iter else "converged",
    }
    return Layout(descent.coordinates, keeps_units=True, details=details, notes=notes)


def densely(distances: Floats, guess: Floats, options: SammonOptions, progress: Progress) -> Descent:
    """Lay out points from their (n, n) distances and an (n, 3) guess."""
    if options.n_components == 3:
        return _descend(distances, guess, None, options.max_iter, options.tol, progress)
    flat = _flatten(distances, guess, min(FLATTENING_STEPS, options.max_iter - 1), span(progress, 0, 0.5))
    steps_left = options.max_iter - (len(flat.stress) - 1)
    rest = _descend(distances, flat.coordinates, None, steps_left, options.tol, span(progress, 0.5, 1))
    return Descent(rest.coordinates, flat.stress + rest.stress[1:])


def by_landmarks(points: Points, guess: Floats, options: SammonOptions, progress: Progress) -> Descent:
    """Lay out a sample, then place every other point where its stress against the sample is least."""
    shuffled = np.random.default_rng(options.seed).permutation(len(points))
    landmarks = shuffled[:LANDMARKS]
    core = densely(points.distances(landmarks, landmarks), guess[landmarks], options, span(progress, 0, 0.1))
    coordinates = np.empty((len(points), options.n_components))
    coordinates[landmarks] = core.coordinates
    for first in range(LANDMARKS, len(points), PLACED_AT_ONCE):
        progress("sammon", 0.1 + 0.9 * first / len(points))
        rows = shuffled[first : first + PLACED_AT_ONCE]
        distances = points.distances(rows, landmarks)
        on_nearest = core.coordinates[distances.argmin(axis=1)]
        placed = _descend(distances, on_nearest, core.coordinates, options.max_iter, options.tol, silent)
        coordinates[rows] = placed.coordinates
    return Descent(coordinates, core.stress)


def _flatten(distances: Floats, guess: Floats, steps: int, progress: Progress) -> Descent:
    """Descend in 3-D while pressing the third axis flat, and keep the best 2-D shadow.

    Groups can pass each other through the spare axis, where in the plane they would lock in a worse minimum.
    """
    total = _total(distances)
    curvature = np.array([4 * np.reciprocal(row[row > 0]).sum() for row in distances])[:, None]
    best = guess[:, :2]
    history = [stress_and_gradient(distances, best, None)[0] / total]
    velocity = np.zeros_like(guess)
    for step in range(steps):
        progress("sammon", step / steps)
        velocity = 0.8 * velocity - 1.5 * stress_and_gradient(distances, guess, None)[1] / curvature
        guess = (guess + velocity) * [1, 1, 1 - 0.6 * (step + 1) / steps]
        stress = stress_and_gradient(distances, guess[:, :2], None)[0] / total
        if stress < history[-1]:
            best = guess[:, :2]
        history.append(min(stress, history[-1]))
    return Descent(best, history)


def _descend(
    distances: Floats, guess: Floats, anchors: Floats | None, max_iter: int, tol: float, progress: Progress
) -> Descent:
    """L-BFGS from `guess`. `distances` run to the fixed `anchors`, or else between the points themselves."""
    total = _total(distances)
    # In these units the loss curves about equally whatever the data, so the first step is a good one.
    unit = np.sqrt(total / distances.size * total / distances.shape[1])
    history = [stress_and_gradient(distances, guess, anchors)[0] / total]

    def objective(flat: Floats) -> tuple[float, Floats]:
        stress, gradient = stress_and_gradient(distances, flat.reshape(guess.shape) * unit, anchors)
        return stress / total, gradient.ravel() * (unit / total)

    def watch(intermediate_result: OptimizeResult) -> None:
        history.append(float(intermediate_result.fun))
        progress("sammon", len(history) / (len(history) + 30))
        if len(history) > PATIENCE and history[-1 - PATIENCE] <= history[-1] * (1 + PATIENCE * tol):
            raise StopIteration

    limits = {"maxiter": max_iter, "maxfun": np.inf, "ftol": 0, "gtol": 0}
    result = minimize(
        objective, guess.ravel() / unit, jac=True, method="L-BFGS-B", callback=watch, options=limits
    )
    return Descent(result.x.reshape(guess.shape) * unit, history)


def _total(distances: Floats) -> float:
    return float(distances.sum(axis=1).sum(dtype=np.float64))


def _mean_distance(points: Points) -> float:
    """Estimated from a fixed sample of pairs."""
    first, step = np.random.default_rng(0).integers([[0], [1]], len(points), (2, 2000))
    return float(points.pair_distances(first, (first + step) % len(points)).mean())
