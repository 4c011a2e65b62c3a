"""The groups that the data itself has, found without a look at any layout.

The neighbour graph is cut into many small pieces. Then the two clusters that are most densely linked are
merged, again and again, unless the data has a valley between them. The valley that it takes rises in stages,
so that clusters have grown before the close cases are decided.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress
from truemap.groups.valleys import Graph, Seam, gap_strength
from truemap.space.compiled import kernel
from truemap.space.graph import NeighborGraph
from truemap.space.space import Space

N_NEIGHBORS = 10
PIECE_SIZE = 6
STAGES = (0.3, 0.6, 1.0)
"""The strength that a gap needs at each stage."""
FAR_LINK = 0.01
"""The weight of a link to one of the next N_NEIGHBORS. A chain often breaks by chance without those."""
UNTESTED = -1.0


class DataGroups:
    def __init__(self, space: Space, progress: Progress) -> None:
        n = len(space)
        k = min(N_NEIGHBORS, min_group_size(n), (n - 1) // 2)
        self._points = space.points.array
        self._links = _Links(space.neighbors(np.arange(n), 2 * k), k)
        self.nearest = self._links.nearest
        self.piece_of = self.group_of = _pieces(self._links.matrix)
        for done, needed in enumerate(STAGES):
            progress("groups", done / len(STAGES))
            clusters = _Clusters(self._points, self._links, _by_majority(self._links.matrix, self.group_of))
            clusters.merge_all(needed)
            self.group_of = clusters.numbered()
        self.gaps = clusters.gaps()
        """(groups, groups) the strength of each gap. It is infinite between groups that do not touch."""

    def merged_where_no_gap(self, cluster_of: Indices, needed: float) -> Indices:
        """The same test for other clusters of these points, such as a plot's islands."""
        clusters = _Clusters(self._points, self._links, cluster_of.copy())
        clusters.merge_all(needed)
        return clusters.numbered()


