"""A shape's own three axes: the frame that best lines up with its faces, its hull and its principal axes."""

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from truemap.contract.arrays import Floats
from truemap.meshes.surface import Surface

SHARPNESS = 32.0
"""A direction counts for an axis when it is within about 10 degrees of it."""
WIDE_WEIGHT = 0.1
"""Of a kernel twice as wide, through which sloping faces, like a pyramid's, have a say."""
HULL_WEIGHT = 0.5
PRINCIPAL_WEIGHT = 0.3
BINS = 16
"""Directions are pooled in cells of 1 / BINS radians, so that the search costs the same for any mesh."""
GRID = 9
CLIMBS = 4


def natural_axes(surface: Surface, hull: Surface) -> Floats:
    """(3, 3) a rotation whose rows are the axes, in no particular order and of either sign.

    They maximise the sum over axes a and weighted directions (w, d) of w (k + WIDE_WEIGHT k^(1/4)),
    where k = exp(SHARPNESS ((a . d)^2 - 1)).
    """
    variances, principal = np.linalg.eigh(surface.covariance)
    principal[:, 0] *= np.sign(np.linalg.det(principal))
    # Equal moments leave their axes to chance, so an axis counts as far as its moment stands apart.
    gaps = np.diff(variances) / (variances[1:] + 1e-9)
    distinctness = np.array([gaps[0], gaps.min(), gaps[1]])
    directions, weights = _pooled(
        np.vstack([surface.normals @ principal, hull.normals @ principal, np.eye(3)]),
        np.concatenate([surface.shares, HULL_WEIGHT * hull.shares, PRINCIPAL_WEIGHT * distinctness]),
    )
    peaks = [_climb(start, directions, weights) for start in _starts(directions, weights)]
    return max(peaks, key=lambda frame: float(_alignment(frame, directions, weights))) @ principal.T


def _pooled(directions: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean direction and total weight in each cell, with opposite directions taken as one."""
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    directions = directions * np.sign(largest)
    cells = ((np.rint(BINS * directions) + BINS) @ (2.0 * BINS + 1) ** np.arange(3)).astype(np.int64)
    totals = np.bincount(cells, weights).astype(np.float64)
    sums = np.column_stack([np.bincount(cells, weights * part) for part in directions.T])
    filled = totals > 1e-9
    return sums[filled] / np.linalg.norm(sums[filled], axis=1, keepdims=True), totals[filled]


def _alignment(frames: Floats, directions: Floats, weights: Floats) -> Floats:
    """(...) the objective for (..., 3, 3) frames."""
    cosines = frames.reshape(-1, 3) @ directions.T
    wide = np.exp(SHARPNESS / 4 * (cosines**2 - 1))
    kernel = np.square(np.square(wide)) + WIDE_WEIGHT * wide
    return (kernel @ weights).reshape(frames.shape[:-1]).sum(axis=-1)


def _starts(directions: Floats, weights: Floats) -> Floats:
    """(at most CLIMBS, 3, 3) the best peaks on a grid that covers every frame, up to order and signs."""
    steps = np.linspace(-1, 1, GRID) * np.tan(np.pi / 8)
    quaternions = np.stack(np.meshgrid(steps, steps, steps, 1.0), axis=-1).reshape(-1, 4)
    frames = Rotation.from_quat(quaternions).as_matrix()
    scores = _alignment(frames.astype(np.float32), directions.astype(np.float32), weights.astype(np.float32))
    peaks = np.flatnonzero(scores == maximum_filter(scores.reshape(GRID, GRID, GRID), size=3).ravel())
    return frames[peaks[np.argsort(-scores[peaks])[:CLIMBS]]]


def _climb(start: Floats, directions: Floats, weights: Floats) -> Floats:
    step = 1e-5
    probes = step * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])

    def loss_and_gradient(turn: Floats) -> tuple[float, Floats]:
        frames = Rotation.from_rotvec(turn + probes).as_matrix() @ start
        losses = -_alignment(frames, directions, weights) / SHARPNESS
        return losses[0], (losses[1:4] - losses[4:]) / (2 * step)

    turn = minimize(loss_and_gradient, np.zeros(3), jac=True, method="BFGS", options={"gtol": 1e-7}).x
    return Rotation.from_rotvec(turn).as_matrix() @ start
