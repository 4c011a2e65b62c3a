"""Stored vectors, and the float64 measurement that decides whether two of them match."""

from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import prange
from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices
from truemap.contract.check_requests import Threshold
from truemap.contract.sets import Metric
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.prepared import distinct_rows
from truemap.tables.pairs import PAIR

MeasuredPairs = NDArray[Any]
"""An array of `PAIR`. The similarity is NaN where either vector is zero."""


class Vectors:
    """Rows with the values that they were stored with. No float64 copy of them is made."""

    def __init__(self, rows: Floats, metric: Metric) -> None:
        self.rows = np.ascontiguousarray(rows, np.result_type(rows.dtype, np.float32))
        self.metric = metric
        self.to_unit = _reciprocal_lengths(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def scales(self, by_similarity: bool) -> Floats:
        """What to multiply each row by for its place in the space that a threshold speaks of."""
        return self.to_unit if by_similarity or self.metric == "cosine" else np.ones(len(self))

    def measure(self, a: Indices, b: Indices, other: "Vectors | None" = None) -> MeasuredPairs:
        """The pairs of our rows `a` and the rows `b` of `other`, or of ours."""
        other = self if other is None else other
        pairs = np.empty(len(a), PAIR)
        pairs["a"] = a
        pairs["b"] = b
        _measure(self.rows, self.to_unit, other.rows, other.to_unit, self.metric == "cosine", pairs)
        return pairs


@dataclass(frozen=True)
class DistinctRows:
    """Identical rows collapsed into points, which are in the order of their first rows.

    Given an `order` of the rows, "first" goes by that.
    """

    first_rows: Indices
    point_of_row: Indices
    sizes: Indices

    @classmethod
    def among(cls, rows: Floats, order: Indices | None = None) -> "DistinctRows":
        if order is not None:
            reordered = cls.among(rows[order])
            return cls(
                order[reordered.first_rows], reordered.point_of_row[np.argsort(order)], reordered.sizes
            )
        first_rows, place_of_row = distinct_rows(rows)
        by_first_row = np.argsort(first_rows)
        point_of_row = np.argsort(by_first_row)[place_of_row]
        return cls(first_rows[by_first_row], point_of_row, np.bincount(point_of_row))

    def vectors(self, rows: Floats, metric: Metric) -> Vectors:
        are_the_rows = np.array_equal(self.first_rows, np.arange(len(rows)))
        return Vectors(rows if are_the_rows else rows[self.first_rows], metric)

    def inner_pairs(self, vectors: Vectors) -> MeasuredPairs:
        """Each point that has several rows, paired with itself."""
        repeated = np.flatnonzero(self.sizes > 1)
        return vectors.measure(repeated, repeated)

    def weights(self, pairs: MeasuredPairs) -> Indices:
        """How many pairs of rows each pair of points stands for."""
        a = self.sizes[pairs["a"]]
        b = self.sizes[pairs["b"]]
        return np.where(pairs["a"] == pairs["b"], a * (a - 1) // 2, a * b)


@dataclass(frozen=True)
class Cutoff:
    """A threshold as a bound on a pair's dissimilarity: its distance, or minus its cosine."""

    by_similarity: bool
    dissimilarity: float

    @classmethod
    def of(cls, threshold: Threshold) -> "Cutoff":
        if threshold.min_similarity is not None:
            return cls(True, -threshold.min_similarity)
        assert threshold.max_distance is not None
        return cls(False, threshold.max_distance)

    def at(self, dissimilarity: float) -> "Cutoff":
        return Cutoff(self.by_similarity, float(dissimilarity))

    def threshold(self) -> Threshold:
        if self.by_similarity:
            return Threshold(min_similarity=max(-1.0, -self.dissimilarity))
        return Threshold(max_distance=self.dissimilarity)

    def radius(self) -> float:
        """The distance that no matching pair exceeds, between rows that have been scaled for this cutoff."""
        return (
            float(np.sqrt(2 * (1 + self.dissimilarity) + 1e-15)) if self.by_similarity else self.dissimilarity
        )

    def dissimilarities(self, pairs: MeasuredPairs) -> Floats:
        return -pairs["similarity"] if self.by_similarity else pairs["distance"]

    def matching(self, pairs: MeasuredPairs) -> MeasuredPairs:
        return pairs[self.dissimilarities(pairs) <= self.dissimilarity]


@parallel_kernel
def _reciprocal_lengths(rows: Floats) -> Floats:
    """NaN for a zero row."""
    result = np.empty(len(rows))
    for i in prange(len(rows)):
        total = _sum_of_squares(rows[i])
        boost = 1.0 if total > 1e-280 else 1e150  # where the squares underflow
        total = total if boost == 1 else _sum_of_squares(rows[i] * boost)
        result[i] = boost / np.sqrt(total) if total > 0 else np.nan
    return result


@kernel
def _sum_of_squares(row: Floats) -> float:
    total = 0.0
    for axis in range(len(row)):
        total += np.float64(row[axis]) ** 2
    return total


# Without fused multiply-adds, which would round the two products differently and part exact copies.
@numba.njit(cache=True, parallel=True, fastmath={"reassoc"})
def _measure(
    left: Floats, left_to_unit: Floats, right: Floats, right_to_unit: Floats, is_cosine: bool, pairs: Any
) -> None:
    """Both measures in one pass, since fetching the rows takes most of the time."""
    for p in prange(len(pairs)):
        pair = pairs[p]
        x = left[pair.a]
        x_to_unit = left_to_unit[pair.a]
        y = right[pair.b]
        y_to_unit = right_to_unit[pair.b]
        between_units = 0.0
        between_rows = 0.0
        for axis in range(len(x)):
            between_units += (x[axis] * x_to_unit - y[axis] * y_to_unit) ** 2
            between_rows += (np.float64(x[axis]) - y[axis]) ** 2
        pair.similarity = 1 - between_units / 2
        pair.distance = np.sqrt(between_units if is_cosine else between_rows)
