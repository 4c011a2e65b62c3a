"""A neighbour graph."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices


@dataclass(frozen=True)
class NeighborGraph:
    """The k nearest others of some points, nearest first."""

    rows: Indices
    """Those points, in rising order."""
    indices: Indices
    """(rows, k)"""
    distances: Floats
    """(rows, k)"""
    is_exact: bool = True
    """An approximate graph misses a few neighbours. Layouts may use one, but no score does."""

    @property
    def k(self) -> int:
        return self.indices.shape[1]

    def covers(self, rows: Indices, k: int) -> bool:
        if k > self.k:
            return False
        has_all_up_to_its_last = self.rows[-1] == len(self.rows) - 1
        return bool(rows[-1] <= self.rows[-1] if has_all_up_to_its_last else np.isin(rows, self.rows).all())

    def cut(self, k: int, rows: Indices | None = None) -> "NeighborGraph":
        """The k nearest of these of its points, by default of all."""
        if rows is None or len(rows) == len(self.rows):
            return NeighborGraph(self.rows, self.indices[:, :k], self.distances[:, :k], self.is_exact)
        places = np.searchsorted(self.rows, rows)
        return NeighborGraph(rows, self.indices[places, :k], self.distances[places, :k], self.is_exact)
