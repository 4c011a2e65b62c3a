"""Merging points that lie within a tiny radius of each other."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.points import squared_distance
from truemap.space.products import product

N_DIRECTIONS = 3


def leaders(points: Floats, radius: float) -> Indices:
    """For each point, itself or a point within `radius` that stands for it."""
    # Projecting onto orthonormal directions never lengthens a distance, so it rules out most pairs.
    directions = np.linalg.qr(np.random.default_rng(0).standard_normal((points.shape[1], N_DIRECTIONS)))[0]
    projected = product(points, directions.T)
    order = np.argsort(projected[:, 0], kind="stable")
    axes = np.ascontiguousarray(projected[order].T)
    return _leaders(points, order, axes, radius, _first_close(points, order, axes, radius))


@parallel_kernel
def _first_close(points: Floats, order: Indices, axes: Floats, radius: float) -> Indices:
    """Most points have none, and so the step that cannot be shared among threads has little to do."""
    first = np.empty(len(order), np.int64)
    for task in prange(len(order)):
        place = np.int64(task)
        first[place] = _next_close(points, order, axes, radius, place, place)
    return first


@kernel
def _leaders(points: Floats, order: Indices, axes: Floats, radius: float, first_close: Indices) -> Indices:
    leader = np.arange(len(points))
    for place, point in enumerate(order):
        later = first_close[place] if leader[point] == point else len(order)
        while later < len(order):
            if leader[order[later]] == order[later]:
                leader[order[later]] = point
            later = _next_close(points, order, axes, radius, place, later)
    return leader


@kernel
def _next_close(points: Floats, order: Indices, axes: Floats, radius: float, place: int, after: int) -> int:
    """The next place in `order` whose point is within the radius of that at `place`, or else the end."""
    x = axes[0]
    y = axes[len(axes) // 2]
    z = axes[-1]
    for later in range(after + 1, len(order)):
        if x[later] - x[place] > radius:
            break
        may_be_close = abs(y[later] - y[place]) <= radius and abs(z[later] - z[place]) <= radius
        if may_be_close and squared_distance(points[order[place]], points[order[later]]) <= radius**2:
            return later
    return len(order)
