"""Whether two sets are the same rows, and which row of one is which of the other."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.sets import Metric
from truemap.devices.cpu import CPU
from truemap.scores.intervals import half_width
from truemap.scores.neighborhoods import shared_neighbors
from truemap.space.normalization import unit_rows
from truemap.space.points import Points
from truemap.space.space import Space
from truemap.tables.table import Table

MIN_SHARED_IDS = 0.5
"""Of the smaller set."""
MIN_SHARED_LABELS = 0.9
SAMPLED_ROWS = 1000
K = 10


class Measured(NamedTuple):
    """One of the two sets."""

    rows: Table
    metric: Metric

    def points(self, rows: Indices) -> Points:
        vectors = self.rows.vectors[rows]
        return Points.normalized(unit_rows(vectors) if self.metric == "cosine" else vectors)


class Pairing(NamedTuple):
    first: Indices
    other: Indices
    by_id: bool
    """If not, one of the sets has only row numbers, which say nothing about what a row is."""

    @classmethod
    def of(cls, first: Table, other: Table) -> "Pairing":
        is_numbered = [_is_numbered(each.ids) for each in (first, other)]
        if any(is_numbered) and len(first) == len(other) and set(first.ids).isdisjoint(other.ids):
            return cls(np.arange(len(first)), np.arange(len(first)), by_id=False)
        places = other.positions()
        shared = [(row, places[row_id]) for row, row_id in enumerate(first.ids) if row_id in places]
        rows, others = np.array(shared, int).reshape(-1, 2).T
        return cls(rows, others, by_id=not all(is_numbered))


@dataclass(frozen=True)
class Likeness:
    """Of the paired rows, from a sample of them."""

    has_equal_vectors: bool
    has_like_neighbors: bool
    has_like_labels: bool
    """Or one of the sets has none."""

    @classmethod
    def of(cls, first: Measured, other: Measured, pairing: Pairing) -> "Likeness":
        chosen = np.sort(np.random.default_rng(0).permutation(len(pairing.first))[:SAMPLED_ROWS])
        rows = pairing.first[chosen]
        others = pairing.other[chosen]
        labels = [(first.rows.labels[a], other.rows.labels[b]) for a, b in zip(rows, others, strict=True)]
        agree = [a == b for a, b in labels if a is not None and b is not None]
        return cls(
            has_equal_vectors=np.array_equal(first.rows.vectors[rows], other.rows.vectors[others]),
            has_like_neighbors=len(rows) >= 3
            and _have_like_neighbors(first.points(rows), other.points(others)),
            has_like_labels=sum(agree) >= MIN_SHARED_LABELS * len(agree),
        )


def are_the_same_rows(first: Table, other: Table, pairing: Pairing, likeness: Likeness) -> bool:
    if first.dim != other.dim:
        return True
    if len(pairing.first) < max(3, MIN_SHARED_IDS * min(len(first), len(other))):
        return False
    if likeness.has_equal_vectors:  # one model, and perhaps more rows
        return len(pairing.first) == len(first) == len(other)
    return likeness.has_like_neighbors or (pairing.by_id and likeness.has_like_labels)


def _have_like_neighbors(first: Points, other: Points) -> bool:
    """More than if each row were paired with the next, which is as alike where both are sorted by class."""
    every = np.arange(len(first))
    k = min(K, (len(first) - 1) // 2)
    ours, theirs = (Space.of(points, CPU).neighbors(every, k).indices for points in (first, other))
    one_off = (np.roll(theirs, -1, axis=0) - 1) % len(first)
    gains = shared_neighbors(ours, theirs) - shared_neighbors(ours, one_off)
    return bool(gains.mean() > 2 * half_width(gains))


def _is_numbered(ids: list[str]) -> bool:
    return all(row_id == str(row) for row, row_id in enumerate(ids))
