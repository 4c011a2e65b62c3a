"""Sammon's mapping (Sammon 1969): keep every distance, the short ones above all.

It minimises the stress  sum((D - d)^2 / D) / sum(D)  over pairs, where D is the original distance and d the
drawn one. The steps are those of majorisation with momentum, which needs as few passes over the distances as
L-BFGS does, and less work between them. A step is kept only if it lowers the stress.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.layout import Layout, Run
from truemap.contract.progress import Progress, silent, span, spans
from truemap.methods.sammon import MAX_DENSE_POINTS, N_LANDMARKS, SammonOptions
from truemap.methods.starts import start
from truemap.space.device import DeviceArray, SammonLoss
from truemap.space.points import Points
from truemap.space.space import Space

FLATTENING_STEPS = 18
STEP = 1.7
MOMENTUM = 0.75
PATIENCE = 6
PLACEMENT_TOLERANCE = 20
"""Times `tol`. A point that is placed against fixed landmarks gains little in its last steps."""


@dataclass(frozen=True)
class Descent:
    axes: DeviceArray
    stress: list[float]
    """At the start, and after each iteration."""


def sammon(space: Space, options: SammonOptions, runs: Sequence[Run], progress: Progress) -> list[Layout]:
    """Lay out the landmarks, and place each other point where its stress against them is least."""
    n = len(space)
    shuffled = np.random.default_rng(0).permutation(n)
    landmarks = np.sort(shuffled[: n if n <= MAX_DENSE_POINTS else N_LANDMARKS])
    others = np.sort(shuffled[len(landmarks) :])
    share = min(1.0, 3 * len(landmarks) / n)
    distances = space.distances.block(landmarks, landmarks) if len(others) else space.distances.block()
    stress = space.device.sammon_loss(distances)
    descents = [
        _densely(stress, _guess(space, run, options.n_components, landmarks), options, watch)
        for run, watch in spans(runs, span(progress, 0, share))
    ]
    coordinates = np.empty((len(runs), n, options.n_components))
    coordinates[:, landmarks] = [space.device.get(each.axes).T for each in descents]
    step = space.device.batch_entries // len(landmarks)
    for first in range(0, len(others), step):
        progress("sammon", share + (1 - share) * first / len(others))
        rows = others[first : first + step]
        coordinates[:, rows] = _placed(space, space.distances.block(rows, landmarks), descents, options)
    note = f"Points were placed against {len(landmarks):,} landmarks; the stress is that of the landmarks."
    return [
        Layout(each, _details(descent, options), notes=[note] if len(others) else [])
        for each, descent in zip(coordinates, descents, strict=True)
    ]


def _guess(space: Space, run: Run, n_components: int, landmarks: Indices) -> DeviceArray:
    """(3, landmarks)"""
    guess = start(space.points, run, 3)
    guess *= _mean_distance(space.points) / _mean_distance(Points(guess[:, :n_components]))
    return space.device.put(np.ascontiguousarray(guess[landmarks].T, np.float32))


def _details(descent: Descent, options: SammonOptions) -> dict[str, Any]:
    return {
        "stress": descent.stress[-1],
        "stress_by_iteration": descent.stress,
        "stopped": "max_iter" if len(descent.stress) > options.max_iter else "converged",
    }


def _densely(stress: SammonLoss, axes: DeviceArray, options: SammonOptions, progress: Progress) -> Descent:
    """Lay out points from a (3, n) guess."""
    if options.n_components == 3:
        return _descend(stress, axes, options.max_iter, options.tol, progress)
    flat = _flatten(stress, axes, min(FLATTENING_STEPS, options.max_iter - 1), span(progress, 0, 0.5))
    steps_left = options.max_iter - (len(flat.stress) - 1)
    rest = _descend(stress, flat.axes, steps_left, options.tol, span(progress, 0.5, 1))
    return Descent(rest.axes, flat.stress + rest.stress[1:])


def _placed(
    space: Space, distances: DeviceArray, of_landmarks: list[Descent], options: SammonOptions
) -> list[Floats]:
    """Some points' coordinates in each run, given their distances to the landmarks."""
    nearest = distances.argmin(1)
    places = []
    for landmarks in of_landmarks:
        stress = space.device.sammon_loss(distances, landmarks.axes)
        tol = PLACEMENT_TOLERANCE * options.tol
        descent = _descend(stress, landmarks.axes[:, nearest], options.max_iter, tol, silent)
        places.append(space.device.get(descent.axes).T)
    return places


def _flatten(stress: SammonLoss, axes: DeviceArray, steps: int, progress: Progress) -> Descent:
    """Descend in 3-D while pressing the third axis flat, and keep the best 2-D projection.

    Groups can pass each other through the spare axis, where in the plane they would lock in a worse minimum.
    """
    best = axes[:2]
    history = [stress(axes[:2])[0]]
    velocity = 0 * axes
    for step in range(steps):
        progress("sammon", step / steps)
        velocity = MOMENTUM * velocity - STEP * stress.safe_steps * stress(axes)[1]
        axes = axes + velocity
        axes[2] *= 1 - 0.6 * (step + 1) / steps
        if (value := stress(axes[:2])[0]) < history[-1]:
            best = axes[:2]
        history.append(min(value, history[-1]))
    return Descent(best, history)


def _descend(stress: SammonLoss, axes: DeviceArray, max_iter: int, tol: float, progress: Progress) -> Descent:
    value, gradient = stress(axes)
    history = [value]
    velocity = 0 * axes
    step = 1.0
    while len(history) <= max_iter:
        progress("sammon", len(history) / (len(history) + 30))
        velocity = MOMENTUM * velocity - step * stress.safe_steps * gradient
        tried = axes + velocity
        value, slope = stress(tried)
        if value < history[-1]:
            axes = tried
            gradient = slope
            step = STEP
        else:  # overshot, so start again from rest with a safe step
            velocity = 0 * axes
            step = min(1.0, step / 2)
        history.append(min(value, history[-1]))
        if len(history) > PATIENCE and history[-1 - PATIENCE] <= history[-1] * (1 + PATIENCE * tol):
            break
    return Descent(axes, history)


def _mean_distance(points: Points) -> float:
    """Estimated from a fixed sample of pairs."""
    first, step = np.random.default_rng(0).integers([[0], [1]], len(points), (2, 300))
    return float(points.pair_distances(first, (first + step) % len(points)).mean())