def min_group_size(n: int) -> int:
    return int(np.clip(n // 8, 4, 10))


class _Links:
    """From each point to its neighbours, those in the densest places first."""

    def __init__(self, graph: NeighborGraph, k: int) -> None:
        n = len(graph.indices)
        self.nearest = graph.indices[:, :k]
        first = np.arange(n).repeat(graph.k)
        second = graph.indices.ravel()
        is_near = np.tile(np.arange(graph.k) < k, n)
        directed = csr_array((np.ones(n * k), (first[is_near], second[is_near])), shape=(n, n))
        self.matrix = directed + directed.T
        self.graph = Graph(self.matrix.indptr.astype(np.int64), self.matrix.indices.astype(np.int64))
        spacing = graph.distances[:, k - 1]
        order = np.lexsort([np.maximum(spacing[first], spacing[second]), ~is_near])
        self.first = first[order]
        self.second = second[order]
        self.weights = np.where(is_near[order], 1.0, FAR_LINK)


class _Clusters:
    """The matrices have a row and a column for each cluster, and a merge empties those of the second."""

    def __init__(self, points: Floats, links: _Links, cluster_of: Indices) -> None:
        self._points = points
        self._links = links
        self._cluster_of = cluster_of
        self._sizes = np.bincount(cluster_of).astype(float)
        shape = (len(self._sizes), len(self._sizes))
        crossing = np.flatnonzero(cluster_of[links.first] != cluster_of[links.second])
        ends = cluster_of[links.first[crossing]], cluster_of[links.second[crossing]]
        n_links = np.zeros(shape)
        np.add.at(n_links, ends, links.weights[crossing])
        self._n_links = n_links + n_links.T
        densest_link = np.full(shape, len(links.first))
        np.minimum.at(densest_link, ends, crossing)
        self._densest_link = np.minimum(densest_link, densest_link.T)
        self._strength = np.full(shape, UNTESTED)
        self._priority = self._n_links / np.outer(self._sizes, self._sizes)

    def merge_all(self, needed: float) -> None:
        """Until all the clusters that touch have a gap of this strength between them."""
        while True:
            a, b = divmod(int(self._priority.argmax()), len(self._sizes))
            if not self._priority[a, b]:
                return
            strength = self._gap_between(a, b)
            if strength < needed:
                self._merge(a, b)
            else:
                self._strength[a, b] = self._strength[b, a] = strength
                self._priority[a, b] = self._priority[b, a] = 0

    def numbered(self) -> Indices:
        return np.unique(self._cluster_of, return_inverse=True)[1]

    def gaps(self) -> Floats:
        left = np.unique(self._cluster_of)
        strength = self._strength[np.ix_(left, left)]
        return np.where(strength == UNTESTED, np.inf, strength)

    def _gap_between(self, a: int, b: int) -> float:
        smaller = min(self._sizes[a], self._sizes[b])
        if smaller < min_group_size(len(self._points)):
            return 0.0
        link = self._densest_link[a, b]
        n_links = self._n_links[a, b]
        leak = n_links / (smaller * self._links.nearest.shape[1])
        seam = Seam(int(self._links.first[link]), int(self._links.second[link]), n_links, leak)
        return gap_strength(self._points, self._links.graph, self._cluster_of, seam)

    def _merge(self, a: int, b: int) -> None:
        self._cluster_of[self._cluster_of == b] = a
        self._sizes[a] += self._sizes[b]
        n_links = self._n_links[a] + self._n_links[b]
        n_links[[a, b]] = 0
        densest_link = np.minimum(self._densest_link[a], self._densest_link[b])
        _set_both_ways(self._n_links, a, n_links)
        _set_both_ways(self._densest_link, a, densest_link)
        _set_both_ways(self._strength, a, UNTESTED)
        _set_both_ways(self._priority, a, n_links / (self._sizes[a] * self._sizes))
        _set_both_ways(self._n_links, b, 0.0)
        _set_both_ways(self._priority, b, 0.0)


def _set_both_ways(matrix: Floats | Indices, cluster: int, values: Floats | Indices | float) -> None:
    matrix[cluster] = matrix[:, cluster] = values


def _pieces(links: csr_array) -> Indices:
    """Each piece that is too small joins its closest, in rounds. Shared neighbours make a link count more."""
    weights = csr_array((links @ links).multiply(links) + links)
    volumes = weights.sum(axis=1)
    sizes = np.ones(len(volumes))
    piece_of = np.arange(len(volumes))
    while True:
        weights.setdiag(0)
        small = np.flatnonzero((sizes < PIECE_SIZE) & (weights.sum(axis=1) > 0))
        if not len(small):
            return piece_of
        closest = _largest_in_each_row(csr_array(weights.multiply(1 / volumes)))
        joins = csr_array((np.ones(len(small)), (small, closest[small])), shape=weights.shape)
        _, joined = connected_components(joins, directed=False)
        members = indicator(joined)
        weights = csr_array(members.T @ weights @ members)
        volumes = members.T @ volumes
        sizes = members.T @ sizes
        piece_of = joined[piece_of]


def _by_majority(links: csr_array, cluster_of: Indices) -> Indices:
    """Each point goes to the cluster to which most of its links lead."""
    return np.unique(_largest_in_each_row(links @ indicator(cluster_of)), return_inverse=True)[1]


def indicator(cluster_of: Indices) -> csr_array:
    return csr_array((np.ones(len(cluster_of)), (np.arange(len(cluster_of)), cluster_of)))


def _largest_in_each_row(matrix: csr_array) -> Indices:
    return _argmax_by_row(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data)


@kernel
def _argmax_by_row(starts: Indices, columns: Indices, values: Floats) -> Indices:
    """SciPy's loops over the rows in Python."""
    largest = np.zeros(len(starts) - 1, np.int64)
    for row in range(len(largest)):
        if starts[row] < starts[row + 1]:
            largest[row] = columns[starts[row] + values[starts[row] : starts[row + 1]].argmax()]
    return largest
