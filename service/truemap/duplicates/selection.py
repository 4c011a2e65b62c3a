"""From pairs of points to groups, and to the choice of what to keep."""

import numpy as np

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.progress import Progress
from truemap.duplicates.vectors import Cutoff, MeasuredPairs, Vectors
from truemap.space.compiled import kernel
from truemap.space.products import BLOCK_ENTRIES, product
from truemap.tables.pairs import PAIR


class BestMatch:
    """For each of n points, the closest pair offered so far."""

    def __init__(self, n: int, cutoff: Cutoff) -> None:
        self._cutoff = cutoff
        self._gaps = np.full(n, np.inf)
        self.pairs = np.zeros(n, PAIR)

    def offer(self, points: Indices, pairs: MeasuredPairs) -> None:
        """Each pair is a match for the point in the same place of `points`. The first of equals wins."""
        dissimilarities = self._cutoff.dissimilarities(pairs)
        better = _improvements(points.astype(np.int32), dissimilarities.copy(), self._gaps)
        self.pairs[points[better]] = pairs[better]

    def found(self) -> Mask:
        return np.isfinite(self._gaps)

    def has(self, point: int) -> bool:
        return self._gaps[point] < np.inf


class Selection:
    """Takes points in order, and keeps each unless it is excluded or matches a point that was kept.

    So in a chain A~B~C, where A and C do not match, B is dropped and C is kept.
    """

    def __init__(self, excluded: Mask, cutoff: Cutoff) -> None:
        self.kept = ~excluded
        self.kept_match = BestMatch(len(excluded), cutoff)
        self._parents = np.arange(len(excluded))

    def add(self, pairs: MeasuredPairs) -> None:
        """Matching pairs with a < b, in rising order of b."""
        _select(pairs["a"].copy(), pairs["b"].copy(), self.kept, self._parents)
        with_kept = pairs[self.kept[pairs["a"]]]
        self.kept_match.offer(with_kept["b"], with_kept)

    def group_of_point(self) -> Indices:
        """The first point of each point's group."""
        return _roots(self._parents)


def weakest_pair(vectors: Vectors, points: Indices, cutoff: Cutoff, progress: Progress) -> tuple[int, int]:
    """The two of these points that are farthest apart, the earlier first."""
    if len(points) <= 2:
        return points[0], points[-1]
    rows = vectors.rows[points].astype(np.float64)
    if cutoff.by_similarity or vectors.metric == "cosine":
        rows *= vectors.to_unit[points, None]
    rows -= rows.mean(axis=0)
    squares = np.einsum("ij,ij->i", rows, rows)
    step = max(1, BLOCK_ENTRIES // 2 // len(rows))
    best = (-1.0, 0, 1)
    for start in range(0, len(rows), step):
        progress("groups", start / len(rows))
        part = slice(start, start + step)
        squared = squares[part, None] + squares[start:] - 2 * product(rows[part], rows[start:])
        np.fill_diagonal(squared, -np.inf)
        first, second = sorted(np.unravel_index(squared.argmax(), squared.shape))
        best = max(best, (squared.max(), start + int(first), start + int(second)))
    return points[best[1]], points[best[2]]


@kernel
def _improvements(points: Indices, dissimilarities: Floats, best: Floats) -> Mask:
    """Which offers are the new best of their point. It updates `best`."""
    before = best[points]
    for offer, point in enumerate(points):
        best[point] = min(best[point], dissimilarities[offer])
    better = np.zeros(len(points), np.bool_)
    taken = np.zeros(len(best), np.bool_)
    for offer, point in enumerate(points):
        if dissimilarities[offer] == best[point] < before[offer] and not taken[point]:
            better[offer] = taken[point] = True
    return better


@kernel
def _select(earlier: Indices, later: Indices, kept: Mask, parents: Indices) -> None:
    for pair in range(len(earlier)):
        if kept[earlier[pair]]:
            kept[later[pair]] = False
        a = _root(parents, earlier[pair])
        b = _root(parents, later[pair])
        parents[max(a, b)] = min(a, b)


@kernel
def _root(parents: Indices, point: int) -> int:
    while parents[point] != point:
        parents[point] = parents[parents[point]]
        point = parents[point]
    return point


@kernel
def _roots(parents: Indices) -> Indices:
    return np.array([_root(parents, point) for point in range(len(parents))])
