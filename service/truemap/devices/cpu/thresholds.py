"""Finding the few large entries of a matrix."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import parallel_kernel


@parallel_kernel
def at_least(scores: Floats, least: Floats) -> tuple[Indices, Indices]:
    """Where a score is not below its row's `least`. One that overflowed to NaN passes, to be measured."""
    counts = np.zeros(len(scores) + 1, np.int64)
    for r in prange(len(scores)):
        row = scores[r]
        bound = least[r]
        below = np.int32(0)
        for c in range(len(row)):
            below += np.int32(row[c] < bound)
        counts[r + 1] = len(row) - below
    starts = np.cumsum(counts)
    rows = np.empty(starts[-1], np.int32)
    columns = np.empty(starts[-1], np.int32)
    for r in prange(len(scores)):
        found = starts[r]
        bound = least[r]
        for first in range(0, scores.shape[1] if counts[r + 1] else 0, 128):
            stretch = scores[r, first : first + 128]
            below = np.int32(0)
            for c in range(len(stretch)):
                below += np.int32(stretch[c] < bound)
            for c in range(len(stretch) if below < len(stretch) else 0):
                if not stretch[c] < bound:
                    rows[found] = r
                    columns[found] = first + c
                    found += 1
    return rows, columns
