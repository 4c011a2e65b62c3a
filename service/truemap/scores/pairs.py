"""The scores that compare the distances of pairs in two spaces."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.scores import PAIR_SCORES, Estimate, Score
from truemap.scores import formulas
from truemap.scores.formulas import PairSample
from truemap.scores.intervals import half_width
from truemap.space.compiled import kernel
from truemap.space.points import Points, tie_key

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
        distances = points.pair_distances(pairs.first, pairs.second)
        order = np.argsort(distances)
        self.whole = PairSample(distances, _mean_ranks(distances, order, 1))
        self.batches: list[PairSample] = []
        """Equal parts of the pairs, if those are a sample."""
        if not pairs.exact:
            ranks = _mean_ranks(distances, order, BATCHES)
            self.batches = [
                PairSample(distances[at::BATCHES].copy(), ranks[at::BATCHES].copy()) for at in range(BATCHES)
            ]


def score_pairs(true: PairDistances, drawn: PairDistances) -> dict[str, Estimate]:
    return {score.name: _estimate(score, true, drawn) for score in PAIR_SCORES}


def _estimate(score: Score, true: PairDistances, drawn: PairDistances) -> Estimate:
    formula = vars(formulas)[score.name]
    value = formula(true.whole, drawn.whole)
    if value is None or not true.batches:
        return Estimate(value=value)
    # The spread between batches gives the error, with no assumption about the distances' distribution.
    by_batch = [
        formula(ours, theirs) or 0.0 for ours, theirs in zip(true.batches, drawn.batches, strict=True)
    ]
    half = half_width(np.array(by_batch))
    return Estimate(value=value, interval=(max(score.least, value - half), min(1.0, value + half)))


@kernel
def _mean_ranks(values: Floats, order: Indices, batches: int) -> Floats:
    """Ranks within interleaved batches, given the `order` that sorts the values. Ties share a mean rank."""
    ranks = np.empty(len(values))
    below = np.zeros(batches)
    tied = np.zeros(batches)
    start = 0
    while start < len(order):
        key = tie_key(values[order[start]])
        end = start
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
