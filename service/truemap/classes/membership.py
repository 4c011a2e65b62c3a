"""Which labels are near each other in a space. Every row counts here, copies too."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from truemap.classes.codes import codes_of
from truemap.contract.arrays import Floats, Indices
from truemap.scores.neighborhoods import points_to_score
from truemap.space.compiled import kernel
from truemap.space.points import Points
from truemap.space.space import Space

NEAREST = 5


@dataclass(frozen=True)
class Membership:
    """`counts[p, c]` is the number of rows at point p that have the label `names[c]`."""

    names: list[str]
    counts: csr_array

    @classmethod
    def of(cls, labels: list[str | None], point_of_row: Indices) -> "Membership":
        names = sorted(label for label in set(labels) if label is not None)
        codes = codes_of(labels, names)
        labelled = codes >= 0
        entries = np.ones(labelled.sum()), (point_of_row[labelled], codes[labelled])
        return cls(names, csr_array(entries, shape=(point_of_row.max() + 1, len(names))))

    def only(self, names: list[str]) -> "Membership":
        return Membership(names, self.counts[:, [self.names.index(name) for name in names]])

    def centroids(self, places: Floats) -> Floats:
        """From (runs, points, axes) to (runs, classes, axes)."""
        return np.stack([self.counts.T @ run for run in places]) / self.counts.sum(axis=0)[:, None]


class NeighborLabels:
    """The labels of the nearest labelled rows, for the rows at some labelled points: by default, at all.

    Where only some of the copies at a point fit among the k nearest, each counts in part.
    """

    def __init__(
        self, space: Space, membership: Membership, max_k: int = NEAREST, at: Indices | None = None
    ) -> None:
        counts = membership.counts
        labelled = np.flatnonzero(membership.counts.sum(axis=1))
        if len(labelled) < len(space):
            space = Space.of(Points(space.points.array[labelled]), space.device, all_pairs=at is None)
            counts = counts[labelled]
        scored = points_to_score(len(space), exact=False) if at is None else np.searchsorted(labelled, at)
        neighbor_ids = scored[:, None]
        if k := min(max_k, len(space) - 1):
            neighbor_ids = np.hstack([neighbor_ids, space.neighbors(scored, k).indices])
        groups = counts[scored].tocoo()  # the rows with one point and one label
        self._counts = counts
        self._neighbor_ids = neighbor_ids[groups.row]
        self._codes = groups.col.astype(int)
        self._sizes = groups.data

    def hit(self, k: int, code: int | None = None) -> float:
        """The share of the k nearest that have a row's own label: for all rows, or for those of one class."""
        chosen = slice(None) if code is None else self._codes == code
        counts = self._counts
        shares = _shares(
            self._neighbor_ids[chosen], self._codes[chosen], counts.indptr, counts.indices, counts.data, k
        )
        return float(np.average(shares, weights=self._sizes[chosen]))

    def commonest_other(self, code: int) -> int:
        """The other class that is most often among the nearest to this one's rows."""
        votes = self._counts[self._neighbor_ids[self._codes == code].ravel()].sum(axis=0)
        votes[code] = -1
        return int(votes.argmax())


@kernel
def _shares(
    neighbor_ids: Indices, codes: Indices, starts: Indices, labels: Indices, counts: Floats, k: int
) -> Floats:
    """A row of `neighbor_ids` is a point and then its nearest. The rest are `Membership.counts`."""
    shares = np.zeros(len(neighbor_ids))
    for group, code in enumerate(codes):
        hits = taken = 0.0
        for place in range(neighbor_ids.shape[1]):
            point = neighbor_ids[group, place]
            same = others = -1.0 if place == 0 else 0.0  # a row is not its own neighbour
            for entry in range(starts[point], starts[point + 1]):
                others += counts[entry]
                same += counts[entry] * (labels[entry] == code)
            fitting = min(others, k - taken)
            hits = hits + fitting * same / max(others, 1.0)
            taken = taken + fitting
            if taken == k:
                break
        shares[group] = hits / max(taken, 1.0)
    return shares
