"""Scoring layouts against the original space."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from truemap.classes.comparison import ClassesInSpace
from truemap.classes.membership import Membership
from truemap.classes.separability import MIN_VECTORS
from truemap.contract.arrays import Floats, Indices
from truemap.contract.classes import Classes
from truemap.contract.progress import Progress, span
from truemap.contract.report_requests import Scoring, largest_k, verdict_k
from truemap.contract.scores import PAIR_SCORES, Scores
from truemap.contract.verdicts import BARS, Use
from truemap.reports.arrays import column_name
from truemap.reports.verdicts import Findings
from truemap.scores.closeness import LocalScale
from truemap.scores.formulas import varies
from truemap.scores.neighborhoods import (
    MAX_NEIGHBORS_HELD,
    NeighborScores,
    points_to_score,
    score_neighborhoods,
    unscored,
)
from truemap.scores.pairs import PairDistances, Pairs, score_pairs
from truemap.space.prepared import Prepared
from truemap.space.space import Space


@dataclass(frozen=True)
class Scored:
    scores: Scores
    findings: Findings
    by_row: dict[str, Floats]
    """The arrays that the layout keeps, with a value for each row."""
    trustworthiness: Floats
    """By row, at the verdicts' k. NaN at a copy, or outside the sample."""
    continuity: Floats
    notes: list[str]


