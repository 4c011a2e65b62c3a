"""What every method and score works on."""

from dataclasses import dataclass, replace

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.progress import Progress, silent
from truemap.contract.sizes import EXACT_POINTS
from truemap.space.device import Device, Distances
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points


@dataclass(frozen=True)
class Space:
    """Points on a device, and perhaps a neighbour graph of them. A search returns a new space."""

    points: Points
    device: Device
    distances: Distances
    graph: NeighborGraph | None = None

    @classmethod
    def of(cls, points: Points, device: Device, all_pairs: bool = False) -> "Space":
        return cls(points, device, device.distances(points, all_pairs))

    def __len__(self) -> int:
        return len(self.points)

    def neighbors(self, rows: Indices, k: int, progress: Progress = silent) -> NeighborGraph:
        """The exact k nearest of these points: from the graph if it has them, and else by a search."""
        if self._has_exactly(rows, k):
            assert self.graph is not None
            return self.graph.cut(k, rows)
        return self.distances.nearest(rows, k, progress)

    def with_neighbors(self, rows: Indices, k: int, progress: Progress = silent) -> "Space":
        """For several users of the same neighbours to share one search."""
        if not k or self._has_exactly(rows, k):
            return self
        return replace(self, graph=self.distances.nearest(rows, k, progress))

    def ranking(self, rows: Indices, k: int, targets: Indices, progress: Progress) -> tuple["Space", Indices]:
        """`with_neighbors`, and the ranks of these points' `targets`, in one search."""
        if self._has_exactly(rows, k):
            return self, self.distances.ranks(rows, targets, progress)
        graph, ranks = self.distances.nearest_and_ranks(rows, k, targets, progress)
        return replace(self, graph=graph), ranks

    def with_full_graph(self, k: int, progress: Progress = silent) -> "Space":
        """With the neighbours of every point. Above `EXACT_POINTS` they are approximate."""
        k = min(k, len(self) - 1)
        if self.graph and self.graph.k >= k and len(self.graph.rows) == len(self):
            return self
        if k and len(self) > EXACT_POINTS:
            return replace(self, graph=self.distances.approximate_nearest(k, progress))
        return self.with_neighbors(np.arange(len(self)), k, progress)

    def full_graph(self, k: int) -> NeighborGraph:
        """From `with_full_graph`."""
        assert self.graph is not None and self.graph.k >= k and len(self.graph.rows) == len(self)
        return self.graph.cut(k)

    def _has_exactly(self, rows: Indices, k: int) -> bool:
        return self.graph is not None and self.graph.is_exact and self.graph.covers(rows, k)
