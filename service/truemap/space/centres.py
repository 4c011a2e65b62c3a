"""Giving many points to a few centres, where a near miss does no harm."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import parallel_kernel
from truemap.space.products import product

ROWS_BATCH_SIZE = 4096


def nearest_centres(points: Floats, centres: Floats, count: int) -> Indices:
    """(n, count) for each float32 point some of the centres, the nearest first."""
    halves = np.einsum("ij,ij->i", centres, centres) / 2
    parts = []
    for start in range(0, len(points), ROWS_BATCH_SIZE):
        parts.append(_largest(product(points[start : start + ROWS_BATCH_SIZE], centres), halves, count))
    return np.concatenate(parts)


@parallel_kernel
def _largest(products: Floats, offsets: Floats, count: int) -> Indices:
    """For each row, the columns with the largest `products - offsets`, in falling order."""
    columns = np.zeros((len(products), count), np.int32)
    for r in prange(len(products)):
        best = np.full(count, -np.inf)
        for c in range(len(offsets)):
            value = products[r, c] - offsets[c]
            place = count - 1
            if value > best[place]:
                while place and value > best[place - 1]:
                    best[place] = best[place - 1]
                    columns[r, place] = columns[r, place - 1]
                    place -= 1
                best[place] = value
                columns[r, place] = c
    return columns
