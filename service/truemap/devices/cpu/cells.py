"""Cutting many points into overlapping cells, for a neighbour graph that need not be exact."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.space.centres import nearest_centres

CELL_SIZE = 400
TRAINING_ROWS_PER_CELL = 50
ROUNDS = 4
CELLS_PER_POINT = 10


def overlapping_cells(points: Floats) -> Iterator[tuple[Indices, Indices]]:
    """For each k-means cell: its own points, and all that have it among their few nearest. Both rise."""
    count = max(CELLS_PER_POINT + 1, len(points) // CELL_SIZE)
    training = points[np.random.default_rng(0).permutation(len(points))[: count * TRAINING_ROWS_PER_CELL]]
    centres = training[:count]
    for _ in range(ROUNDS):
        members = _membership(nearest_centres(training, centres, 1), count)
        sizes = members.sum(axis=1)[:, None]
        centres = np.where(sizes > 0, members @ training / np.maximum(sizes, 1), centres)
    nearest = nearest_centres(points, centres, CELLS_PER_POINT)
    own, around = (
        np.split(each.indices, each.indptr[1:-1])
        for each in (_membership(nearest[:, :1], count), _membership(nearest, count))
    )
    return ((rows, columns) for rows, columns in zip(own, around, strict=True) if rows.size)


def _membership(cells: Indices, count: int) -> csr_array:
    """(count, n), with a 1 for each of a point's cells."""
    starts = np.arange(0, cells.size + 1, cells.shape[1])
    return csr_array(
        (np.ones(cells.size, np.float32), cells.ravel(), starts), shape=(len(cells), count)
    ).T.tocsr()
