"""t-SNE's affinities between neighbours in the original space."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel
from truemap.space.device import WeightedNeighbors
from truemap.space.graph import NeighborGraph


def affinities(graph: NeighborGraph, perplexity: float) -> WeightedNeighbors:
    """The weights of the graph's edges. With its transpose added, they are the matrix P, which sums to 1."""
    weights = _gaussians(np.ascontiguousarray(graph.distances), perplexity)
    weights /= 2 * len(weights)
    return WeightedNeighbors(graph.indices, weights)


@parallel_kernel
def _gaussians(distances: Floats, perplexity: float) -> Floats:
    """For each row of rising distances, the Gaussian weights that have this perplexity."""
    weights = np.empty(distances.shape, np.float32)
    target = np.log(perplexity)
    for i in prange(len(distances)):
        gaps = distances[i].astype(np.float64) ** 2 - np.float64(distances[i, 0]) ** 2
        # Newton's method on log(precision), kept within a bracket. It starts from the row's own scale.
        gaps /= max(gaps[min(int(perplexity), len(gaps) - 1)], 1e-12 * gaps[-1], 1e-300)
        low = -40.0
        high = 40.0
        guess = 1.0
        total = 1.0
        for _ in range(100):
            precision = np.exp(guess)
            total = mean = square = 0.0
            for j, gap in enumerate(gaps):
                weight = np.exp(-precision * gap)
                weights[i, j] = weight
                total = total + weight
                mean = mean + weight * gap
                square = square + weight * gap * gap
            mean = mean / total
            square = square / total
            excess = np.log(total) + precision * mean - target
            if abs(excess) < 1e-5 or high - low < 1e-6:
                break
            low, high = (guess, high) if excess > 0 else (low, guess)
            guess += excess / max(precision**2 * (square - mean**2), 1e-30)
            if not low < guess < high:
                guess = (low + high) / 2
        weights[i] /= total
    return weights
