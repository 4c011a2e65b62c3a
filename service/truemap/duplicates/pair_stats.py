"""What is kept of a stream of pairs: exact counts, the closest matches, and those nearest to the line."""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.limits import LIMITS
from truemap.duplicates.vectors import Cutoff, MeasuredPairs, Vectors
from truemap.tables.pairs import PAIR
from truemap.tables.validation import MAX_VALUE

MAX_LISTED_PAIRS = 5_000_000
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
    """The `most` pairs with the least dissimilarities, of all that were added."""

    def __init__(self, cutoff: Cutoff, most: int = MAX_LISTED_PAIRS, sign: int = 1) -> None:
        self._cutoff = cutoff
        self._most = most
        self._sign = sign
        self._parts = [np.empty(0, PAIR)]
        self._count = 0

    def add(self, pairs: MeasuredPairs) -> None:
        self._parts.append(self._best(pairs))
        self._count += len(self._parts[-1])
        if self._count > 2 * self._most:
            self._parts = [self._best(np.concatenate(self._parts))]
            self._count = self._most

    def sorted(self) -> MeasuredPairs:
        pairs = self._best(np.concatenate(self._parts))
        return pairs[np.lexsort((pairs["b"], pairs["a"], self._sign * self._cutoff.dissimilarities(pairs)))]

    def _best(self, pairs: MeasuredPairs) -> MeasuredPairs:
        if len(pairs) <= self._most:
            return pairs
        return pairs[
            np.argpartition(self._sign * self._cutoff.dissimilarities(pairs), self._most)[: self._most]
        ]


class Counts:
    """The number of pairs within each of some rising dissimilarities."""

    def __init__(self, dissimilarities: Floats) -> None:
        self.dissimilarities = dissimilarities
        self._between = np.zeros(len(dissimilarities) + 1, np.int64)

    def add(self, dissimilarities: Floats, weights: Indices) -> None:
        np.add.at(self._between, np.searchsorted(self.dissimilarities, dissimilarities), weights)

    def totals(self) -> Indices:
        return np.cumsum(self._between[:-1])


class PairStats:
    def __init__(self, cutoff: Cutoff, reported: Floats) -> None:
        self.cutoff = cutoff
        self.counts = Counts(reported)
        self.matches = Closest(cutoff)
        self.just_inside = Closest(cutoff, NEAR_THE_LINE, sign=-1)
        self.just_outside = Closest(cutoff, NEAR_THE_LINE)

    def add(self, pairs: MeasuredPairs, weights: Indices) -> MeasuredPairs:
        """Returns those of the pairs that match."""
        dissimilarities = self.cutoff.dissimilarities(pairs)
        self.counts.add(dissimilarities, weights)
        inside = pairs[dissimilarities <= self.cutoff.dissimilarity]
        self.matches.add(inside)
        self.just_inside.add(inside)
        self.just_outside.add(pairs[dissimilarities > self.cutoff.dissimilarity])
        return inside

    @property
    def n_pairs(self) -> int:
        return int(
            self.counts.totals()[np.searchsorted(self.counts.dissimilarities, self.cutoff.dissimilarity)]
        )


def reported_cutoffs(cutoff: Cutoff, vectors: Vectors) -> Floats:
    """Rising dissimilarities on both sides of the cutoff, and the cutoff's own."""
    if cutoff.by_similarity:
        one_minus_similarity = 1 + cutoff.dissimilarity
        loosest = 1 - max(0.05, min(2.5 * one_minus_similarity, one_minus_similarity + 0.1))
        steps = -SIMILARITIES[loosest - 1e-9 <= SIMILARITIES]
    else:
        rows = np.arange(min(100, len(vectors)))
        usual = np.median(vectors.measure(rows, rows[::-1] + len(vectors) - len(rows))["distance"])
        steps = SHARES_OF_A_DISTANCE * min(cutoff.dissimilarity or float(f"{usual / 10:.1g}"), MAX_DISTANCE)
    return np.unique(np.append(steps, cutoff.dissimilarity))


def search_cutoff(cutoff: Cutoff, reported: Floats, vectors: Vectors, other: Vectors, n_other: int) -> Cutoff:
    """The loosest reported cutoff, or where that is cheap, one that has some pairs outside the threshold.

    `other` is a piece of the `n_other` rows that will be searched.
    """
    reach = reported[-1]
    if len(vectors) * n_other * vectors.rows.shape[1] <= CHEAP_SEARCH:
        a, b = np.meshgrid(_spread_rows(vectors), _spread_rows(other))
        dissimilarities = cutoff.dissimilarities(vectors.measure(a.ravel(), b.ravel(), other))
        # Twice as many as are shown, since within one set each pair comes up twice.
        reach = np.sort(dissimilarities[dissimilarities > cutoff.dissimilarity])[: 2 * NEAR_THE_LINE].max(
            initial=reach
        )
    return cutoff.at(reach)


def _spread_rows(vectors: Vectors) -> Indices:
    return np.unique(np.linspace(0, len(vectors) - 1, PROBED_ROWS, dtype=int))
