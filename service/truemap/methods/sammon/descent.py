"""Sammon's mapping (Sammon 1969): keep every distance, the short ones above all.

It minimises the stress  sum((D - d)^2 / D) / sum(D)  over pairs, where D is the original distance and d the
drawn one. The steps are those of majorisation with momentum, which needs as few passes over the distances as
L-BFGS does, and less work between them. A step is kept only if it lowers the stress.
"""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.layout import Layout
from truemap.contract.progress import Progress, silent, span
from truemap.contract.sizes import DENSE_POINTS
from truemap.methods.sammon import SammonOptions
from truemap.methods.starts import start
from truemap.space.device import SammonLoss
from truemap.space.points import Points
from truemap.space.space import Space

FLATTENING_STEPS = 18
STEP = 1.7
MOMENTUM = 0.75
PATIENCE = 6
LANDMARKS = 4000
PLACEMENT_BATCH_SIZE = 2000


@dataclass(frozen=True)
class Descent:
    axes: Floats
    """(n_components, n)"""
    stress: list[float]
    """At the start, and after each iteration."""


def sammon(space: Space, options: SammonOptions, progress: Progress) -> Layout:
    points = space.points
    guess = start(points, options.init, 3, options.seed)
    guess *= _mean_distance(points) / _mean_distance(Points(guess[:, : options.n_components]))
    axes = np.ascontiguousarray(guess.T, np.float32)
    if len(points) <= DENSE_POINTS:
        descent = _densely(space.device.sammon_loss(space.distances.block()), axes, options, progress)
        notes = []
    else:
        descent = _by_landmarks(space, axes, options, progress)
        notes = [f"Points were placed against {LANDMARKS:,} landmarks; the stress is that of the landmarks."]
    details = {
        "stress": descent.stress[-1],
        "stress_by_iteration": descent.stress,
        "stopped": "max_iter" if len(descent.stress) > options.max_iter else "converged",
    }
    return Layout(descent.axes.T.astype(np.float64), details=details, notes=notes)


def _densely(stress: SammonLoss, axes: Floats, options: SammonOptions, progress: Progress) -> Descent:
    """Lay out points from a (3, n) guess."""
    if options.n_components == 3:
        return _descend(stress, axes, options.max_iter, options.tol, progress)
    flat = _flatten(stress, axes, min(FLATTENING_STEPS, options.max_iter - 1), span(progress, 0, 0.5))
    steps_left = options.max_iter - (len(flat.stress) - 1)
    rest = _descend(stress, flat.axes, steps_left, options.tol, span(progress, 0.5, 1))
    return Descent(rest.axes, flat.stress + rest.stress[1:])


def _by_landmarks(space: Space, guess: Floats, options: SammonOptions, progress: Progress) -> Descent:
    """Lay out a sample, then place every other point where its stress against the sample is least."""
    shuffled = np.random.default_rng(options.seed).permutation(len(space))
    landmarks = np.sort(shuffled[:LANDMARKS])
    others = np.sort(shuffled[LANDMARKS:])
    stress = space.device.sammon_loss(space.distances.block(landmarks, landmarks))
    core = _densely(stress, guess.take(landmarks, axis=1), options, span(progress, 0, 0.1))
    axes = np.empty((options.n_components, len(space)), np.float32)
    axes[:, landmarks] = core.axes
    for first in range(0, len(others), PLACEMENT_BATCH_SIZE):
        progress("sammon", 0.1 + 0.9 * first / len(others))
        rows = others[first : first + PLACEMENT_BATCH_SIZE]
        distances = space.distances.block(rows, landmarks)
        on_nearest = core.axes.take(distances.argmin(axis=1), axis=1)
        stress = space.device.sammon_loss(distances, core.axes)
        axes[:, rows] = _descend(stress, on_nearest, options.max_iter, options.tol, silent).axes
    return Descent(axes, core.stress)


def _flatten(stress: SammonLoss, axes: Floats, steps: int, progress: Progress) -> Descent:
    """Descend in 3-D while pressing the third axis flat, and keep the best 2-D projection.

    Groups can pass each other through the spare axis, where in the plane they would lock in a worse minimum.
    """
    best = axes[:2]
    history = [stress(axes[:2])[0]]
    velocity = np.zeros_like(axes)
    for step in range(steps):
        progress("sammon", step / steps)
        velocity = MOMENTUM * velocity - STEP * stress.safe_steps * stress(axes)[1]
        axes = axes + velocity
        axes[2] *= 1 - 0.6 * (step + 1) / steps
        if (value := stress(axes[:2])[0]) < history[-1]:
            best = axes[:2]
        history.append(min(value, history[-1]))
    return Descent(best, history)


def _descend(stress: SammonLoss, axes: Floats, max_iter: int, tol: float, progress: Progress) -> Descent:
    value, gradient = stress(axes)
    history = [value]
    velocity = np.zeros_like(axes)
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
            velocity = np.zeros_like(axes)
            step = min(1.0, step / 2)
        history.append(min(value, history[-1]))
        if len(history) > PATIENCE and history[-1 - PATIENCE] <= history[-1] * (1 + PATIENCE * tol):
            break
    return Descent(axes, history)


def _mean_distance(points: Points) -> float:
    """Estimated from a fixed sample of pairs."""
    first, step = np.random.default_rng(0).integers([[0], [1]], len(points), (2, 300))
    return float(points.pair_distances(first, (first + step) % len(points)).mean())
