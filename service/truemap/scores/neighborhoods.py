"""The scores that compare each point's neighbours in two spaces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, span, spans
from truemap.contract.scores import NEIGHBOR_SCORES, UNDEFINED, Estimate
from truemap.contract.sizes import EXACT_POINTS
from truemap.scores import formulas
from truemap.scores.formulas import Ranks
from truemap.scores.intervals import mean_interval
from truemap.space.space import Space

SAMPLED_POINTS = 4000
MAX_NEIGHBORS_HELD = 2**23
"""For each space at a time."""


@dataclass(frozen=True)
class PointScores:
    """One score of one layout: for each k, its value at each of `sample`, out of `n` points."""

    by_k: dict[int, Floats]
    sample: Indices
    n: int

    def estimate(self, k: int) -> Estimate:
        if k not in self.by_k:
            return UNDEFINED
        is_sampled = len(self.sample) < self.n
        values = self.by_k[k]
        return Estimate(value=values.mean(), interval=mean_interval(values, self.n) if is_sampled else None)

    def at(self, places: Indices, k: int) -> Floats:
        """At these places in the sample. NaN at the place -1, and where the score is undefined."""
        values = np.full(len(self.sample) + 1, np.nan)
        values[:-1] = self.by_k.get(k, np.nan)
        return values[places]


NeighborScores = dict[str, PointScores]
"""By the score's name."""


def unscored(sample: Indices, n: int, sizes: Sequence[int] = ()) -> NeighborScores:
    """With room for these sizes. At any other, each score is undefined."""
    return {
        score.name: PointScores({k: np.empty(len(sample)) for k in sizes}, sample, n)
        for score in NEIGHBOR_SCORES
    }


def points_to_score(n: int, exact: bool) -> Indices:
    """Every row, or a sample. Sampled rows are still ranked among all, so their mean is unbiased."""
    if exact or n <= EXACT_POINTS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, SAMPLED_POINTS, replace=False))


def score_neighborhoods(
    original: Space, layouts: Sequence[Space], sizes: Sequence[int], sample: Indices, progress: Progress
) -> tuple[list[NeighborScores], Space]:
    """Each layout's scores at each k in `sizes`, and `original` with the neighbours that were last found."""
    results = [unscored(sample, len(original), sizes) for _ in layouts]
    if not (sizes and layouts):
        return results, original
    step = max(1, MAX_NEIGHBORS_HELD // max(sizes))
    for first in range(0, len(sample), step):
        part = slice(first, first + step)
        watch = span(progress, first / len(sample), min(1, part.stop / len(sample)))
        by_layout, original = _ranks(original, layouts, sample[part], max(sizes), watch)
        for scores, ranks in zip(results, by_layout, strict=True):
            for name, by_point in scores.items():
                for k in sizes:
                    by_point.by_k[k][part] = vars(formulas)[name](ranks, k)
    return results, original


def shared_neighbors(first: Indices, second: Indices) -> Floats:
    """For each row of two (rows, k) lists of neighbours, the share that is in both."""
    return (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)


def _ranks(
    original: Space, layouts: Sequence[Space], sample: Indices, k: int, progress: Progress
) -> tuple[list[Ranks], Space]:
    """One pass over the original distances serves all the layouts."""
    drawn = [
        each.neighbors(sample, k, watch).indices for each, watch in spans(layouts, span(progress, 0, 0.1))
    ]
    original, of_drawn = original.ranking(sample, k, np.hstack(drawn), span(progress, 0.1, 0.7))
    true = original.neighbors(sample, k).indices
    of_true = [
        each.distances.ranks(sample, true, watch) for each, watch in spans(layouts, span(progress, 0.7, 1))
    ]
    ranks = [
        Ranks(np.ascontiguousarray(ours), theirs, len(original))
        for ours, theirs in zip(np.hsplit(of_drawn, len(layouts)), of_true, strict=True)
    ]
    return ranks, original
