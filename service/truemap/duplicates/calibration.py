"""Choosing a set's threshold: from how far changed copies of its meshes move, or from labelled pairs."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.check_results import Calibration, CalibrationStep, PairCalibration, PairCalibrationStep
from truemap.contract.meshes import Change, FailedMesh
from truemap.contract.progress import Progress
from truemap.contract.scores import Estimate
from truemap.duplicates.pair_stats import Counts
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, DistinctRows, Vectors
from truemap.scores.intervals import share_interval

THRESHOLDS = np.array([0.999, 0.998, 0.995, 0.99, 0.985, 0.98, 0.975, 0.97, 0.96, 0.95, 0.925, 0.9])
LOOSE_THRESHOLDS = (0.85, 0.8, 0.75, 0.7, 0.6, 0.5)
MAX_MARGIN = 0.02
"""How far a threshold goes below the last labelled duplicate. The labels say nothing of what lies there."""
LOWEST_RECOMMENDED = 0.95
"""A small set has no close neighbours yet, and would otherwise allow a threshold that fails as it grows."""
MERGE_COST = 2.0
"""Dropping a distinct row is taken to be twice as bad as keeping a copy."""


def calibrate(
    vectors: Floats,
    changed: Mapping[Change, tuple[Floats, Floats]],
    sample: int,
    failed: list[FailedMesh],
    progress: Progress,
) -> Calibration:
    """`changed` has, for each kind of change, the originals' vectors and their changed copies' in step."""
    similarities = {change: _similarities(*both) for change, both in changed.items()}
    merged_pairs, nearest_earlier = _merges(vectors, progress)
    steps = [
        CalibrationStep(
            min_similarity=threshold,
            recall={change: _recall(values, threshold) for change, values in similarities.items()},
            merged_pairs=pairs,
            merged_share=(nearest_earlier >= threshold).mean(),
        )
        for threshold, pairs in zip(THRESHOLDS, merged_pairs, strict=True)
    ]
    best = max((step for step in steps if step.min_similarity >= LOWEST_RECOMMENDED), key=_merit)
    return Calibration(recommended=best.min_similarity, sample=sample, thresholds=steps, failed=failed)


def calibrate_by_pairs(vectors: Floats, a: Indices, b: Indices, is_duplicate: Mask) -> PairCalibration:
    """`a` and `b` are the two rows of each labelled pair."""
    similarities = Vectors(vectors, "cosine").measure(a, b)["similarity"]
    recommended = _best_threshold(similarities, is_duplicate)

    def share(hits: Mask, among: Mask) -> Estimate:
        if not among.any():
            return Estimate(value=None)
        value = float(hits[among].mean())
        # Pairs that share a row are not independent, so the interval counts at most one trial a row.
        n_rows = len(np.union1d(a[among], b[among]))
        return Estimate(value=value, interval=share_interval(value, min(int(among.sum()), n_rows)))

    shown = {*THRESHOLDS.tolist(), *LOOSE_THRESHOLDS, *([] if recommended is None else [recommended])}
    steps = [
        PairCalibrationStep(
            min_similarity=threshold,
            precision=share(is_duplicate, among=similarities >= threshold),
            recall=share(similarities >= threshold, among=is_duplicate),
        )
        for threshold in sorted(shown, reverse=True)
    ]
    n_duplicates = int(is_duplicate.sum())
    return PairCalibration(
        recommended=recommended, n_duplicates=n_duplicates, n_distinct=len(a) - n_duplicates, thresholds=steps
    )


def _best_threshold(similarities: Floats, is_duplicate: Mask) -> float | None:
    """The one that finds most duplicates, less `MERGE_COST` for each distinct pair that it merges."""
    distinct_values, place = np.unique(-similarities, return_inverse=True)
    merits = np.bincount(place, np.where(is_duplicate, 1, -MERGE_COST)).cumsum()
    best = int(merits.argmax())
    if merits[best] <= 0:
        return None
    last_inside = -float(distinct_values[best])
    first_outside = -float(distinct_values[best + 1]) if best + 1 < len(merits) else last_inside - MAX_MARGIN
    middle = max(-1.0, (last_inside + max(first_outside, last_inside - 2 * MAX_MARGIN)) / 2)
    rounded = (round(middle, digits) for digits in range(2, 16))
    return next((value for value in rounded if first_outside < value <= last_inside), last_inside)


def _similarities(originals: Floats, copies: Floats) -> Floats:
    rows = np.arange(len(originals))
    return Vectors(originals, "cosine").measure(rows, rows, Vectors(copies, "cosine"))["similarity"]


def _merges(vectors: Floats, progress: Progress) -> tuple[list[int], Floats]:
    """Pairs of distinct vectors by threshold, and each one's highest similarity to an earlier one."""
    distinct = DistinctRows.among(vectors).vectors(vectors, "cosine")
    counts = Counts(-THRESHOLDS)
    nearest_earlier = np.zeros(len(distinct))
    for pairs in Search(distinct, Cutoff(by_similarity=True, dissimilarity=-THRESHOLDS[-1])).within(progress):
        counts.add(-pairs["similarity"], np.ones(len(pairs), int))
        np.maximum.at(nearest_earlier, pairs["b"], pairs["similarity"])
    return counts.totals().tolist(), nearest_earlier


def _recall(similarities: Floats, threshold: float) -> Estimate:
    share = float((similarities >= threshold).mean())
    return Estimate(value=share, interval=share_interval(share, len(similarities)))


def _merit(step: CalibrationStep) -> float:
    return fmean(recall.value or 0.0 for recall in step.recall.values()) - MERGE_COST * step.merged_share
