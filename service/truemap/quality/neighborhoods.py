"""Trustworthiness and continuity (Venna and Kaski 2001).

A point's trustworthiness at k is  1 - 2 * sum(max(0, rank - k)) / (k * (2n - 3k - 1))  over its k nearest in
the layout, ranked in the original space. Continuity swaps the two spaces. Neighbour recall is the share
of its k true nearest that are among its k nearest in the layout. The mean relative rank errors (Lee
and Verleysen 2009) weigh each neighbour's change of rank by 1 / rank. Each score is the mean over points.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, span
from truemap.contract.reports import Interval
from truemap.contract.sizes import EXACT_ROWS
from truemap.quality.intervals import mean_interval
from truemap.space.points import Points

SAMPLED_ROWS = 4000
NEIGHBORS_AT_ONCE = 2**23


@dataclass(frozen=True)
class PointScores:
    """One measure of one layout: for each k, its value at each of `rows`, out of `n` points."""

    by_k: dict[int, Floats]
    rows: Indices
    n: int

    def mean(self, k: int) -> float | None:
        return float(self.by_k[k].mean()) if k in self.by_k else None

    def intervals(self, sizes: Sequence[int]) -> dict[int, Interval] | None:
        if len(self.rows) == self.n:
            return None
        return {k: mean_interval(values, self.n) for k, values in self.by_k.items() if k in sizes}

    def at_every_point(self, k: int) -> Floats:
        """NaN where a point was not sampled, or the measure is undefined."""
        values = np.full(self.n, np.nan)
        values[self.rows] = self.by_k.get(k, np.nan)
        return values


@dataclass(frozen=True)
class Neighborhoods:
    trustworthiness: PointScores
    continuity: PointScores
    neighbor_recall: PointScores
    mrre_false: PointScores
    mrre_missing: PointScores

    @classmethod
    def undefined(cls, rows: Indices, n: int) -> "Neighborhoods":
        return cls(*[PointScores({}, rows, n)] * 5)


def rows_to_score(n: int, exact: bool) -> Indices:
    """Every row, or a sample. Sampled rows are still ranked among all, so their mean is unbiased."""
    if exact or n <= EXACT_ROWS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, SAMPLED_ROWS, replace=False))


def score_neighborhoods(
    original: Points, layouts: Sequence[Points], sizes: Sequence[int], rows: Indices, progress: Progress
) -> list[Neighborhoods]:
    """Score each layout at each k in `sizes`. One pass over the original distances serves them all."""
    n, most = len(original), max(sizes, default=0)
    if not (most and layouts):
        return [Neighborhoods.undefined(rows, n) for _ in layouts]
    trust, continuity, recall, false, missing = np.empty((5, len(layouts), len(sizes), len(rows)))
    step = max(1, NEIGHBORS_AT_ONCE // most)
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        chunk = rows[part]
        report = span(progress, first / len(rows), (first + len(chunk)) / len(rows))
        true = original.neighbors(chunk, most, span(report, 0, 0.3)).indices
        drawn = []
        for index, layout in enumerate(layouts):
            own = span(report, 0.3 + 0.4 * index / len(layouts), 0.3 + 0.4 * (index + 1) / len(layouts))
            drawn.append(layout.neighbors(chunk, most, span(own, 0, 0.5)).indices)
            drawn_ranks = layout.ranks(chunk, true, span(own, 0.5, 1))
            continuity[index, :, part] = _from_ranks(drawn_ranks, sizes, n)
            missing[index, :, part] = _from_rank_errors(drawn_ranks, sizes, n)
            recall[index, :, part] = [(drawn_ranks[:, :k] <= k).mean(axis=1) for k in sizes]
        true_ranks = original.ranks(chunk, np.hstack(drawn), span(report, 0.7, 1))
        for index, ranks in enumerate(np.hsplit(true_ranks, len(layouts))):
            trust[index, :, part] = _from_ranks(ranks, sizes, n)
            false[index, :, part] = _from_rank_errors(ranks, sizes, n)
    return [
        Neighborhoods(*(PointScores(dict(zip(sizes, values, strict=True)), rows, n) for values in measures))
        for measures in zip(trust, continuity, recall, false, missing, strict=True)
    ]


def shared_neighbors(first: Indices, second: Indices) -> Floats:
    """For each row of two (rows, k) lists of neighbours, the share that is in both."""
    return (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)


def _from_ranks(ranks: Indices, sizes: Sequence[int], n: int) -> list[Floats]:
    return [1 - 2 * np.maximum(ranks[:, :k] - k, 0).sum(axis=1) / (k * (2 * n - 3 * k - 1)) for k in sizes]


def _from_rank_errors(ranks: Indices, sizes: Sequence[int], n: int) -> Floats:
    own = np.arange(1, ranks.shape[1] + 1, dtype=np.int32)
    weights = (own <= np.array(sizes)[:, None]) / own
    return 1 - weights @ np.abs(ranks - own).T / (weights @ np.abs(n + 1 - 2 * own))[:, None]
