"""What is kept of a stream of pairs: exact counts, the closest matches, and those nearest to the line."""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.limits import LIMITS
from truemap.duplicates.vectors import Limit, Pairs, Vectors
from truemap.tables.pairs import PAIR
from truemap.tables.validation import MAX_VALUE

KEPT_PAIRS = 5_000_000
NEAR_THE_LINE = 5
CHEAP_SEARCH = 10**10
"""In multiplications."""
PROBED_ROWS = 60
SIMILARITIES = np.array(
    [1, 0.999, 0.995, 0.99, 0.98, 0.97, 0.96, 0.95, 0.925, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5]
)
SHARES_OF_A_DISTANCE = np.array([0, 0.25, 0.5, 0.75, 1, 1.25, 1.5])
MAX_DISTANCE = 2 * MAX_VALUE * LIMITS.dimensions**0.5


class Closest:
    """The `most` pairs with the least gaps, of all that were added."""

    def __init__(self, limit: Limit, most: int = KEPT_PAIRS, sign: int = 1) -> None:
        self._limit = limit
        self._most = most
        self._sign = sign
        self._parts = [np.empty(0, PAIR)]
        self._count = 0

    def add(self, pairs: Pairs) -> None:
        self._parts.append(self._best(pairs))
        self._count += len(self._parts[-1])
        if self._count > 2 * self._most:
            self._parts = [self._best(np.concatenate(self._parts))]
            self._count = self._most

    def sorted(self) -> Pairs:
        pairs = self._best(np.concatenate(self._parts))
        return pairs[np.lexsort((pairs["b"], pairs["a"], self._sign * self._limit.gaps(pairs)))]

    def _best(self, pairs: Pairs) -> Pairs:
        if len(pairs) <= self._most:
            return pairs
        return pairs[np.argpartition(self._sign * self._limit.gaps(pairs), self._most)[: self._most]]


class Counts:
    """The number of pairs within each of some rising gaps."""

    def __init__(self, gaps: Floats) -> None:
        self.gaps = gaps
        self._between = np.zeros(len(gaps) + 1, np.int64)

    def add(self, gaps: Floats, weights: Indices) -> None:
        np.add.at(self._between, np.searchsorted(self.gaps, gaps), weights)

    def totals(self) -> Indices:
        return np.cumsum(self._between[:-1])


class PairStats:
    def __init__(self, limit: Limit, ladder: Floats) -> None:
        self.limit = limit
        self.counts = Counts(ladder)
        self.matches = Closest(limit)
        self.just_inside = Closest(limit, NEAR_THE_LINE, sign=-1)
        self.just_outside = Closest(limit, NEAR_THE_LINE)

    def add(self, pairs: Pairs, weights: Indices) -> Pairs:
        """Returns those of the pairs that match."""
        gaps = self.limit.gaps(pairs)
        self.counts.add(gaps, weights)
        inside = pairs[gaps <= self.limit.gap]
        self.matches.add(inside)
        self.just_inside.add(inside)
        self.just_outside.add(pairs[gaps > self.limit.gap])
        return inside

    @property
    def n_pairs(self) -> int:
        return int(self.counts.totals()[np.searchsorted(self.counts.gaps, self.limit.gap)])


def ladder_around(limit: Limit, vectors: Vectors) -> Floats:
    """Rising gaps on both sides of the limit, and the limit's own."""
    if limit.by_similarity:
        below_one = 1 + limit.gap
        loosest = 1 - max(0.05, min(2.5 * below_one, below_one + 0.1))
        steps = -SIMILARITIES[loosest - 1e-9 <= SIMILARITIES]
    else:
        rows = np.arange(min(100, len(vectors)))
        usual = np.median(vectors.measure(rows, rows[::-1] + len(vectors) - len(rows))["distance"])
        steps = SHARES_OF_A_DISTANCE * min(limit.gap or float(f"{usual / 10:.1g}"), MAX_DISTANCE)
    return np.unique(np.append(steps, limit.gap))


def reach_past(limit: Limit, ladder: Floats, vectors: Vectors, other: Vectors, n_other: int) -> Limit:
    """How far to search: to the ladder's end, and where that is cheap, until some pairs lie outside.

    `other` is a piece of the `n_other` rows that will be searched.
    """
    reach = ladder[-1]
    if len(vectors) * n_other * vectors.rows.shape[1] <= CHEAP_SEARCH:
        a, b = np.meshgrid(_spread_rows(vectors), _spread_rows(other))
        gaps = limit.gaps(vectors.measure(a.ravel(), b.ravel(), other))
        # Twice as many as are shown, since within one set each pair comes up twice.
        reach = np.sort(gaps[gaps > limit.gap])[: 2 * NEAR_THE_LINE].max(initial=reach)
    return limit.at(reach)


def _spread_rows(vectors: Vectors) -> Indices:
    return np.unique(np.linspace(0, len(vectors) - 1, PROBED_ROWS, dtype=int))
