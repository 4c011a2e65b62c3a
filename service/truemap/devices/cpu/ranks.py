"""Exact neighbours and ranks, from a float32 matrix product.

The product gives each squared distance to within a known error bound. That settles nearly every comparison;
the rest are recomputed directly in float64. Distances that are then equal to 30 bits rank by index.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.points import TIE_BITS, squared_distance, tie_key

TASKS = 32
MAX_INSERTION_SORT = 100
FLOAT32_ROUNDOFF = 6e-8
MAX_BUCKETS = 2**14
"""For ranks, which need no whole order. With more, the counts leave the cache."""
SORTING_COST = 30
"""Putting a point in a bucket takes as long as this many vectorised comparisons."""


class Block(NamedTuple):
    """What it takes to estimate the distances from some rows to some columns, and to recompute them."""

    products: Floats
    """(rows, columns) float32 dot products, or else empty."""
    axes: Floats
    """(dim, columns) float32 coordinates, where there are no products."""
    norms: Floats
    """The columns' squared lengths."""
    columns: Indices
    """Which of `points` they are, in rising order."""
    points: Floats


@kernel
def error_bound(squared: float, norm: float, dim: int) -> float:
    """How far off an estimated squared distance may be, from a point of squared length `norm`.

    The estimate is |a|^2 + |b|^2 - 2 a.b. Rounding its terms and its two sums errs by up to 4 units of
    roundoff times |a|^2 + |b|^2. The dot product's `dim` roundings add like a random walk, to sqrt(dim)
    units. And since b = a + (b - a), |b|^2 is at most 2 * (norm + squared).
    """
    return FLOAT32_ROUNDOFF * (4.0 + dim**0.5) * (3.0 * norm + 2.0 * abs(squared)) + 1e-35


@parallel_kernel
def distances(products: Floats, rows: Indices, columns: Indices, points: Floats, norms: Floats) -> Floats:
    """The float32 distances between two lists of points, good to three digits at worst."""
    result = np.empty_like(products)
    column_norms = norms[columns]
    for r in prange(len(rows)):
        norm = norms[rows[r]]
        line = result[r]
        dots = products[r]
        close = np.float32(np.sqrt(_close(norm, points.shape[1])))
        count = np.int32(0)
        for c in range(len(line)):
            squared = norm + column_norms[c] - np.float32(2) * dots[c]
            line[c] = np.sqrt(squared if squared > 0 else np.float32(0))
            count += np.int32(line[c] < close)
        for c in range(len(line) if count else 0):
            if line[c] < close:
                line[c] = np.sqrt(squared_distance(points[rows[r]], points[columns[c]]))
    return result


