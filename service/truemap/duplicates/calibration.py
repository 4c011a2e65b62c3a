"""Choosing a threshold for a mesh set, from how far changed copies of its meshes move."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.check_results import Calibration, CalibrationStep
from truemap.contract.meshes import Change, FailedMesh
from truemap.contract.progress import Progress
from truemap.contract.scores import Estimate
from truemap.duplicates.pair_stats import Counts
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, DistinctRows, Vectors
from truemap.scores.intervals import share_interval

THRESHOLDS = np.array([0.999, 0.998, 0.995, 0.99, 0.985, 0.98, 0.975, 0.97, 0.96, 0.95, 0.925, 0.9])
LOWEST_RECOMMENDED = 0.95
"""A small set has no close neighbours yet, and would otherwise allow a threshold that fails as it grows."""
MERGE_COST = 2.0
"""Dropping a distinct mesh is taken to be twice as bad as keeping a copy."""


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
