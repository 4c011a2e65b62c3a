"""Which labels are near each other in a space. Every row counts here, copies too."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.quality.neighborhoods import rows_to_score
from truemap.space.compiled import kernel
from truemap.space.points import Points

NEAREST = 5


@dataclass(frozen=True)
class Membership:
    """`counts[p, c]` is the number of rows at point p that have the label `names[c]`."""

    names: list[str]
    counts: csr_array

    @classmethod
    def of(cls, labels: list[str | None], point_of_row: Indices) -> "Membership":
        names = sorted({label for label in labels if label is not None})
        code_of: dict[str | None, int] = {name: code for code, name in enumerate(names)}
        codes = np.array([code_of.get(label, -1) for label in labels])
        labelled = codes >= 0
        entries = np.ones(labelled.sum()), (point_of_row[labelled], codes[labelled])
        return cls(names, csr_array(entries, shape=(point_of_row.max() + 1, len(names))))

    def only(self, names: list[str]) -> "Membership":
        return Membership(names, self.counts[:, [self.names.index(name) for name in names]])

    def centroids(self, places: Floats) -> Floats:
        """From (runs, points, axes) to (runs, classes, axes)."""
        return np.stack([self.counts.T @ run for run in places]) / self.counts.sum(axis=0)[:, None]


class Company:
    """The labels of the nearest labelled rows, for the rows at some labelled points: by default, at all.

    Where only some of the copies at a point fit among the k nearest, each counts in part.
    """

    def __init__(
        self, points: Points, membership: Membership, most: int = NEAREST, at: Indices | None = None
    ) -> None:
        counts, labelled = membership.counts, np.flatnonzero(membership.counts.sum(axis=1))
        if len(labelled) < len(points):
            points, counts = Points(points.array[labelled]), counts[labelled]
        scored = rows_to_score(len(points), exact=False) if at is None else np.searchsorted(labelled, at)
        rings = scored[:, None]
        if k := min(most, len(points) - 1):
            rings = np.hstack([rings, points.neighbors(scored, k).indices])
        groups = counts[scored].tocoo()  # the rows with one point and one label
        self._counts, self._rings = counts, rings[groups.row]
        self._codes, self._sizes = groups.col.astype(int), groups.data

    def hit(self, k: int, code: int | None = None) -> float:
        """The share of the k nearest that have a row's own label: for all rows, or for those of one class."""
        chosen = slice(None) if code is None else self._codes == code
        counts = self._counts
        shares = _shares(
            self._rings[chosen], self._codes[chosen], counts.indptr, counts.indices, counts.data, k
        )
        return float(np.average(shares, weights=self._sizes[chosen]))

    def commonest_other(self, code: int) -> int:
        """The other class that is most often among the nearest to this one's rows."""
        votes = self._counts[self._rings[self._codes == code].ravel()].sum(axis=0)
        votes[code] = -1
        return int(votes.argmax())


@kernel
def _shares(
    rings: Indices, codes: Indices, starts: Indices, labels: Indices, counts: Floats, k: int
) -> Floats:
    """Each ring is a point and then its nearest. The other arrays are those of `Membership.counts`."""
    shares = np.zeros(len(rings))
    for group, code in enumerate(codes):
        hits = taken = 0.0
        for place in range(rings.shape[1]):
            point = rings[group, place]
            same = others = -1.0 if place == 0 else 0.0  # a row is not its own neighbour
            for entry in range(starts[point], starts[point + 1]):
                others += counts[entry]
                same += counts[entry] * (labels[entry] == code)
            fitting = min(others, k - taken)
            hits, taken = hits + fitting * same / max(others, 1.0), taken + fitting
            if taken == k:
                break
        shares[group] = hits / max(taken, 1.0)
    return shares