class Scorer:
    """Scores layouts that draw copies together, in one pass over the original distances."""

    def __init__(
        self, prepared: Prepared, original: Space, labels: list[str | None], options: Scoring
    ) -> None:
        n = len(original)
        self._prepared = prepared
        self._options = options
        self._asked = options.sizes(len(labels))
        self._verdict_k = verdict_k(n)
        self._sizes = sorted(k for k in {*self._asked, self._verdict_k} if 0 < k <= largest_k(n))
        self._sample = points_to_score(n, options.exact)
        self._original = original
        self._pairs = Pairs.among(n, options.pairs)
        self._true_distances = PairDistances(original.points, self._pairs)
        self._membership = Membership.of(labels, prepared.point_of_row)

    def score(
        self, layouts: list[Floats], baseline: Floats | None, progress: Progress
    ) -> tuple[list[Scored], Scores | None]:
        """Each layout has a row for each row of the set. The baseline gets scores alone."""
        drawn = [self._drawn(each) for each in [*layouts, baseline] if each is not None]
        by_point, self._original = score_neighborhoods(
            self._original, drawn, self._sizes, self._sample, lambda _, done: progress("scores", 0.8 * done)
        )
        results = []
        for at in range(len(layouts)):
            progress("scores", 0.8 + 0.2 * at / len(layouts))
            results.append(self._scored(drawn[at], by_point[at]))
        return results, None if baseline is None else self._scores(drawn[-1], by_point[-1])

    @property
    def classes(self) -> Classes | None:
        return self._original_classes.classes if self._original_classes else None

    @cached_property
    def _place_of_first_row(self) -> Indices:
        """For each row, its place in the sample. -1 at a copy, or outside the sample."""
        places = np.full(len(self._prepared.point_of_row), -1)
        places[self._prepared.row_of_point[self._sample]] = np.arange(len(self._sample))
        return places

    @cached_property
    def _place_of_row(self) -> Indices:
        return self._prepared.by_row(self._prepared.by_point(self._place_of_first_row))

    @cached_property
    def _original_classes(self) -> ClassesInSpace | None:
        return self._classes_in(self._original) if self._membership.names else None

    @cached_property
    def _original_scale(self) -> LocalScale:
        return LocalScale(self._original, self._sample, self._verdict_k)

    def _drawn(self, layout: Floats) -> Space:
        """The scores, classes and verdicts share one search, if its result is small enough."""
        space = Space.of(self._prepared.drawn(layout), self._original.device, all_pairs=True)
        k = max(self._sizes, default=0)
        return space.with_neighbors(self._sample, k) if k * len(self._sample) <= MAX_NEIGHBORS_HELD else space

    def _classes_in(self, space: Space) -> ClassesInSpace:
        return ClassesInSpace(space, self._membership, self._options, self._asked)

    def _scored(self, layout: Space, by_point: NeighborScores) -> Scored:
        k = self._verdict_k
        is_collapsed = len(layout) > 1 and not layout.points.array.any()
        if is_collapsed:
            by_point = unscored(self._sample, len(layout))
        scores = self._scores(layout, by_point)
        measures = {score.name: scores.estimate(score.name).value for score in PAIR_SCORES}
        measures |= {name: values.estimate(k).value for name, values in by_point.items()}
        measures |= dict.fromkeys(["group_trust", "group_continuity"])
        if k and not is_collapsed:
            drawn_scale = LocalScale(layout, self._sample, k)
            measures["group_trust"] = self._original_scale.closeness_of(drawn_scale)
            measures["group_continuity"] = drawn_scale.closeness_of(self._original_scale)

        classes = None
        class_measures: dict[str, float | None] = dict.fromkeys(BARS["class_separation"])
        if self._original_classes and not is_collapsed:
            drawn_classes = self._classes_in(layout)
            classes = drawn_classes.against(self._original_classes)
            class_measures = drawn_classes.measures(
                self._original_classes, classes, measures["group_trust"] or 0.0
            )
        if len(self._membership.names) > 1:
            measures |= class_measures

        by_row = {
            column_name(name, size): values.at(self._place_of_row, size)
            for name, values in by_point.items()
            for size in self._asked
        }
        by_row["error"] = 1 - by_point["neighbor_recall"].at(self._place_of_row, k)
        return Scored(
            scores,
            Findings(measures, k, classes, self._why_undefined(is_collapsed)),
            by_row,
            by_point["trustworthiness"].at(self._place_of_first_row, k),
            by_point["continuity"].at(self._place_of_first_row, k),
            self._notes(scores, is_collapsed),
        )

    def _why_undefined(self, is_collapsed: bool) -> dict[Use, str]:
        if is_collapsed:
            return dict.fromkeys(BARS, "the layout puts every row on one point")
        if len(self._original) > 2 and not varies(self._true_distances.whole):
            return dict.fromkeys(BARS, "all the vectors are equally far apart")
        if self.classes and len(self.classes.pairs.labels) < 2:
            return {"class_separation": f"fewer than two labels have {MIN_VECTORS} different vectors each"}
        return {}

    def _scores(self, layout: Space, by_point: NeighborScores) -> Scores:
        return Scores.of(
            {name: {k: values.estimate(k) for k in self._asked} for name, values in by_point.items()},
            score_pairs(self._true_distances, PairDistances(layout.points, self._pairs)),
            exact=len(self._sample) == len(layout),
            pairs=len(self._pairs.first),
            pairs_exact=self._pairs.exact,
        )

    def _notes(self, scores: Scores, is_collapsed: bool) -> list[str]:
        notes = []
        if undefined := [k for k in self._asked if k not in self._sizes]:
            n = len(self._original)
            notes.append(
                f"With {n} distinct vectors, neighbour scores are undefined from k = {undefined[0]}."
            )
        if is_collapsed:
            notes.append(
                "The layout puts every row on one point, so it has no neighbours or distances to score."
            )
        elif scores.estimate("spearman").value is None:
            notes.append("The correlations are undefined, as distances in one of the spaces do not vary.")
        return notes


def score_layouts(
    prepared: Prepared,
    original: Space,
    layouts: Mapping[str, Floats],
    baseline: Floats | None,
    labels: list[str | None],
    options: Scoring,
    progress: Progress,
) -> tuple[dict[str, Scored], Scores | None, Classes | None]:
    """Each layout's scores, the baseline's, and the classes in the original space.

    Identical rows count once only if the layout also draws them in one place. A layout that draws them apart
    is scored by itself, with each as a point of its own, and so gets a lower score.
    """
    split = {
        name: points
        for name, layout in layouts.items()
        if (points := prepared.split_by(layout)) is not prepared
    }
    together = [name for name in layouts if name not in split]
    share = 1 / (1 + len(split))
    scorer = Scorer(prepared, original, labels, options)
    results, baseline_scores = scorer.score(
        [layouts[name] for name in together], baseline, span(progress, 0, share)
    )
    scored = dict(zip(together, results, strict=True))
    for done, (name, points) in enumerate(split.items(), 1):
        own = Scorer(points, Space.of(points.points, original.device, all_pairs=True), labels, options)
        [scored[name]], _ = own.score([layouts[name]], None, span(progress, done * share, (done + 1) * share))
    return {name: scored[name] for name in layouts}, baseline_scores, scorer.classes
