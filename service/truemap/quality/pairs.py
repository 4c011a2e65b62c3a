"""How well drawn distances follow the original ones: Spearman's and Pearson's correlations over pairs."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.reports import Interval
from truemap.quality.intervals import half_width
from truemap.space.compiled import kernel
from truemap.space.points import Points
from truemap.space.ranks import tie_key

BATCHES = 20


@dataclass(frozen=True)
class Pairs:
    first: Indices
    second: Indices
    exact: bool
    """Whether these are all the pairs. If not, they are independent draws."""

    @classmethod
    def among(cls, n: int, most: int) -> "Pairs":
        if n * (n - 1) // 2 <= most:
            return cls(*np.triu_indices(n, 1), exact=True)
        first, step = np.random.default_rng(0).integers([0, 1], n, (most, 2)).T
        return cls(first.copy(), (first + step) % n, exact=False)


@dataclass(frozen=True)
class Correlation:
    value: float | None
    """None where either side has the same distance for every pair."""
    interval: Interval | None = None


class PairDistances:
    """The distances of some pairs in one space."""

    def __init__(self, points: Points, pairs: Pairs) -> None:
        self.pairs = pairs
        self.values = points.pair_distances(pairs.first, pairs.second)
        order = np.argsort(self.values)
        self.ranks = _mean_ranks(self.values, order, 1)
        self.batch_ranks = self.ranks if pairs.exact else _mean_ranks(self.values, order, BATCHES)
        self.varies = len(order) > 1 and self.ranks[order[0]] < self.ranks[order[-1]]

    def spearman(self, other: "PairDistances") -> Correlation:
        return self._correlate(other, (self.ranks, other.ranks), (self.batch_ranks, other.batch_ranks))

    def pearson(self, other: "PairDistances") -> Correlation:
        return self._correlate(other, (self.values, other.values), (self.values, other.values))

    def _correlate(
        self, other: "PairDistances", whole: tuple[Floats, Floats], batched: tuple[Floats, Floats]
    ) -> Correlation:
        if not (self.varies and other.varies):
            return Correlation(None)
        value = _correlation(*whole)
        if self.pairs.exact:
            return Correlation(value)
        # The spread between batches gives the error, with no assumption about the distances' distribution.
        batches = [
            _correlation(*(side[batch::BATCHES].copy() for side in batched)) for batch in range(BATCHES)
        ]
        half = half_width(np.array(batches))
        return Correlation(value, (max(-1.0, value - half), min(1.0, value + half)))


@kernel
def _correlation(a: Floats, b: Floats) -> float:
    mean_a, mean_b = a.mean(), b.mean()
    across = within_a = within_b = 0.0
    for p in range(len(a)):
        across += (a[p] - mean_a) * (b[p] - mean_b)
        within_a += (a[p] - mean_a) ** 2
        within_b += (b[p] - mean_b) ** 2
    return min(1.0, max(-1.0, across / np.sqrt(within_a * within_b))) if within_a * within_b > 0 else 0.0


@kernel
def _mean_ranks(values: Floats, order: Indices, batches: int) -> Floats:
    """Ranks within interleaved batches, given the `order` that sorts the values. Ties share a mean rank."""
    ranks = np.empty(len(values))
    below, tied = np.zeros(batches), np.zeros(batches)
    start = 0
    while start < len(order):
        key, end = tie_key(values[order[start]]), start
        while end < len(order) and tie_key(values[order[end]]) == key:
            tied[order[end] % batches] += 1
            end += 1
        for p in order[start:end]:
            ranks[p] = below[p % batches] + tied[p % batches] / 2
        for p in order[start:end]:
            below[p % batches] += 1
            tied[p % batches] = 0
        start = end
    return ranks
