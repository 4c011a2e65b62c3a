"""The scores that compare each point's neighbours in two spaces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, span
from truemap.contract.scores import NEIGHBOR_SCORES, UNDEFINED, Estimate
from truemap.contract.sizes import EXACT_ROWS
from truemap.scores import formulas
from truemap.scores.formulas import Ranks
from truemap.scores.intervals import mean_interval
from truemap.space.space import Space

SAMPLED_ROWS = 4000
MAX_NEIGHBORS_HELD = 2**23
"""For each space at a time."""


@dataclass(frozen=True)
class PointScores:
    """One score of one layout: for each k, its value at each of `rows`, out of `n` points."""

    by_k: dict[int, Floats]
    rows: Indices
    n: int

    def estimate(self, k: int) -> Estimate:
        if k not in self.by_k:
            return UNDEFINED
        is_sampled = len(self.rows) < self.n
        values = self.by_k[k]
        return Estimate(value=values.mean(), interval=mean_interval(values, self.n) if is_sampled else None)

    def at_every_point(self, k: int) -> Floats:
        """NaN where a point was not sampled, or the score is undefined."""
        values = np.full(self.n, np.nan)
        values[self.rows] = self.by_k.get(k, np.nan)
        return values


NeighborScores = dict[str, PointScores]
"""By the score's name."""


def unscored(rows: Indices, n: int, sizes: Sequence[int] = ()) -> NeighborScores:
    """With room for these sizes. At any other, each score is undefined."""
    return {
        score.name: PointScores({k: np.empty(len(rows)) for k in sizes}, rows, n) for score in NEIGHBOR_SCORES
    }


def rows_to_score(n: int, exact: bool) -> Indices:
    """Every row, or a sample. Sampled rows are still ranked among all, so their mean is unbiased."""
    if exact or n <= EXACT_ROWS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, SAMPLED_ROWS, replace=False))


def score_neighborhoods(
    original: Space, layouts: Sequence[Space], sizes: Sequence[int], rows: Indices, progress: Progress
) -> list[NeighborScores]:
    """Score each layout at each k in `sizes`."""
    results = [unscored(rows, len(original), sizes) for _ in layouts]
    if not (sizes and layouts):
        return results
    step = max(1, MAX_NEIGHBORS_HELD // max(sizes))
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        watch = span(progress, first / len(rows), min(1, part.stop / len(rows)))
        for scores, ranks in zip(
            results, _ranks(original, layouts, rows[part], max(sizes), watch), strict=True
        ):
            for name, by_point in scores.items():
                for k in sizes:
                    by_point.by_k[k][part] = vars(formulas)[name](ranks, k)
    return results


def shared_neighbors(first: Indices, second: Indices) -> Floats:
    """For each row of two (rows, k) lists of neighbours, the share that is in both."""
    return (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)


def _ranks(
    original: Space, layouts: Sequence[Space], rows: Indices, k: int, progress: Progress
) -> list[Ranks]:
    """One pass over the original distances serves all the layouts."""
    true = original.neighbors(rows, k, span(progress, 0, 0.3)).indices
    drawn = []
    of_true = []
    for done, layout in enumerate(layouts):
        watch = span(span(progress, 0.3, 0.7), done / len(layouts), (done + 1) / len(layouts))
        drawn.append(layout.neighbors(rows, k, span(watch, 0, 0.5)).indices)
        of_true.append(layout.distances.ranks(rows, true, span(watch, 0.5, 1)))
    of_drawn = np.hsplit(
        original.distances.ranks(rows, np.hstack(drawn), span(progress, 0.7, 1)), len(layouts)
    )
    return [
        Ranks(np.ascontiguousarray(ours), theirs, len(original))
        for ours, theirs in zip(of_drawn, of_true, strict=True)
    ]
