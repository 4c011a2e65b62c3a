"""Rows that lie far from all the others."""

from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats, Mask
from truemap.scores.pairs import Pairs
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points

MIN_POINTS = 20
N_NEAREST = 3
CLUMP_SIZE = 15
ORDINARY_SHARE = 0.95
"""The points that are nearest to their `CLUMP_SIZE`-th neighbour. The others do not vouch for each other."""
RANDOM_PAIRS = 2000

# The first two bars hold down chance in many dimensions, and the last three in few. There the rim of a cloud
# is far sparser than its middle, but still near to it.
MIN_SCORE = 1.3
MIN_EXCESS = 2.2
"""Over the median, in units of the step from there to the 90th percentile."""
AS_FAR_AS_RANDOM = 0.85
"""Of the usual distance between random points."""
ISOLATED = 10.0
"""Times the 90th percentile. That is enough between tight groups that lie far apart, down to the next."""
MIN_REACH = 0.25


class Outliers(NamedTuple):
    scores: Floats
    """For each point, its distance to the nearest ordinary ones, over the median of that."""
    stands_out: Mask


def find_outliers(points: Points, graph: NeighborGraph) -> Outliers:
    clump = min(CLUMP_SIZE, graph.k, len(points) // 10)
    reach = graph.distances[:, max(0, clump - 1)]
    is_ordinary = reach <= np.quantile(reach, ORDINARY_SHARE)
    distances = _to_nearest_ordinary(graph, is_ordinary)
    median, high = np.quantile(distances, [0.5, 0.9])
    pairs = Pairs.among(len(points), RANDOM_PAIRS)
    usual = np.median(points.pair_distances(pairs.first, pairs.second))
    bar = max(
        MIN_SCORE * median,
        median + MIN_EXCESS * (high - median),
        np.clip(ISOLATED * high, MIN_REACH * usual, AS_FAR_AS_RANDOM * usual),
    )
    return Outliers(distances / (median or 1.0), (distances > bar) & (len(points) >= MIN_POINTS))


def _to_nearest_ordinary(graph: NeighborGraph, is_ordinary: Mask) -> Floats:
    """The mean distance to a few. Where the graph has too few, its last neighbour stands in."""
    count = min(N_NEAREST, graph.k)
    nearest = graph.distances[:, :count].astype(np.float64)
    rows = np.flatnonzero(~is_ordinary[graph.indices[:, :count]].all(axis=1))  # the others have theirs
    lengths = np.where(is_ordinary[graph.indices[rows]], graph.distances[rows], graph.distances[rows, -1:])
    nearest[rows] = np.sort(lengths, axis=1)[:, :count]
    return nearest.mean(axis=1)
