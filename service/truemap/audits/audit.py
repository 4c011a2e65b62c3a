"""Auditing a copy of the vectors, and finding the smallest PCA that would pass."""

import numpy as np

from truemap.audits.agreement import Comparison, Truth, best_limit, compare, limit_that_meets
from truemap.contract.arrays import Floats
from truemap.contract.check_requests import ReductionGoal
from truemap.contract.check_results import Agreement, Audit, PairList, Reduction
from truemap.contract.errors import InvalidInput
from truemap.contract.progress import Progress, silent, span
from truemap.contract.scores import Estimate
from truemap.contract.sets import Metric
from truemap.duplicates.listing import Listings
from truemap.duplicates.vectors import Cutoff, DistinctRows, Vectors
from truemap.scores.intervals import share_interval
from truemap.space.prepared import prepare
from truemap.space.principal import principal_axes

IN_THE_PLOT = Cutoff(by_similarity=False, dissimilarity=0.0)
MIN_SCALE = 1e-100
"""Far enough above the point where squared differences underflow."""


def audit(
    vectors: Floats,
    copy: Floats,
    metric: Metric,
    cutoff: Cutoff,
    judged_at: Cutoff | None,
    listings: Listings,
    progress: Progress,
) -> Audit:
    """`copy` has a row for each vector. Without `judged_at`, it is judged at its best distance."""
    truth, drawn = _truth_and_copy(vectors, copy, metric, cutoff, span(progress, 0, 0.25))
    distinct = truth.distinct
    best = best_limit(truth, drawn, judged_at or IN_THE_PLOT, span(progress, 0.25, 0.5))
    judged = compare(truth, drawn, judged_at or best or IN_THE_PLOT, span(progress, 0.5, 0.75))
    at_best = judged
    if best and best != judged.cutoff:
        at_best = compare(truth, drawn, best, span(progress, 0.75, 1))
    return Audit(
        **dict(_agreement(judged)),
        n_true_pairs=judged.n_true,
        best=_agreement(at_best) if best else None,
        lost=PairList(**listings.pair_list("lost", distinct, judged.lost, judged.n_true - judged.n_both)),
        invented=PairList(
            **listings.pair_list("invented", distinct, judged.invented, judged.n_found - judged.n_both)
        ),
    )


def matching_threshold(
    vectors: Floats, copy: Floats, metric: Metric, cutoff: Cutoff, progress: Progress
) -> Agreement | None:
    """The threshold at which the copy best finds the vectors' duplicate pairs, if they have any."""
    truth, drawn = _truth_and_copy(vectors, copy, metric, cutoff, span(progress, 0, 0.3))
    best = best_limit(truth, drawn, cutoff, span(progress, 0.3, 0.7))
    return _agreement(compare(truth, drawn, best, span(progress, 0.7, 1))) if best else None


def smallest_pca(
    vectors: Floats, metric: Metric, cutoff: Cutoff, goal: ReductionGoal, progress: Progress
) -> Reduction | None:
    """Tries each width in turn, since a wider PCA is not always better. One too narrow is given up early."""
    _require_scale(vectors)
    distinct = DistinctRows.among(vectors)
    truth = Truth.of(distinct, distinct.vectors(vectors, metric), cutoff, span(progress, 0, 0.1))
    if not truth.pairs.size:
        return None
    prepared = prepare(truth.vectors.rows, metric)
    widest = min(prepared.points.array.shape)
    axes = principal_axes(prepared.points.array, widest)
    components = axes.project(prepared.points.array)[prepared.point_of_row] * prepared.normalization.unit
    for width in range(1, widest + 1):
        progress("reduction", width / (width + 50))
        reduced = Vectors(components[:, :width], "euclidean")
        if found := limit_that_meets(goal, truth, reduced):
            return Reduction(**dict(_agreement(compare(truth, reduced, found, silent))), dimensions=width)
    return None


def _truth_and_copy(
    vectors: Floats, copy: Floats, metric: Metric, cutoff: Cutoff, progress: Progress
) -> tuple[Truth, Vectors]:
    _require_scale(vectors, copy)
    distinct = DistinctRows.among(
        np.column_stack([DistinctRows.among(each).point_of_row for each in (vectors, copy)])
    )
    truth = Truth.of(distinct, distinct.vectors(vectors, metric), cutoff, progress)
    return truth, distinct.vectors(copy, "euclidean")


def _require_scale(*arrays: Floats) -> None:
    if any(0 < max(each.max().item(), -each.min().item()) < MIN_SCALE for each in arrays):
        raise InvalidInput(f"Every value is below {MIN_SCALE:g}, too small to audit. Rescale the vectors.")


def _agreement(compared: Comparison) -> Agreement:
    return Agreement(
        threshold=compared.cutoff.threshold(),
        recall=_share(compared.n_both, compared.n_true, compared.rows_in_true),
        precision=_share(compared.n_both, compared.n_found, compared.rows_in_found),
    )


def _share(part: int, pairs: int, rows: int) -> Estimate:
    """Pairs that share rows are not independent, so they count as no more trials than they have rows."""
    if not pairs:
        return Estimate(value=None)
    return Estimate(value=part / pairs, interval=share_interval(part / pairs, min(pairs, rows)))
