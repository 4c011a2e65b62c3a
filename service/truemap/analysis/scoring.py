"""Scoring layouts against the original space."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, span
from truemap.contract.reports import Classes, Scores
from truemap.contract.requests import Scoring, largest_k
from truemap.quality.classes import Membership, neighbor_share, separability
from truemap.quality.neighborhoods import Neighborhoods, rows_to_score, score_neighborhoods
from truemap.quality.pairs import PairDistances, Pairs
from truemap.space.points import Points
from truemap.space.prepared import Space, distinct_rows


@dataclass(frozen=True)
class Scored:
    scores: Scores
    classes: Classes | None
    by_row: dict[str, Floats]
    notes: list[str]


def score_layouts(
    space: Space, layouts: list[Floats], labels: list[str | None], options: Scoring, progress: Progress
) -> list[Scored]:
    """Score layouts that each have a row for every row of the set.

    Rows count once only if they are identical in both spaces, so tearing copies apart costs a layout.
    Layouts that keep all copies together have the same points, and share one pass.
    """
    torn = [not np.array_equal(layout, layout[space.row_of_point][space.point_of_row]) for layout in layouts]
    whole = [index for index, is_torn in enumerate(torn) if not is_torn]
    groups = ([whole] if whole else []) + [[index] for index, is_torn in enumerate(torn) if is_torn]
    scored: dict[int, Scored] = {}
    for number, group in enumerate(groups):
        original, rows, point_of_row = space.points, space.row_of_point, space.point_of_row
        if torn[group[0]]:
            rows, point_of_row = distinct_rows(np.column_stack([point_of_row, layouts[group[0]]]))
            original = Points(original.array[space.point_of_row[rows]])
        drawn = [Points.framed(layouts[index][rows]) for index in group]
        part = span(progress, number / len(groups), (number + 1) / len(groups))
        scored |= zip(group, _score(original, drawn, point_of_row, labels, options, part), strict=True)
    return [scored[index] for index in range(len(layouts))]


def score_classes(points: Points, membership: Membership, focus: list[str]) -> Classes | None:
    if not membership.names:
        return None
    return Classes(
        neighbor_share=neighbor_share(points, membership),
        focus=separability(points, membership.only(focus)) if focus else None,
    )


def _score(
    original: Points,
    layouts: list[Points],
    point_of_row: Indices,
    labels: list[str | None],
    options: Scoring,
    progress: Progress,
) -> list[Scored]:
    n = len(original)
    asked = options.sizes(len(point_of_row))
    sizes = [k for k in asked if k <= largest_k(n)]
    rows = rows_to_score(n, options.exact)
    neighborhoods = score_neighborhoods(
        original, layouts, sizes, rows, lambda _, done: progress("scores", 0.9 * done)
    )
    pairs = Pairs.among(n, options.pairs)
    true = PairDistances(original, pairs)
    membership = Membership.of(labels, point_of_row)
    results = []
    for layout, found in zip(layouts, neighborhoods, strict=True):
        progress("scores", 0.9)
        notes = []
        if sizes != asked:
            notes.append(
                f"With {n} distinct vectors, neighbour scores are undefined from k = {asked[len(sizes)]}."
            )
        if collapsed := n > 1 and not layout.array.any():
            found = Neighborhoods.undefined(rows, n)
            notes.append(
                "The layout puts every row on one point, so it has no neighbours or distances to score."
            )
        drawn = PairDistances(layout, pairs)
        spearman, pearson = true.spearman(drawn), true.pearson(drawn)
        if spearman.value is None and not collapsed:
            notes.append("The correlations are undefined, as distances in one of the spaces do not vary.")
        fields: dict[str, Any] = {}
        by_row: dict[str, Floats] = {}
        for measure, values in vars(found).items():
            fields |= {measure: {k: values.mean(k) for k in asked}, f"{measure}_interval": values.intervals()}
            by_row |= {f"{measure}_{k}": values.at_every_point(k)[point_of_row] for k in asked}
        scores = Scores(
            **fields,
            exact=len(rows) == n,
            spearman=spearman.value,
            pearson=pearson.value,
            pairs=len(pairs.first),
            pairs_exact=pairs.exact,
            spearman_interval=spearman.interval,
            pearson_interval=pearson.interval,
        )
        classes = None if collapsed else score_classes(layout, membership, options.focus)
        results.append(Scored(scores, classes, by_row, notes))
    return results
