"""Sammon's loss and its gradient, in one pass over the distances."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel


class Stress:
    """The stress of a layout, given as (n_components, n) axes, in the precision of `distances`.

    The distances run to the fixed `anchors`, or else between the points themselves.
    """

    def __init__(self, distances: Floats, anchors: Floats | None = None) -> None:
        self._distances = distances
        self._anchors = anchors
        totals, weights = _totals_and_weights(distances)
        self._total = float(totals.sum())
        # Without anchors each pair stands twice in the matrix, and both entries move with the point.
        self._factor = (4 if anchors is None else 2) / self._total
        self.safe_steps = (1 / (self._factor * weights)).astype(distances.dtype)
        """For each point, the multiple of its gradient that majorisation (SMACOF) would move it by."""

    def __call__(self, axes: Floats) -> tuple[float, Floats]:
        """The stress and its gradient."""
        axes = np.ascontiguousarray(axes)
        fixed = axes if self._anchors is None else self._anchors
        stresses, pulls = _row_sums(
            self._distances, axes, fixed[0], fixed[1], fixed[2] if len(fixed) == 3 else None
        )
        return float(stresses.sum()) / self._total, pulls[: len(axes)] * self._factor


@parallel_kernel
def _totals_and_weights(distances: Floats) -> tuple[Floats, Floats]:
    """Each row's sum of D and of 1 / D."""
    totals = np.empty(len(distances))
    weights = np.empty(len(distances))
    zero = distances.dtype.type(0)
    one = distances.dtype.type(1)
    for i in prange(len(distances)):
        row = distances[i]
        total = zero
        weight = zero
        for j in range(len(row)):
            total += row[j]
            weight += one / row[j] if row[j] > 1e-30 else zero
        totals[i] = total
        weights[i] = weight + 1e-30
    return totals, weights


@parallel_kernel
def _row_sums(
    distances: Floats, moving: Floats, x: Floats, y: Floats, z: Floats | None
) -> tuple[Floats, Floats]:
    """Each row's sum of (D - d)^2 / D, and its (3, n) pull. Separate axes let the loop vectorise."""
    stresses = np.empty(len(distances))
    pulls = np.empty((3, len(distances)), x.dtype)
    zero = x.dtype.type(0)
    tiny = x.dtype.type(1e-30)
    for i in prange(len(distances)):
        stress = pull_x = pull_y = pull_z = zero
        row = distances[i]
        xi = moving[0, i]
        yi = moving[1, i]
        zi = moving[-1, i]
        for j in range(len(x)):
            dx = xi - x[j]
            dy = yi - y[j]
            dz = zero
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
        stresses[i] = stress
        pulls[0, i] = pull_x
        pulls[1, i] = pull_y
        pulls[2, i] = pull_z
    return stresses, pulls
