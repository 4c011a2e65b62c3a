"""The change of coordinates between stored vectors and a prepared space."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numba import get_num_threads, prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import parallel_kernel

CENTRE_SAMPLE = 64
ROWS_BATCH_SIZE = 512


@dataclass(frozen=True)
class Normalization:
    """Moves rows near the origin and rescales them by a power of two, which rounds nothing.

    It is kept apart from the rows so that other rows can pass through the same one.
    """

    centre: Floats
    unit: float
    """The original length of a prepared length of 1."""

    @classmethod
    def around(cls, rows: Floats, order: Indices | None = None) -> "Normalization":
        """With an `order` that depends on content alone, so does the result."""
        order = np.arange(len(rows)) if order is None else order
        # A median, because one wild row would drag a mean away from all the others.
        sample = rows[order[:: max(1, len(order) // CENTRE_SAMPLE)]]
        centre = np.sort(sample, axis=0)[len(sample) // 2].astype(np.float64)
        reach = _reaches(_as_floats(rows), centre).max()
        return cls(centre, float(np.ldexp(1.0, np.frexp(max(reach, 1e-300) if reach else 1.0)[1])))

    def apply(self, rows: Floats, order: Indices | None = None) -> Floats:
        """The rows, or those in `order`, as float64 points."""
        order = np.arange(len(rows)) if order is None else order
        points = np.empty((len(order), len(self.centre)))  # NumPy asks for huge pages, and numba does not
        _move(_as_floats(rows), order, self.centre, 1 / self.unit, points)
        return points


def _as_floats(rows: Floats) -> Floats:
    return np.ascontiguousarray(rows, np.result_type(rows.dtype, np.float32))


@parallel_kernel
def _reaches(rows: Floats, centre: Floats) -> Floats:
    """Each row's largest offset from the centre. The bits of such floats order as they do, and vectorise."""
    reaches = np.empty(len(rows), np.int64)
    for r in prange(len(rows)):
        row = rows[r]
        reach = 0
        for axis in range(len(centre)):
            reach = max(reach, np.float64(abs(row[axis] - centre[axis])).view(np.int64).item())
        reaches[r] = reach
    return reaches.view(np.float64)


@parallel_kernel
def _move(rows: Floats, order: Indices, centre: Floats, per_unit: float, points: Floats) -> None:
    for place in prange(len(order)):
        row = rows[order[place]]
        point = points[place]
        for axis in range(len(centre)):
            point[axis] = (row[axis] - centre[axis]) * per_unit


def unit_rows(vectors: Floats) -> Floats:
    """The non-zero rows at length 1, in float64, whatever their scale."""
    result = np.empty(vectors.shape)

    def fill(start: int) -> None:
        rows = result[start : start + ROWS_BATCH_SIZE]
        rows[:] = vectors[start : start + ROWS_BATCH_SIZE]
        # Dividing by the largest entry keeps the squares in range, and makes most multiples of a row equal.
        rows /= np.maximum(rows.max(axis=1), -rows.min(axis=1))[:, None]
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]

    with ThreadPoolExecutor(get_num_threads()) as threads:
        list(threads.map(fill, range(0, len(vectors), ROWS_BATCH_SIZE)))
    return result
