"""Points: vectors that are ready to be measured."""

from functools import cached_property

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.normalization import Normalization
from truemap.space.principal import leading_axes
from truemap.space.products import product

TIE_BITS = 22
"""Of a float64's 52, so that distances which agree to 30 bits are a tie."""


class Points:
    """An (n, dim) float64 array near the origin, at a scale near 1. It never changes."""

    def __init__(self, array: Floats) -> None:
        self.array = np.ascontiguousarray(array)
        self.float32 = np.empty(array.shape, np.float32)
        self.squared_norms = _round_into(self.array, self.float32)

    @classmethod
    def normalized(cls, rows: Floats) -> "Points":
        """Points with the same shape as `rows`, whatever their offset and scale."""
        return cls(Normalization.around(rows).apply(rows))

    def __len__(self) -> int:
        return len(self.array)

    @property
    def dim(self) -> int:
        return self.array.shape[1]

    @cached_property
    def rough_components(self) -> Floats:
        """(n, 3) nearly the first principal components, which is all that a layout's start needs."""
        components = product(self.float32, leading_axes(self.float32, 3)).astype(np.float64)
        return components - components.mean(axis=0)

    def pair_distances(self, first: Indices, second: Indices) -> Floats:
        """The distance between each `first[p]` and `second[p]`, computed directly in float64."""
        return pair_distances(self.array, first, second)


@kernel
def squared_distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for axis in range(len(a)):
        total += (a[axis] - b[axis]) ** 2
    return total


@kernel
def tie_key(value: float) -> int:
    """An integer that orders non-negative floats, and is equal for those that differ only by rounding."""
    return (np.float64(value).view(np.int64) + (1 << (TIE_BITS - 1))) >> TIE_BITS  # type: ignore[return-value]


@parallel_kernel
def pair_distances(points: Floats, first: Indices, second: Indices) -> Floats:
    result = np.empty(len(first))
    for p in prange(len(first)):
        result[p] = np.sqrt(squared_distance(points[first[p]], points[second[p]]))
    return result


@parallel_kernel
def _round_into(points: Floats, float32: Floats) -> Floats:
    """Returns the points' squared lengths, which the same pass gives."""
    squared_norms = np.empty(len(points), np.float32)
    for r in prange(len(points)):
        point = points[r]
        rounded = float32[r]
        total = 0.0
        for axis in range(len(point)):
            rounded[axis] = point[axis]
            total += point[axis] ** 2
        squared_norms[r] = total
    return squared_norms
