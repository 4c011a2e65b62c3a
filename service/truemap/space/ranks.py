"""Exact neighbours and ranks, from a float32 matrix product.

The product gives each squared distance to within a known slack. That settles nearly every comparison; the
rest are recomputed directly in float64. Distances that are then equal to 30 bits rank by index.

In each kernel `products[r, j]` is the float32 dot product of `points[rows[r]]` and `points[j]`, and
`norms` holds the points' squared lengths.
"""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel

ROWS_PER_TASK = 16
DROPPED_BITS = 22


@kernel
def squared_distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for axis in range(len(a)):
        total += (a[axis] - b[axis]) ** 2
    return total


@kernel
def tie_key(value: float) -> int:
    """An integer that orders non-negative floats, and is equal for those that differ only by rounding."""
    return (np.float64(value).view(np.int64) + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS  # type: ignore[return-value]


@kernel
def slack(squared: float, norm: float, dim: int) -> float:
    """How far off an estimated squared distance may be, from a point of squared length `norm`.

    The error grows with both points' squared lengths, and the other's is at most 2 * (norm + squared).
    """
    return 6e-8 * (4.0 + np.sqrt(dim)) * (3.0 * norm + 2.0 * abs(squared)) + 1e-35


@kernel
def refined(estimate: float, points: Floats, norms: Floats, i: int, j: int) -> float:
    """A squared distance that is good to three digits at worst. Close pairs are recomputed."""
    if estimate < 1000.0 * slack(estimate, norms[i], points.shape[1]):
        return squared_distance(points[i], points[j])
    return estimate


@parallel_kernel
def nearest(products: Floats, rows: Indices, points: Floats, norms: Floats, k: int) -> tuple[Indices, Floats]:
    """Each row's k nearest other points in order, and their distances: both (len(rows), k)."""
    n = len(points)
    neighbors = np.empty((len(rows), k), np.int32)
    distances = np.empty((len(rows), k), np.float64)
    for task in prange(-(-len(rows) // ROWS_PER_TASK)):
        estimates, found, ordered = np.empty(n, np.float32), np.empty(n, np.int32), np.empty(n, np.int32)
        for r in range(task * ROWS_PER_TASK, min(len(rows), (task + 1) * ROWS_PER_TASK)):
            i = rows[r]
            _estimate(products[r], norms, i, estimates)
            limit = _bound_on_kth(estimates, k)
            limit += 3.0 * slack(limit, norms[i], points.shape[1])
            starts, _ = _bucket_sort(estimates, limit, found, ordered)
            candidates = ordered[: starts[-1]]
            _sort_exactly(candidates, estimates, points, norms, i, k)
            for place in range(k):
                j = candidates[place]
                neighbors[r, place] = j
                distances[r, place] = np.sqrt(refined(estimates[j], points, norms, i, j))
    return neighbors, distances


@parallel_kernel
def ranks(products: Floats, rows: Indices, points: Floats, norms: Floats, targets: Indices) -> Indices:
    """The rank of each `targets[r, t]` by distance from `rows[r]`, where the nearest other point has 1."""
    n, dim = points.shape
    result = np.empty(targets.shape, np.int32)
    for task in prange(-(-len(rows) // ROWS_PER_TASK)):
        estimates, found, ordered = np.empty(n, np.float32), np.empty(n, np.int32), np.empty(n, np.int32)
        keys, keyed_for = np.empty(n, np.int64), np.full(n, -1, np.int32)
        for r in range(task * ROWS_PER_TASK, min(len(rows), (task + 1) * ROWS_PER_TASK)):
            i = rows[r]
            _estimate(products[r], norms, i, estimates)
            limit = 0.0
            for target in targets[r]:
                limit = max(limit, estimates[target])
            limit += 3.0 * slack(limit, norms[i], dim)
            starts, per_unit = _bucket_sort(estimates, limit, found, ordered)
            for t, target in enumerate(targets[r]):
                margin = 2.5 * slack(estimates[target], norms[i], dim)
                low, high = max(estimates[target] - margin, 0.0), estimates[target] + margin
                rank = 1 + starts[int(low * per_unit)]
                for j in ordered[rank - 1 : starts[int(high * per_unit) + 1]]:
                    if estimates[j] < low:
                        rank += 1
                    elif estimates[j] <= high and j != target:
                        for point in (j, target):
                            if keyed_for[point] != r:
                                keys[point] = tie_key(squared_distance(points[i], points[point]))
                                keyed_for[point] = r
                        rank += keys[j] < keys[target] or (keys[j] == keys[target] and j < target)
                result[r, t] = rank
    return result


@kernel
def _estimate(products: Floats, norms: Floats, i: int, estimates: Floats) -> None:
    for j in range(len(estimates)):
        estimate = norms[i] + norms[j] - np.float32(2.0) * products[j]
        estimates[j] = estimate if estimate > 0 else np.float32(0.0)
    estimates[i] = np.inf


@kernel
def _bound_on_kth(estimates: Floats, k: int) -> float:
    """A value a little above the k-th smallest: the k-th smallest among the minima of interleaved groups."""
    groups = min(len(estimates), max(64, 3 * k))
    minima = estimates[:groups].copy()
    for start in range(groups, len(estimates), groups):
        stripe = estimates[start : start + groups]
        for g in range(len(stripe)):
            minima[g] = stripe[g] if stripe[g] < minima[g] else minima[g]
    # Bisecting with vectorised counts beats a quickselect. The bits of such floats order as they do.
    bits = minima.view(np.int32)
    low, high = 0, 0x7F7FFFFF
    while high - low > 1 << 12:
        middle = np.int32((low + high) // 2)
        count = np.int32(0)
        for g in range(groups):
            count += np.int32(bits[g] <= middle)
        low, high = (low, int(middle)) if count >= k else (int(middle), high)
    return float(np.int32(high).view(np.float32))


@kernel
def _bucket_sort(estimates: Floats, limit: float, found: Indices, ordered: Indices) -> tuple[Indices, float]:
    """Put the points within `limit` into `ordered`, grouped by the bucket int(estimate * per_unit).

    Returns where each bucket starts, with the total last, and `per_unit`.
    """
    count = 0
    for j in range(len(estimates)):
        found[count] = j
        count += estimates[j] <= limit
    per_unit = 2 * count / limit
    starts = np.zeros(2 * count + 3, np.int32)
    for j in found[:count]:
        starts[int(estimates[j] * per_unit) + 2] += 1
    for bucket in range(2, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for j in found[:count]:
        bucket = int(estimates[j] * per_unit) + 1
        ordered[starts[bucket]] = j
        starts[bucket] += 1
    return starts, per_unit


@kernel
def _sort_exactly(
    candidates: Indices, estimates: Floats, points: Floats, norms: Floats, i: int, k: int
) -> None:
    """Finish sorting the first k of the bucketed candidates, by true distance from point i."""
    if len(candidates) > 4 * k + 64:  # a crowd of near ties, on which an insertion sort would be quadratic
        candidates[:] = candidates[np.argsort(estimates[candidates], kind="mergesort")]
    for end in range(1, len(candidates)):
        j, place = candidates[end], end
        while place > 0 and estimates[candidates[place - 1]] > estimates[j]:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = j
    start = 0
    while start < k:
        end = start + 1
        while end < len(candidates):
            estimate = estimates[candidates[end]]
            if estimate - estimates[candidates[end - 1]] > 2.5 * slack(estimate, norms[i], points.shape[1]):
                break
            end += 1
        if end - start > 1:
            run = np.sort(candidates[start:end])
            keys = np.array([tie_key(squared_distance(points[i], points[j])) for j in run])
            candidates[start:end] = run[np.argsort(keys, kind="mergesort")]
        start = end
