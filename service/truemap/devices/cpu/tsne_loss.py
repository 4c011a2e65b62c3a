"""t-SNE's loss, KL(P || Q), and its gradient. Q is proportional to w = 1 / (1 + d^2) for drawn points."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.devices.cpu.edges import Edges
from truemap.devices.cpu.lanes import N_LANES, everywhere, load, store
from truemap.devices.cpu.tsne_repulsion import Repulsion
from truemap.space.compiled import kernel, parallel_kernel

STEP_ANGLE = 0.9
"""Of `Repulsion`. A coarse one will do for the steps."""
LARGE_STEP_ANGLE = 1.2
"""It changes trustworthiness by less than 0.0005."""
MAX_SMALL_POINTS = 5000
POINTS_PER_TASK = 256
REPORTING_ANGLE = 0.4


class Divergence:
    def __init__(self, edges: Edges, n_runs: int) -> None:
        self._edges = edges
        n = len(edges.order)
        angle = STEP_ANGLE if n <= MAX_SMALL_POINTS else LARGE_STEP_ANGLE
        self._repulsions = [Repulsion(n, angle) for _ in range(n_runs)]

    def gradient(self, axes: Floats, exaggeration: float) -> Floats:
        gradient = np.empty_like(axes)
        totals = np.array([repel(axes[run], gradient[run]) for run, repel in enumerate(self._repulsions)])
        in_3d = True if axes.shape[1] == 3 else None  # numba compiles away a test for None
        for first in range(0, len(axes), N_LANES):
            runs = slice(first, first + N_LANES)
            places = _in_lanes(axes[runs], self._edges.order)
            _add_attraction(gradient[runs], totals[runs], *self._edges, exaggeration, places, in_3d)
        return gradient

    def divergence(self, axes: Floats) -> float:
        order, *matrix = self._edges
        total = Repulsion(len(order), REPORTING_ANGLE)(axes, np.empty_like(axes))
        return float(_row_divergences(*matrix, axes.take(order, axis=1)).sum() + np.log(total))


@parallel_kernel
def _in_lanes(axes: Floats, order: Indices) -> Floats:
    """(n, n_components, N_LANES) the points in this order, with a run in each lane."""
    n_runs, n_components, n = axes.shape
    places = np.empty((n, n_components, N_LANES), np.float32)
    for row in prange(n):
        for axis in range(n_components):
            store(places, n_components * row + axis, everywhere(0))
            for run in range(n_runs):
                places[row, axis, run] = axes[run, axis, order[row]]
    return places


@parallel_kernel
def _add_attraction(
    push: Floats,
    totals: Floats,
    order: Indices,
    starts: Indices,
    neighbors: Indices,
    affinity: Floats,
    exaggeration: float,
    places: Floats,
    in_3d: bool | None,
) -> None:
    """Turn `push` into the whole gradient: 4 * (sum of p * w * difference - push / total)."""
    n_runs, n_components, n = push.shape
    for task in prange(-(-n // POINTS_PER_TASK)):
        first = task * POINTS_PER_TASK
        points = order[first : first + POINTS_PER_TASK].view(np.uint32)
        pulls = np.empty((len(points), 3, N_LANES), np.float32)
        _pull(first, starts, neighbors, affinity, places, pulls, in_3d)
        for run in range(n_runs):
            per_total = 1 / totals[run]
            for axis in range(n_components):
                slopes = push[run, axis]
                for at, point in enumerate(points):
                    slopes[point] = 4 * (exaggeration * pulls[at, axis, run] - per_total * slopes[point])


@kernel
def _pull(
    first: int,
    starts: Indices,
    neighbors: Indices,
    affinity: Floats,
    places: Floats,
    out: Floats,
    in_3d: bool | None,
) -> None:
    stride = 2 if in_3d is None else 3
    for at in range(len(out)):
        i = first + at
        x = load(places, stride * i)
        y = load(places, stride * i + 1)
        z = load(places, stride * i + stride - 1)
        pull_x = pull_y = pull_z = everywhere(0)
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            other = stride * neighbors[edge]
            dx = x - load(places, other)
            dy = y - load(places, other + 1)
            dz = everywhere(0)
            inverse_w = everywhere(1) + dx * dx + dy * dy
            if in_3d is not None:
                dz = z - load(places, other + 2)
                inverse_w = inverse_w + dz * dz
            pull = everywhere(affinity[edge]) / inverse_w
            pull_x = pull_x + pull * dx
            pull_y = pull_y + pull * dy
            if in_3d is not None:
                pull_z = pull_z + pull * dz
        store(out, 3 * at, pull_x)
        store(out, 3 * at + 1, pull_y)
        store(out, 3 * at + 2, pull_z)


@parallel_kernel
def _row_divergences(starts: Indices, neighbors: Indices, affinity: Floats, axes: Floats) -> Floats:
    """Each point's sum of p * log(p / w)."""
    totals = np.zeros(axes.shape[1])
    for i in prange(axes.shape[1]):
        for edge in range(starts[i], starts[i + 1]):
            squared = 0.0
            for axis in range(len(axes)):
                squared += (axes[axis, i] - axes[axis, neighbors[edge]]) ** 2
            if affinity[edge] > 0:
                totals[i] += affinity[edge] * np.log(affinity[edge] * (1.0 + squared))
    return totals
