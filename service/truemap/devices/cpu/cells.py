"""Cutting many points into overlapping cells, for a neighbour graph that need not be exact."""

from collections.abc import Iterator

import numpy as np
from numba import prange
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import parallel_kernel
from truemap.space.products import product

CELL_SIZE = 400
TRAINING_ROWS_PER_CELL = 50
ROUNDS = 4
CELLS_PER_POINT = 10
ROWS_BATCH_SIZE = 4096


def overlapping_cells(points: Floats) -> Iterator[tuple[Indices, Indices]]:
    """For each k-means cell: its own points, and all that have it among their few nearest. Both rise."""
    count = max(CELLS_PER_POINT + 1, len(points) // CELL_SIZE)
    training = points[np.random.default_rng(0).permutation(len(points))[: count * TRAINING_ROWS_PER_CELL]]
    centres = training[:count]
    for _ in range(ROUNDS):
        members = _membership(_nearest_cells(training, centres, 1), count)
        sizes = members.sum(axis=1)[:, None]
        centres = np.where(sizes > 0, members @ training / np.maximum(sizes, 1), centres)
    nearest = _nearest_cells(points, centres, CELLS_PER_POINT)
    own, around = (
        np.split(each.indices, each.indptr[1:-1])
        for each in (_membership(nearest[:, :1], count), _membership(nearest, count))
    )
    return ((rows, columns) for rows, columns in zip(own, around, strict=True) if rows.size)


def _nearest_cells(points: Floats, centres: Floats, count: int) -> Indices:
    """(n, count) cells, the nearest first."""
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


def _membership(cells: Indices, count: int) -> csr_array:
    """(count, n), with a 1 for each of a point's cells."""
    starts = np.arange(0, cells.size + 1, cells.shape[1])
    return csr_array(
        (np.ones(cells.size, np.float32), cells.ravel(), starts), shape=(len(cells), count)
    ).T.tocsr()
