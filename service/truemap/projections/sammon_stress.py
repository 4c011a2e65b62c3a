"""Sammon's loss and its gradient, in one pass over the distances."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel


def stress_and_gradient(
    distances: Floats, coordinates: Floats, anchors: Floats | None
) -> tuple[float, Floats]:
    """The sum of (D - d)^2 / D over the matrix, and its gradient, in the precision of `distances`."""
    moving = np.ascontiguousarray(coordinates.T, dtype=distances.dtype)
    fixed = moving if anchors is None else np.ascontiguousarray(anchors.T, dtype=distances.dtype)
    sums = _row_sums(distances, moving, fixed[0], fixed[1], fixed[2] if len(fixed) == 3 else None)
    # Without anchors each pair stands twice in the matrix, and both entries move with the point.
    return float(sums[:, 0].sum()), sums[:, 1 : 1 + len(moving)] * (4 if anchors is None else 2)


@parallel_kernel
def _row_sums(distances: Floats, moving: Floats, x: Floats, y: Floats, z: Floats | None) -> Floats:
    """For each row: its stress, then its pull along each axis. Separate axes let the loop vectorise."""
    sums = np.empty((len(distances), 4))
    zero, tiny = x.dtype.type(0), x.dtype.type(1e-30)
    for i in prange(len(distances)):
        stress = pull_x = pull_y = pull_z = zero
        row, xi, yi, zi = distances[i], moving[0, i], moving[1, i], moving[-1, i]
        for j in range(len(x)):
            dx, dy, dz = xi - x[j], yi - y[j], zero
            if z is not None:
                dz = zi - z[j]
            drawn = np.sqrt(dx * dx + dy * dy + dz * dz + tiny)
            excess = drawn - row[j]
            both = row[j] * drawn
            pull = excess / both if both > tiny else zero
            stress += pull * excess * drawn
            pull_x += pull * dx
            pull_y += pull * dy
            pull_z += pull * dz
        sums[i, 0], sums[i, 1], sums[i, 2], sums[i, 3] = stress, pull_x, pull_y, pull_z
    return sums
