"""t-SNE's loss, KL(P || Q), and its gradient. Q is proportional to w = 1 / (1 + d^2) for drawn points."""

import numpy as np
from numba import prange
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.devices.tsne_repulsion import Repulsion
from truemap.space.compiled import parallel_kernel

STEP_ANGLE = 0.9
"""Of `Repulsion`. A coarse one will do for the steps."""
REPORTING_ANGLE = 0.4


class Divergence:
    def __init__(self, affinity: csr_array) -> None:
        self._edges = affinity.indptr, affinity.indices, affinity.data
        self._repulsion = Repulsion(affinity.shape[0], STEP_ANGLE)

    def gradient(self, axes: Floats, exaggeration: float = 1.0) -> Floats:
        push, total = self._repulsion(axes)
        z = axes[2] if len(axes) == 3 else None
        _add_attraction(push, total, *self._edges, exaggeration, axes[0], axes[1], z)
        return push

    def divergence(self, axes: Floats) -> float:
        _, total = Repulsion(axes.shape[1], REPORTING_ANGLE)(axes)
        return float(_row_divergences(*self._edges, axes).sum() + np.log(total))


@parallel_kernel
def _add_attraction(
    push: Floats,
    total: float,
    starts: Indices,
    neighbors: Indices,
    affinity: Floats,
    exaggeration: float,
    x: Floats,
    y: Floats,
    z: Floats | None,
) -> None:
    """Turn `push` into the whole gradient: 4 * (sum of p * w * difference - push / total)."""
    zero = x.dtype.type(0)
    one = x.dtype.type(1)
    for i in prange(len(x)):
        pull_x = pull_y = pull_z = zero
        others = neighbors[starts[i] : starts[i + 1]]
        strengths = affinity[starts[i] : starts[i + 1]]
        for edge in range(len(others)):
            j = np.uint32(others[edge])  # unsigned, so that numba need not allow for negative indices
            dx = x[i] - x[j]
            dy = y[i] - y[j]
            dz = zero
            if z is not None:
                dz = z[i] - z[j]
            pull = strengths[edge] / (one + dx * dx + dy * dy + dz * dz)
            pull_x += pull * dx
            pull_y += pull * dy
            pull_z += pull * dz
        pulls = (pull_x, pull_y, pull_z)
        for axis in range(len(push)):
            push[axis, i] = 4 * (exaggeration * pulls[axis] - push[axis, i] / total)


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
