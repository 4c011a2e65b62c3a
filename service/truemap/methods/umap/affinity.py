"""UMAP's similarities: between neighbours in the original space, and between drawn points."""

from functools import cache

import numpy as np
from numba import prange
from scipy.optimize import curve_fit

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel
from truemap.space.device import Curve, WeightedNeighbors
from truemap.space.graph import NeighborGraph

NEWTON_STEPS = 30
MAX_RATE = 1e3
"""Over the mean distance. Where the nearest tie, no rate is enough."""


def memberships(graph: NeighborGraph) -> WeightedNeighbors:
    return WeightedNeighbors(graph.indices, _exponentials(np.ascontiguousarray(graph.distances)))


@parallel_kernel
def _exponentials(distances: Floats) -> Floats:
    """exp(-rate * the distance past the nearest), with a rate for each row that sums them to log2(k + 1)."""
    n, k = distances.shape
    weights = np.empty((n, k), np.float32)
    target = np.log2(k + 1)
    for i in prange(n):
        row = distances[i]
        max_rate = MAX_RATE / (row.mean() + 1e-300)
        # The logarithm of the sum is convex and falls, so from 0 Newton's method never overshoots.
        rate = 0.0
        for _ in range(NEWTON_STEPS):
            total = slope = 0.0
            for j in range(k):
                weights[i, j] = np.exp(-rate * (row[j] - row[0]))
                total = total + weights[i, j]
                slope = slope + weights[i, j] * (row[j] - row[0])
            if total < target + 1e-4 or rate == max_rate:
                break
            rate = min(max_rate, rate + np.log(total / target) * total / (slope + 1e-300))
    return weights


@cache
def curve_for(min_dist: float) -> Curve:
    """The best fit to a similarity that is 1 up to `min_dist`, and then falls exponentially."""
    distances = np.linspace(0, 3, 300)
    wanted = np.exp(-np.maximum(0, distances - min_dist))
    (a, b), _ = curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, wanted)
    return Curve(float(a), float(b))
