"""The islands that a reader sees in a layout: dense patches with visibly empty space between them.

The points are joined along their minimum spanning tree, shortest edge first. As in HDBSCAN, an edge is at
least as long as its ends' spacing, so that a few stray points make no bridge. An edge is a gap, and is left
out, if it is much longer than the usual spacing on both of its sides.
"""

import numpy as np
from scipy.spatial import cKDTree

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel

SPACING_NEIGHBORS = 6
"""A point's spacing is its distance to this neighbour."""
GAP_RATIO = 1.15
GAP_RATIO_BY_CHANCE = 2.0
"""A gap is GAP_RATIO + GAP_RATIO_BY_CHANCE / sqrt(size) spacings wide. Small patches arise by chance."""
VISIBLE_SHARE = 0.015
"""Of the plot's diagonal. A narrower gap is lost among the markers."""


def find_islands(layout: Floats, min_size: int) -> Indices:
    """For each point of a layout of up to three dimensions, its island's number."""
    low, high = np.quantile(layout, [0.01, 0.99], axis=0, method="nearest")
    diagonal = np.linalg.norm(high - low)
    if len(layout) < 2 * min_size or not diagonal:
        return np.zeros(len(layout), int)
    places = np.clip((layout - low) / diagonal, -1e6, 1e6)
    spacing = cKDTree(places).query(places, [1 + min(SPACING_NEIGHBORS, min_size - 1)])[0][:, 0]
    axes = np.zeros((3, len(places)), np.float32)
    axes[: places.shape[1]] = places.T
    first, second, lengths = _spanning_tree(axes, np.square(spacing).astype(np.float32))
    return np.unique(_join(first, second, lengths, spacing, min_size), return_inverse=True)[1]


@kernel
def _spanning_tree(axes: Floats, squared_spacing: Floats) -> tuple[Indices, Indices, Floats]:
    """Prim's algorithm. It overwrites its inputs, keeping the points outside the tree at their front."""
    n = len(squared_spacing)
    x, y, z = axes[0], axes[1], axes[2]
    point = np.arange(n).astype(np.int32)
    parent = np.zeros(n, np.int32)
    nearest = np.full(n, np.float32(1e30))
    first = np.empty(n - 1, np.int32)
    second = np.empty(n - 1, np.int32)
    lengths = np.empty(n - 1)
    latest = 0
    for n_outside in range(n - 1, 0, -1):
        px, py, pz = x[latest], y[latest], z[latest]
        least = squared_spacing[latest]
        joined = point[latest]
        for values in (x, y, z, squared_spacing, nearest):
            values[latest] = values[n_outside]
        point[latest] = point[n_outside]
        parent[latest] = parent[n_outside]
        for i in range(n_outside):
            squared = max((x[i] - px) ** 2 + (y[i] - py) ** 2 + (z[i] - pz) ** 2, least, squared_spacing[i])
            parent[i] = joined if squared < nearest[i] else parent[i]
            nearest[i] = min(squared, nearest[i])
        latest = _place_of_least(nearest[:n_outside])
        first[n_outside - 1] = point[latest]
        second[n_outside - 1] = parent[latest]
        lengths[n_outside - 1] = np.sqrt(nearest[latest])
    return first, second, lengths


@kernel
def _place_of_least(values: Floats) -> int:
    """For floats that are not negative. They order as their bits do, and a minimum of integers vectorises."""
    bits = values.view(np.int32)
    least = bits[0]
    for i in range(len(bits)):
        least = min(least, bits[i])
    place = 0
    while bits[place] != least:
        place += 1
    return place


@kernel
def _join(first: Indices, second: Indices, lengths: Floats, spacing: Floats, min_size: int) -> Indices:
    """Union-find. Returns each point's root."""
    parent = np.arange(len(spacing))
    sizes = np.ones(len(spacing))
    total_spacing = spacing.copy()
    for edge in np.argsort(lengths):
        a = _root(parent, first[edge])
        b = _root(parent, second[edge])
        smaller = min(sizes[a], sizes[b])
        usual = max(total_spacing[a] / sizes[a], total_spacing[b] / sizes[b])
        wide = max(VISIBLE_SHARE, usual * (GAP_RATIO + GAP_RATIO_BY_CHANCE / np.sqrt(smaller)))
        if smaller < min_size or lengths[edge] < wide:
            parent[a] = b
            sizes[b] += sizes[a]
            total_spacing[b] += total_spacing[a]
    return np.array([_root(parent, point) for point in range(len(parent))])


@kernel
def _root(parent: Indices, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point
