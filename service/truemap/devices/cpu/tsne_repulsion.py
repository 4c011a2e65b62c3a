"""t-SNE's repulsion between all drawn points, by Barnes and Hut's method for groups of points at a time.

The points are halved again and again into leaves of a few dozen. All of a leaf's points share one list of
sources: nearby points, and distant nodes as single masses. Summing over that list vectorises, which the
classic walk for each point does not.

Nodes are numbered as in a heap: the root is 1, and node i has the children 2i and 2i + 1.
"""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel, parallel_kernel

LEAF_SIZE = 32
LOOSEST = 1.4
LEAVES_PER_TASK = 4
VECTOR_STRIDE = 32
MAX_BINS = 4096
LOW = 0
HIGH = 3
CENTRE = 6
MASS = 9
SIZE = 10
"""A node's columns: its box, its centre of mass, its number of points, and its squared diagonal."""


class Repulsion:
    """A node counts as one mass where its diagonal is below `angle` times its distance.

    It keeps its leaves from one step to the next. As points move, that costs time but no accuracy.
    """

    def __init__(self, n: int, angle: float) -> None:
        self._angle = angle
        self._depth = ((n - 1) // LEAF_SIZE).bit_length()
        self._order = np.arange(n, dtype=np.uint32)
        self._tidy_looseness = 0.0

    def __call__(self, axes: Floats, push: Floats) -> float:
        """With w = 1 / (1 + d^2): put each point's sum of w^2 * difference in `push`, and return w's sum."""
        places, nodes, looseness = _measure(axes, self._order, self._depth)
        if looseness > LOOSEST * self._tidy_looseness:
            self._order = _split(axes, self._depth)
            places, nodes, self._tidy_looseness = _measure(axes, self._order, self._depth)
        in_3d = True if len(axes) == 3 else None
        return float(_push(places, nodes, self._order, self._angle**2, push, in_3d).sum())


@parallel_kernel
def _split(axes: Floats, depth: int) -> Indices:
    """The points leaf by leaf, from splitting each node at the median of its longest side."""
    n = axes.shape[1]
    order = np.arange(n).astype(np.uint32)
    for level in range(depth):
        for task in prange(1 << level):
            node = np.int64(task)
            _sort_along_longest(axes, order[node * n >> level : (node + 1) * n >> level])
    return order


@kernel
def _sort_along_longest(axes: Floats, members: Indices) -> None:
    """Roughly, by counting into bins, which is several times as quick as finding the exact median."""
    longest = -1.0
    low = 0.0
    values = axes[0]
    for along in axes:
        least = most = along[members[0]]
        for member in members:
            least = min(least, along[member])
            most = max(most, along[member])
        if most - least > longest:
            longest = most - least
            low = least
            values = along
    n_bins = min(len(members), MAX_BINS)
    per_unit = (n_bins - 1) / (longest + 1e-30)
    bins = np.empty(len(members), np.uint32)
    starts = np.zeros(n_bins + 1, np.uint32)
    for place, member in enumerate(members):
        bins[place] = min(n_bins - 1, int((values[member] - low) * per_unit))
        starts[bins[place] + 1] += 1
    for at in range(n_bins):
        starts[at + 1] += starts[at]
    for place, member in enumerate(members.copy()):
        members[starts[bins[place]]] = member
        starts[bins[place]] += 1


@parallel_kernel
def _measure(axes: Floats, order: Indices, depth: int) -> tuple[Floats, Floats, float]:
    """The (3, n) coordinates in leaf order, a row for each node, and the leaves' size against the root's."""
    n = len(order)
    leaves = 1 << depth
    places = np.empty((3, n), axes.dtype)
    nodes = np.empty((2 * leaves, SIZE + 1), axes.dtype)
    for leaf in prange(leaves):
        _measure_leaf(axes, order, np.int64(leaf), depth, places, nodes)
    return places, nodes, _measure_branches(nodes)


@kernel
def _measure_leaf(axes: Floats, order: Indices, leaf: int, depth: int, places: Floats, nodes: Floats) -> None:
    start = leaf * len(order) >> depth
    end = (leaf + 1) * len(order) >> depth
    node = nodes[(1 << depth) + leaf]
    node[:] = 0
    node[MASS] = end - start
    places[2, start:end] = 0
    for axis in range(len(axes)):
        low = high = axes[axis, order[start]]
        total = 0.0
        for place in range(start, end):
            value = places[axis, place] = axes[axis, order[place]]
            low = min(low, value)
            high = max(high, value)
            total = total + value
        node[LOW + axis] = low
        node[HIGH + axis] = high
        node[CENTRE + axis] = total / (end - start)
        node[SIZE] += (high - low) ** 2


@kernel
def _measure_branches(nodes: Floats) -> float:
    leaves = len(nodes) // 2
    for row in range(leaves - 1, 0, -1):
        left = nodes[2 * row]
        right = nodes[2 * row + 1]
        nodes[row, MASS] = left[MASS] + right[MASS]
        nodes[row, SIZE] = 0
        for axis in range(3):
            low = min(left[LOW + axis], right[LOW + axis])
            high = max(left[HIGH + axis], right[HIGH + axis])
            nodes[row, LOW + axis] = low
            nodes[row, HIGH + axis] = high
            moment = left[CENTRE + axis] * left[MASS] + right[CENTRE + axis] * right[MASS]
            nodes[row, CENTRE + axis] = moment / nodes[row, MASS]
            nodes[row, SIZE] += (high - low) ** 2
    return np.sqrt(nodes[leaves:, SIZE]).sum() / np.sqrt(nodes[1, SIZE] + 1e-30)


@parallel_kernel
def _push(
    places: Floats, nodes: Floats, order: Indices, squared_angle: float, push: Floats, in_3d: bool | None
) -> Floats:
    """`in_3d` is True or None, since numba compiles away a test for None."""
    n = len(order)
    leaves = len(nodes) // 2
    totals = np.zeros(leaves)
    zero = places.dtype.type(0)
    one = places.dtype.type(1)
    step = max(LEAVES_PER_TASK, leaves // 64)
    for task in prange(-(-leaves // step)):
        sources = np.empty((4, n + VECTOR_STRIDE), places.dtype)
        x = sources[0]
        y = sources[1]
        z = sources[2]
        mass = sources[3]
        for leaf in range(task * step, min(leaves, (task + 1) * step)):
            count = _list_sources(places, nodes, leaves + leaf, squared_angle, sources)
            for place in range(leaf * n // leaves, (leaf + 1) * n // leaves):
                xi = places[0, place]
                yi = places[1, place]
                zi = places[2, place]
                total = push_x = push_y = push_z = zero
                for j in range(count):
                    dx = xi - x[j]
                    dy = yi - y[j]
                    dz = zero
                    if in_3d is not None:
                        dz = zi - z[j]
                    w = one / (one + dx * dx + dy * dy + dz * dz)
                    weighted = w * mass[j]
                    total += weighted
                    push_x += weighted * w * dx
                    push_y += weighted * w * dy
                    push_z += weighted * w * dz
                totals[leaf] += total - 1.0
                push[0, order[place]] = push_x
                push[1, order[place]] = push_y
                if in_3d is not None:
                    push[2, order[place]] = push_z
    return totals


@kernel
def _list_sources(places: Floats, nodes: Floats, target: int, squared_angle: float, sources: Floats) -> int:
    """Fill columns of `sources` with x, y, z and mass, padded to whole vectors. Returns how many."""
    n = np.uint64(places.shape[1])
    leaves = np.uint64(len(nodes) // 2)
    # Unsigned throughout, so that numba need not allow for negative indices.
    one = np.uint64(1)
    count = np.uint64(0)
    node = one
    box = nodes[target]
    while node:
        gap = 0.0
        for axis in range(3):
            centre = nodes[node, CENTRE + axis]
            gap += max(box[LOW + axis] - centre, centre - box[HIGH + axis], 0) ** 2
        if nodes[node, SIZE] < squared_angle * (gap + 0.25):  # w is smooth, even at distance 0
            for column in range(4):
                sources[column, count] = nodes[node, CENTRE + column]
            count += one
        elif node < leaves:
            node <<= one
            continue
        else:
            start = (node - leaves) * n // leaves
            size = np.uint64(nodes[node, MASS])
            for offset in range(size):
                for axis in range(3):
                    sources[axis, count + offset] = places[axis, start + offset]
                sources[3, count + offset] = 1
            count += size
        while node & one:  # on to the next sibling, of this node or of an ancestor
            node >>= one
        node += np.uint64(node > 0)
    padded = -(-int(count) // VECTOR_STRIDE) * VECTOR_STRIDE
    sources[:, int(count) : padded] = 0
    return padded
