"""How well drawn distances follow the original ones: two correlations and a stress, over pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.findings import Estimate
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


class PairDistances:
    """The distances of some pairs in one space."""

    def __init__(self, points: Points, pairs: Pairs) -> None:
        self.pairs = pairs
        self.values = points.pair_distances(pairs.first, pairs.second)
        order = np.argsort(self.values)
        self.ranks = _mean_ranks(self.values, order, 1)
        self.batch_ranks = self.ranks if pairs.exact else _mean_ranks(self.values, order, BATCHES)
        self.varies = len(order) > 1 and self.ranks[order[0]] < self.ranks[order[-1]]

    def spearman(self, other: "PairDistances") -> Estimate:
        if not (self.varies and other.varies):
            return Estimate(value=None)
        return self._estimate(_correlation, (self.ranks, other.ranks), (self.batch_ranks, other.batch_ranks))

    def pearson(self, other: "PairDistances") -> Estimate:
        if not (self.varies and other.varies):
            return Estimate(value=None)
        return self._estimate(_correlation, (self.values, other.values))

    def scale_normalized_stress(self, other: "PairDistances") -> Estimate:
        """sqrt(sum((D - a * d)^2) / sum(D^2)) at the best scale a, where `other` has the drawn d."""
        if not (self.values.any() and other.values.any()):
            return Estimate(value=None)
        return self._estimate(_stress, (self.values, other.values), least=0.0)

    def _estimate(
        self,
        measure: Callable[[Floats, Floats], float],
        whole: tuple[Floats, Floats],
        batched: tuple[Floats, Floats] | None = None,
        least: float = -1.0,
    ) -> Estimate:
        value = measure(*whole)
        if self.pairs.exact:
            return Estimate(value=value)
        # The spread between batches gives the error, with no assumption about the distances' distribution.
        batches = [
            measure(*(side[batch::BATCHES].copy() for side in batched or whole)) for batch in range(BATCHES)
        ]
        half = half_width(np.array(batches))
        return Estimate(value=value, interval=(max(least, value - half), min(1.0, value + half)))


def _stress(true: Floats, drawn: Floats) -> float:
    errors = true - drawn * (true @ drawn / (drawn @ drawn or 1.0))
    return float(np.sqrt(errors @ errors / (true @ true or 1.0)))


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
