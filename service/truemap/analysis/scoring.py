"""Scoring layouts against the original space."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from truemap.analysis.labels import Labelled
from truemap.contract.arrays import Floats
from truemap.contract.classes import Classes, DrawnClasses
from truemap.contract.progress import Progress, span
from truemap.contract.reports import Scores
from truemap.contract.requests import Scoring, largest_k, verdict_k
from truemap.contract.verdicts import BARS, Use, UseVerdict
from truemap.quality.classes import Membership
from truemap.quality.closeness import Surroundings
from truemap.quality.neighborhoods import Neighborhoods, rows_to_score, score_neighborhoods
from truemap.quality.pairs import PairDistances, Pairs
from truemap.quality.verdicts import judge
from truemap.space.points import Points
from truemap.space.prepared import Space

NEIGHBOR_MEASURES = ("trustworthiness", "continuity", "neighbor_recall")


@dataclass(frozen=True)
class Scored:
    scores: Scores
    verdicts: dict[Use, UseVerdict]
    classes: DrawnClasses | None
    by_row: dict[str, Floats]
    near: Floats
    """(2, rows) trustworthiness and continuity at the verdicts' k. NaN at a copy, or outside the sample."""
    notes: list[str]


class Scorer:
    """Scores layouts that keep the same rows together, in one pass over the original distances."""

    def __init__(self, space: Space, labels: list[str | None], options: Scoring) -> None:
        self._space, self._options, n = space, options, len(space.points)
        self._asked, self._k = options.sizes(len(labels)), verdict_k(n)
        self._sizes = sorted(k for k in {*self._asked, self._k} if 0 < k <= largest_k(n))
        self._rows = rows_to_score(n, options.exact)
        self._pairs = Pairs.among(n, options.pairs)
        self._true = PairDistances(space.points, self._pairs)
        self._membership = Membership.of(labels, space.point_of_row)

    def score(
        self, layouts: list[Floats], baseline: Floats | None, progress: Progress
    ) -> tuple[list[Scored], Scores | None]:
        """Each layout has a row for each row of the set. The baseline gets scores alone."""
        drawn = [self._space.drawn(each) for each in [*layouts, baseline] if each is not None]
        found = score_neighborhoods(
            self._space.points, drawn, self._sizes, self._rows, lambda _, done: progress("scores", 0.8 * done)
        )
        results = []
        for index in range(len(layouts)):
            progress("scores", 0.8 + 0.2 * index / len(layouts))
            results.append(self._scored(drawn[index], found[index]))
        return results, None if baseline is None else self._scores(drawn[-1], found[-1])

    @cached_property
    def _labelled(self) -> Labelled | None:
        return self._label(self._space.points) if self._membership.names else None

    @property
    def classes(self) -> Classes | None:
        return self._labelled.classes if self._labelled else None

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._space.points, self._rows, self._k)

    def _label(self, points: Points) -> Labelled:
        return Labelled(points, self._membership, self._options, self._asked)

    def _scored(self, layout: Points, found: Neighborhoods) -> Scored:
        n, k, space = len(layout), self._k, self._space
        if collapsed := n > 1 and not layout.array.any():
            found = Neighborhoods.undefined(self._rows, n)
        scores, classes = self._scores(layout, found), None
        measures: dict[str, float | None] = {
            "spearman": scores.spearman,
            "pearson": scores.pearson,
            **{name: getattr(found, name).mean(k) for name in NEIGHBOR_MEASURES},
            **dict.fromkeys(["group_trust", "group_continuity"]),
        }
        if k and not collapsed:
            drawn = Surroundings(layout, self._rows, k)
            measures["group_trust"] = self._surroundings.closeness_of(drawn)
            measures["group_continuity"] = drawn.closeness_of(self._surroundings)
        of_classes: dict[str, float | None] = dict.fromkeys(BARS["class_separation"])
        if self._labelled and not collapsed:
            labelled = self._label(layout)
            classes = labelled.against(self._labelled)
            of_classes = labelled.measures(self._labelled, classes, measures["group_trust"] or 0.0)
        if len(self._membership.names) > 1:
            measures |= of_classes
        by_row = {
            f"{name}_{size}": getattr(found, name).at_every_point(size)[space.point_of_row]
            for name in NEIGHBOR_MEASURES
            for size in self._asked
        }
        near = np.stack([found.trustworthiness.at_every_point(k), found.continuity.at_every_point(k)])
        by_row["error"] = (1 - near.mean(axis=0))[space.point_of_row]
        at_first_rows = np.full((2, len(space.point_of_row)), np.nan)
        at_first_rows[:, space.row_of_point] = near
        notes = self._notes(scores, collapsed)
        return Scored(scores, judge(measures, k, classes), classes, by_row, at_first_rows, notes)

    def _scores(self, layout: Points, found: Neighborhoods) -> Scores:
        fields: dict[str, Any] = {}
        for measure, values in vars(found).items():
            fields[measure] = {k: values.mean(k) for k in self._asked}
            fields[f"{measure}_interval"] = values.intervals(self._asked)
        drawn = PairDistances(layout, self._pairs)
        for measure in ("spearman", "pearson", "scale_normalized_stress"):
            estimate = getattr(self._true, measure)(drawn)
            fields |= {measure: estimate.value, f"{measure}_interval": estimate.interval}
        exact = len(self._rows) == len(layout)
        return Scores(**fields, exact=exact, pairs=len(self._pairs.first), pairs_exact=self._pairs.exact)

    def _notes(self, scores: Scores, collapsed: bool) -> list[str]:
        n, notes = len(self._space.points), []
        if undefined := [k for k in self._asked if k not in self._sizes]:
            notes.append(
                f"With {n} distinct vectors, neighbour scores are undefined from k = {undefined[0]}."
            )
        if collapsed:
            notes.append(
                "The layout puts every row on one point, so it has no neighbours or distances to score."
            )
        elif scores.spearman is None:
            notes.append("The correlations are undefined, as distances in one of the spaces do not vary.")
        return notes


def score_layouts(
    space: Space,
    layouts: list[Floats],
    baseline: Floats | None,
    labels: list[str | None],
    options: Scoring,
    progress: Progress,
) -> tuple[list[Scored], Scores | None, Classes | None]:
    """Each layout's scores, the baseline's, and the classes in the original space.

    Rows count once only if they are identical in both spaces, so tearing copies apart costs a layout.
    """
    spaces = [space.beside(layout) for layout in layouts]
    torn = [index for index, each in enumerate(spaces) if each is not space]
    whole = [index for index in range(len(layouts)) if index not in torn]
    scorer, share = Scorer(space, labels, options), 1 / (1 + len(torn))
    results, of_baseline = scorer.score(
        [layouts[index] for index in whole], baseline, span(progress, 0, share)
    )
    scored = dict(zip(whole, results, strict=True))
    for done, index in enumerate(torn, 1):
        part = span(progress, done * share, (done + 1) * share)
        [scored[index]], _ = Scorer(spaces[index], labels, options).score([layouts[index]], None, part)
    return [scored[index] for index in range(len(layouts))], of_baseline, scorer.classes
