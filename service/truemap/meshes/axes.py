"""A shape's own three axes: the frame that best lines up with its faces, its hull and its principal axes."""

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from truemap.contract.arrays import Floats
from truemap.meshes.surface import Surface
from truemap.space.compiled import kernel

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
PROBE_STEP = 1e-5
PROBES = PROBE_STEP * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])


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
    peaks = np.array([_climb(start, directions, weights) for start in _starts(directions, weights)])
    return peaks[_alignment(peaks, directions, weights).argmax()] @ principal.T


def _pooled(directions: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The (3, d) mean direction and total weight in each cell, with opposite directions taken as one."""
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    directions = directions * np.sign(largest)
    cells = ((np.rint(BINS * directions) + BINS) @ (2.0 * BINS + 1) ** np.arange(3)).astype(np.int64)
    totals = np.bincount(cells, weights).astype(np.float64)
    sums = np.column_stack([np.bincount(cells, weights * part) for part in directions.T])
    filled = totals > 1e-9
    return np.ascontiguousarray(sums[filled].T / np.linalg.norm(sums[filled], axis=1)), totals[filled]


@kernel
def _alignment(frames: Floats, directions: Floats, weights: Floats) -> Floats:
    """The objective for each of (frames, 3, 3), with (3, d) directions."""
    x, y, z = directions[0], directions[1], directions[2]
    totals = np.zeros(len(frames))
    for at, frame in enumerate(frames):
        for axis in frame:
            total = 0.0
            for d in range(len(weights)):
                cosine = axis[0] * x[d] + axis[1] * y[d] + axis[2] * z[d]
                wide = _exp(SHARPNESS / 4 * (cosine**2 - 1))
                total += weights[d] * (wide**4 + WIDE_WEIGHT * wide)
            totals[at] += total
    return totals


@kernel
def _exp(x: float) -> float:
    """From -8 to 0, to 13 digits, by Taylor's series for x / 32. Unlike np.exp, it vectorises."""
    series = 1.0
    for order in range(11, 0, -1):
        series = 1 + series * x * (1 / (32 * order))
    return series**32


def _starts(directions: Floats, weights: Floats) -> Floats:
    """(at most CLIMBS, 3, 3) the best peaks on a grid that covers every frame, up to order and signs."""
    steps = np.linspace(-1, 1, GRID) * np.tan(np.pi / 8)
    quaternions = np.stack(np.meshgrid(steps, steps, steps, 1.0), axis=-1).reshape(-1, 4)
    frames = np.ascontiguousarray(Rotation.from_quat(quaternions).as_matrix())
    scores = _alignment(frames, directions, weights)
    peaks = np.flatnonzero(scores == maximum_filter(scores.reshape(GRID, GRID, GRID), size=3).ravel())
    return frames[peaks[np.argsort(-scores[peaks])[:CLIMBS]]]


def _climb(start: Floats, directions: Floats, weights: Floats) -> Floats:
    options = {"gtol": 1e-7}
    peak = minimize(_loss, np.zeros(3), (start, directions, weights), "BFGS", jac=True, options=options)
    return _turned(start, peak.x)


@kernel
def _loss(turn: Floats, start: Floats, directions: Floats, weights: Floats) -> tuple[float, Floats]:
    """With its gradient, by central differences."""
    frames = np.empty((len(PROBES), 3, 3))
    for at, probe in enumerate(PROBES):
        frames[at] = _turned(start, turn + probe)
    losses = -_alignment(frames, directions, weights) / SHARPNESS
    return losses[0], (losses[1:4] - losses[4:]) / (2 * PROBE_STEP)


@kernel
def _turned(frame: Floats, turn: Floats) -> Floats:
    """Rodrigues' formula for a rotation vector. SciPy's takes longer than the objective does."""
    x, y, z = turn
    angle = np.sqrt(x * x + y * y + z * z) + 1e-30
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) / angle
    across = cross @ frame
    return frame + np.sin(angle) * across + (1 - np.cos(angle)) * (cross @ across)
