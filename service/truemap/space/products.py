"""The matrix product behind every block of distances.

BLAS is held to one thread, so that it does not fight the kernels' threads. They share its work instead.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import get_num_threads, prange

from truemap.contract.arrays import Floats
from truemap.space.compiled import parallel_kernel

TILE = 256
STRIP = 1024
BLOCK_ENTRIES = 2**24
"""The most entries of one block of products."""


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`."""
    result = np.empty((len(left), len(right)), left.dtype)
    left = np.ascontiguousarray(left)
    right = np.ascontiguousarray(right)
    # BLAS first copies what it is given, so the threads share out the longer side.
    if len(right) > max(len(left), STRIP * get_num_threads()):
        _fill_by_columns(left, right, result)
    else:
        _fill_by_rows(left, right, result, get_num_threads())
    return result


def gram(rows: Floats) -> Floats:
    """`rows @ rows.T`, at half the cost."""
    if len(rows) <= 2 * TILE:
        return product(rows, rows)
    result = np.empty((len(rows), len(rows)), rows.dtype)
    _fill_symmetric(rows, result, np.column_stack(np.triu_indices(-(-len(rows) // TILE))) * TILE)
    return result


def scatter(rows: Floats) -> Floats:
    """`rows.T @ rows`. NumPy's own product is symmetric, and so takes half the time of a kernel's."""
    with ThreadPoolExecutor(get_num_threads()) as threads:
        parts = np.array_split(rows, get_num_threads())
        return np.sum(list(threads.map(lambda part: part.T @ part, parts)), axis=0)


@parallel_kernel
def _fill_by_rows(left: Floats, right: Floats, result: Floats, threads: int) -> None:
    step = -(-len(left) // threads)
    for thread in prange(threads):
        start = thread * step
        if start < len(left):
            np.dot(left[start : start + step], right.T, result[start : start + step])


@parallel_kernel
def _fill_by_columns(left: Floats, right: Floats, result: Floats) -> None:
    for index in prange(-(-len(right) // STRIP)):
        start = index * STRIP
        strip = np.dot(left, right[start : start + STRIP].T)
        for r in range(len(left)):
            line = result[r, start : start + STRIP]
            source = strip[r]
            for c in range(len(source)):
                line[c] = source[c]


@parallel_kernel
def _fill_symmetric(rows: Floats, result: Floats, corners: Floats) -> None:
    for index in prange(len(corners)):
        top, left = corners[index]
        tile = np.dot(rows[top : top + TILE], rows[left : left + TILE].T)
        height, width = tile.shape
        for r in range(height):
            line = result[top + r, left : left + width]
            source = tile[r]
            for c in range(width):
                line[c] = source[c]
        for first in range(0, height if top != left else 0, 16):  # a strip at a time stays in the cache
            strip = tile[first : first + 16]
            for c in range(width):
                line = result[left + c, top + first : top + first + len(strip)]
                for r in range(len(strip)):
                    line[r] = strip[r, c]
