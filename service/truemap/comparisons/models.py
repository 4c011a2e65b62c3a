"""The same rows under two models."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from truemap.audits.audit import matching_threshold
from truemap.comparisons.pairing import Measured
from truemap.contract.arrays import Floats, Indices
from truemap.contract.check_requests import Threshold
from truemap.contract.comparison_results import AccuracyChange, ClassChange, ModelChange, MovedRow
from truemap.contract.diagnoses import MAX_LISTED_ROWS
from truemap.contract.errors import InvalidInput
from truemap.contract.progress import Progress, span
from truemap.contract.report_requests import verdict_k
from truemap.contract.scores import Estimate
from truemap.devices import choose_device
from truemap.diagnoses.labels import has_classes
from truemap.duplicates.vectors import Cutoff
from truemap.scores.intervals import mean_interval
from truemap.scores.neighborhoods import points_to_score
from truemap.space.normalization import unit_rows
from truemap.space.prepared import distinct_rows
from truemap.space.space import Space

N_MOVED = 100
DESIGN_EFFECT = 1.5
"""About half of the rows are each other's nearest, and such a pair is right or wrong together."""


class TwoModels:
    """Rows that are identical under both models count once, since they would always be right."""

    def __init__(self, first: Measured, other: Measured, rows: Indices, other_rows: Indices) -> None:
        self._sides = first, other
        self._n_shared = len(rows)
        codes = [distinct_rows(side.rows.vectors)[1] for side in self._sides]
        distinct, _ = distinct_rows(np.column_stack([codes[0][rows], codes[1][other_rows]]))
        if len(distinct) < 3:
            raise InvalidInput(
                f"The two sets have {len(distinct)} distinct rows in common, and comparing models takes at "
                "least 3. They are joined by id, so give the same rows the same ids."
            )
        self.rows = rows[distinct], other_rows[distinct]
        self.ids = [first.rows.ids[row] for row in self.rows[0]]
        self.labels = [first.rows.labels[a] or other.rows.labels[b] for a, b in zip(*self.rows, strict=True)]

    def change(self, threshold: Threshold | None, progress: Progress) -> ModelChange:
        fields = self._neighbors(span(progress, 0, 0.3))
        if has_classes(self.labels):
            fields |= self._accuracies(span(progress, 0.3, 0.7))
        if threshold:
            first, other = (
                side.rows.vectors[rows] for side, rows in zip(self._sides, self.rows, strict=True)
            )
            other = unit_rows(other) if self._sides[1].metric == "cosine" else other
            watch = span(progress, 0.7, 1)
            metric = self._sides[0].metric
            fields["matching_threshold"] = matching_threshold(
                first, other, metric, Cutoff.of(threshold), watch
            )
        return ModelChange(n=self._n_shared, **fields)

    def _space(self, side: int, among: Indices | slice) -> Space:
        points = self._sides[side].points(self.rows[side][among])
        return Space.of(points, choose_device(len(points)))

    def _neighbors(self, progress: Progress) -> dict[str, Any]:
        n = len(self.ids)
        k = verdict_k(n)
        sample = points_to_score(n, exact=False)
        before = self._space(0, slice(None)).neighbors(sample, k, span(progress, 0, 0.5)).indices
        ranks = self._space(1, slice(None)).distances.ranks(sample, before, span(progress, 0.5, 1))
        kept = (ranks <= k).mean(axis=1)
        scores = np.median(ranks, axis=1) / n
        moved = [at for at in np.argsort(-scores, kind="stable")[:N_MOVED] if kept[at] < 0.5]
        return {
            "neighbors_kept": Estimate(
                value=kept.mean(), interval=mean_interval(kept, n) if len(sample) < n else None
            ),
            "moved": [
                MovedRow(id=self.ids[sample[at]], neighbors_kept=kept[at], score=scores[at]) for at in moved
            ],
        }

    def _accuracies(self, progress: Progress) -> dict[str, Any]:
        labelled = np.array([row for row, label in enumerate(self.labels) if label is not None])
        names, codes = np.unique(
            np.array([self.labels[row] for row in labelled], object), return_inverse=True
        )
        nearest = [
            self._space(side, labelled)
            .with_full_graph(1, span(progress, side / 2, (side + 1) / 2))
            .full_graph(1)
            .indices[:, 0]
            for side in (0, 1)
        ]
        outcomes = np.column_stack(
            [codes[nearest[0]] == codes, codes[nearest[1]] == codes, nearest[0] != nearest[1]]
        )
        by_class = np.split(outcomes[np.argsort(codes)], np.cumsum(np.bincount(codes))[:-1])
        changes = [
            ClassChange(label=name, **dict(_accuracy_change(own)))
            for name, own in zip(names, by_class, strict=True)
            if len(own) > 1
        ]
        changes.sort(key=lambda each: each.after - each.before)
        return {
            "accuracy_change": _accuracy_change(outcomes),
            "by_class": changes[:MAX_LISTED_ROWS],
            "worse": [each.label for each in changes if each.interval and each.interval[1] < 0],
            "better": [each.label for each in changes[::-1] if each.interval and each.interval[0] > 0],
        }


def _accuracy_change(outcomes: Floats) -> AccuracyChange:
    """For each row: whether it is right before, whether it is right after, and if its nearest changed."""
    n = len(outcomes)
    before, after, changed = outcomes.mean(axis=0)
    flips = (outcomes[:, 0] != outcomes[:, 1]).sum()
    # One more flip keeps a small class from looking sure, unless no row has a new nearest.
    variance = DESIGN_EFFECT * ((flips + changed) / n - (after - before) ** 2) / n
    half = ndtri(0.975) * np.sqrt(max(variance, 0.0))
    interval = max(-1.0, after - before - half), min(1.0, after - before + half)
    return AccuracyChange(value=after - before, interval=interval, before=before, after=after, rows=n)