@parallel_kernel
def nearest(block: Block, rows: Indices, k: int) -> tuple[Indices, Floats]:
    """Each row's k nearest others in order, and their distances. `rows` are places among the columns."""
    neighbors = np.empty((len(rows), k), np.int32)
    lengths = np.empty((len(rows), k), np.float32)
    step = -(-len(rows) // TASKS)
    for task in prange(TASKS):
        _nearest(block, rows, task * step, min(len(rows), (task + 1) * step), neighbors, lengths)
    return neighbors, lengths


@parallel_kernel
def ranks(block: Block, rows: Indices, targets: Indices) -> Indices:
    """The rank of each `targets[r, t]` by distance from `rows[r]`, where the nearest other point has 1."""
    result = np.empty(targets.shape, np.int32)
    step = -(-len(rows) // TASKS)
    for task in prange(TASKS):
        _rank(block, rows, task * step, min(len(rows), (task + 1) * step), targets, result)
    return result


@kernel
def _nearest(block: Block, rows: Indices, start: int, end: int, neighbors: Indices, lengths: Floats) -> None:
    n = len(block.norms)
    dim = block.points.shape[1]
    k = neighbors.shape[1]
    estimates = np.empty(n, np.float32)
    found = np.empty(n + 1, np.uint32)
    ordered = np.empty(n, np.uint32)
    keys = np.empty(n, np.int64)
    for r in range(start, end):
        i = rows[r]
        _estimate(block, r, i, estimates)
        limit = _bound_on_kth(estimates, k)
        limit += 3.0 * error_bound(limit, block.norms[i], dim)
        starts, _ = _bucket_sort(estimates, limit, 2 * n, found, ordered)
        candidates = ordered[: starts[-1]]
        close = _close(block.norms[i], dim)
        _sort_exactly(candidates, estimates, block, i, k, keys)
        for place in range(k):
            j = candidates[place]
            neighbors[r, place] = block.columns[j]
            lengths[r, place] = np.sqrt(_exact(block, i, j) if estimates[j] < close else estimates[j])


@kernel
def _rank(block: Block, rows: Indices, start: int, end: int, targets: Indices, result: Indices) -> None:
    n = len(block.norms)
    dim = block.points.shape[1]
    estimates = np.empty(n, np.float32)
    found = np.empty(n + 1, np.uint32)
    ordered = np.empty(n, np.uint32)
    keys = np.empty(n, np.int64)
    keyed_for = np.zeros(n, np.int32)
    for r in range(start, end):
        i = rows[r]
        norm = block.norms[rows[r]]
        _estimate(block, r, i, estimates)
        limit = 0.0
        for target in targets[r]:
            limit = max(limit, estimates[target])
        limit += 3.0 * error_bound(limit, norm, dim)
        # For a few distant targets, a count for each is quicker than one sort for all.
        counting = targets.shape[1] * n < SORTING_COST * _count_within(estimates, limit)
        if not counting:
            starts, per_unit = _bucket_sort(estimates, limit, MAX_BUCKETS, found, ordered)
        for t, target in enumerate(targets[r]):
            margin = 2.5 * error_bound(estimates[target], norm, dim)
            low = max(estimates[target] - margin, 0.0)
            high = estimates[target] + margin
            if counting:
                nearer, ambiguous = _split_at(estimates, low, high, found)
            else:
                nearer = int(starts[int(low * per_unit)])
                ambiguous = ordered[nearer : starts[int(high * per_unit) + 1]]
            rank = 1 + nearer
            for j in ambiguous:
                if estimates[j] < low:
                    rank += 1
                elif estimates[j] <= high and j != target:
                    for point in (np.int64(j), np.int64(target)):
                        if keyed_for[point] != r + 1:
                            keys[point] = tie_key(_exact(block, i, point))
                            keyed_for[point] = r + 1
                    rank += keys[j] < keys[target] or (keys[j] == keys[target] and j < target)
            result[r, t] = rank


@kernel
def _close(norm: float, dim: int) -> float:
    """The squared distance below which an estimate may have fewer than three good digits."""
    return 1000.0 * error_bound(0.0, norm, dim)


@kernel
def _exact(block: Block, i: int, j: int) -> float:
    return squared_distance(block.points[block.columns[i]], block.points[block.columns[j]])


@kernel
def _estimate(block: Block, r: int, i: int, estimates: Floats) -> None:
    if block.axes.size:
        # With fewer than three axes the last ones repeat, at no weight.
        dim = len(block.axes)
        x = block.axes[0]
        y = block.axes[min(1, dim - 1)]
        z = block.axes[dim - 1]
        xi = x[i]
        yi = y[i]
        zi = z[i]
        has_y = np.float32(dim > 1)
        has_z = np.float32(dim > 2)
        for j in range(len(estimates)):
            dx = x[j] - xi
            dy = y[j] - yi
            dz = z[j] - zi
            estimates[j] = dx * dx + has_y * dy * dy + has_z * dz * dz
    else:
        norms = block.norms
        products = block.products[r]
        norm = block.norms[i]
        for j in range(len(estimates)):
            estimate = norm + norms[j] - np.float32(2.0) * products[j]
            estimates[j] = estimate if estimate > 0 else np.float32(0.0)
    estimates[i] = np.inf


@kernel
def _bound_on_kth(estimates: Floats, k: int) -> float:
    """A value a little above the k-th smallest: the k-th smallest among the minima of interleaved groups."""
    groups = min(len(estimates), max(256, 3 * k))
    minima = estimates[:groups].copy()
    for start in range(groups, len(estimates), groups):
        stripe = estimates[start : start + groups]
        for g in range(len(stripe)):
            minima[g] = stripe[g] if stripe[g] < minima[g] else minima[g]
    # Bisecting with vectorised counts beats a quickselect. The bits of such floats order as they do.
    bits = minima.view(np.int32)
    low = 0
    high = 0x7F7FFFFF
    while high - low > 1 << 12:
        middle = np.int32((low + high) // 2)
        count = np.int32(0)
        for g in range(groups):
            count += np.int32(bits[g] <= middle)
        low, high = (low, int(middle)) if count >= k else (int(middle), high)
    return float(np.int32(high).view(np.float32))


@kernel
def _count_within(estimates: Floats, limit: float) -> int:
    count = np.int32(0)
    bound = np.float32(limit)
    for j in range(len(estimates)):
        count = np.int32(count + (estimates[j] <= bound))
    return int(count)


@kernel
def _split_at(estimates: Floats, low: float, high: float, found: Indices) -> tuple[int, Indices]:
    """How many points are below `low`, and those from there to `high`, unless that is only the one sought."""
    start = np.float32(low)
    end = np.float32(high)
    below = np.int32(0)
    within = np.int32(0)
    for j in range(len(estimates)):
        below = np.int32(below + (estimates[j] < start))
        within = np.int32(within + (estimates[j] <= end))
    return int(below), found[: _gather(estimates, start, end, found) if within > below + 1 else 0]


@kernel
def _gather(estimates: Floats, low: np.float32, high: np.float32, found: Indices) -> int:
    """List the points from `low` to `high` in `found`. Returns how many."""
    # The bits of such floats order as they do, and one unsigned comparison tests both ends.
    bits = estimates.view(np.uint32)
    least = np.float32(low).view(np.uint32)
    width = np.uint32(np.float32(high).view(np.uint32) - least)
    count = np.uint64(0)
    words = np.zeros(len(bits) // 8 + 1, np.uint64)
    hits = words.view(np.uint8)
    for j in range(len(bits)):
        hits[j] = np.uint32(bits[j] - least) <= width
    for place, word in enumerate(words):  # eight at a time, since most have nothing
        while word:
            found[count] = 8 * place + (trailing_zeros(word) >> 3)
            count = count + np.uint64(1)
            word = word & (word - np.uint64(1))
    return int(count)


@kernel
def _bucket_sort(
    estimates: Floats, limit: float, max_buckets: int, found: Indices, ordered: Indices
) -> tuple[Indices, float]:
    """Put the points within `limit` into `ordered`, grouped by the bucket int(estimate * per_unit).

    Returns where each bucket starts, with the total last, and `per_unit`.
    """
    count = _gather(estimates, np.float32(0), np.float32(limit), found)
    n_buckets = min(2 * count, max_buckets)
    per_unit = n_buckets / (limit * (1 + 1e-6))  # the limit may have been rounded up
    # Unsigned, so that numba need not allow for negative indices.
    starts = np.zeros(n_buckets + 3, np.uint32)
    ends = starts[1:]
    sizes = starts[2:]
    for j in found[:count]:
        sizes[np.uint32(estimates[j] * per_unit)] += 1
    total = np.uint32(0)
    for bucket in range(len(sizes)):
        total = sizes[bucket] = np.uint32(total + sizes[bucket])
    for j in found[:count]:
        own = np.uint32(estimates[j] * per_unit)
        ordered[ends[own]] = j
        ends[own] += 1
    return starts, per_unit


@kernel
def _sort_exactly(
    candidates: Indices, estimates: Floats, block: Block, i: int, k: int, keys: Indices
) -> None:
    """Finish sorting the first k of the bucketed candidates, by true distance from point i."""
    bits = estimates.view(np.int32)  # the bits of such floats order as they do
    for place, j in enumerate(candidates):
        keys[place] = bits[j]
    _sort_by(keys, candidates)
    start = 0
    while start < k:
        end = start + 1
        while end < len(candidates):
            estimate = estimates[candidates[end]]
            bound = error_bound(estimate, block.norms[i], block.points.shape[1])
            if estimate - estimates[candidates[end - 1]] > 2.5 * bound:
                break
            end += 1
        if end - start > 1:
            run = candidates[start:end]
            for place, j in enumerate(run):
                keys[place] = (tie_key(_exact(block, i, j)) << TIE_BITS) | j
            _sort_by(keys, run)
        start = end


@kernel
def _sort_by(keys: Indices, values: Indices) -> None:
    """Shell's sort, which is quick on what is nearly sorted. numba takes seconds to compile its own sorts."""
    gap = 1
    while gap < len(values) // MAX_INSERTION_SORT:
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, len(values)):
            key = keys[end]
            value = values[end]
            place = end
            while place >= gap and keys[place - gap] > key:
                keys[place] = keys[place - gap]
                values[place] = values[place - gap]
                place -= gap
            keys[place] = key
            values[place] = value
        gap //= 3
