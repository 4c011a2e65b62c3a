"""The matrix product behind every block of distances."""

import numpy as np
from numba import get_num_threads, prange

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`.

    BLAS is held to one thread, so that it does not fight the kernels' threads. They share this work instead.
    """
    result = np.empty((len(left), len(right)), left.dtype)
    _fill(np.ascontiguousarray(left), np.ascontiguousarray(right), result, get_num_threads())
    return result


@parallel_kernel
def _fill(left: Floats, right: Floats, result: Floats, threads: int) -> None:
    step = -(-len(left) // threads)
    for thread in prange(threads):
        start = thread * step
        if start < len(left):
            np.dot(left[start : start + step], right.T, result[start : start + step])
