"""An undirected graph, laid out so that a pass over its edges seldom misses the cache."""

from typing import NamedTuple

import numpy as np
from numba import prange
from scipy.sparse.csgraph import reverse_cuthill_mckee

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.device import WeightedNeighbors


class Edges(NamedTuple):
    """A CSR matrix. Its row and column r are those of the point `order[r]`, which keeps neighbours close."""

    order: Indices
    starts: Indices
    neighbors: Indices
    weights: Floats


def undirected(neighbors: WeightedNeighbors, fuzzy: bool) -> Edges:
    """A pair's weights v and w become v + w, or v + w - v * w if `fuzzy`."""
    forward = neighbors.matrix()
    backward = forward.T.tocsr()
    matrix = forward + backward - forward.multiply(backward) if fuzzy else forward + backward
    order = np.ascontiguousarray(reverse_cuthill_mckee(matrix, symmetric_mode=True), np.int32)
    return Edges(order, *_reordered(matrix.indptr.astype(int), matrix.indices, matrix.data, order))


@parallel_kernel
def _reordered(
    starts: Indices, neighbors: Indices, weights: Floats, order: Indices
) -> tuple[Indices, Indices, Floats]:
    place = np.empty_like(order)
    new_starts = np.zeros_like(starts)
    for row, point in enumerate(order):
        place[point] = row
        new_starts[row + 1] = new_starts[row] + starts[point + 1] - starts[point]
    new_neighbors = np.empty_like(neighbors)
    new_weights = np.empty_like(weights)
    for row in prange(len(order)):
        shift = starts[order[row]] - new_starts[row]
        for edge in range(new_starts[row], new_starts[row + 1]):
            new_neighbors[edge] = place[neighbors[edge + shift]]
            new_weights[edge] = weights[edge + shift]
    return new_starts, new_neighbors, new_weights


@parallel_kernel
def packed(axes: Floats, order: Indices) -> tuple[Indices, Floats]:
    """The points in this order. x and y share a word, so that one load fetches both, and z is apart."""
    xy = np.empty(2 * len(order), np.float32)
    z = np.empty(len(order), np.float32)
    for row in prange(len(order)):
        xy[2 * row] = axes[0, order[row]]
        xy[2 * row + 1] = axes[1, order[row]]
        z[row] = axes[-1, order[row]]
    return xy.view(np.uint64), z


@kernel
def unpacked(word: np.uint64) -> tuple[np.float32, np.float32]:
    return np.uint32(word).view(np.float32), np.uint32(word >> np.uint64(32)).view(np.float32)
