"""A report: layouts of one set of vectors, with their scores and drift."""

from collections.abc import Mapping
from itertools import accumulate

import numba
import numpy as np

from truemap.analysis.details import Details
from truemap.analysis.drawing import Drawing, draw, from_coordinates, from_set, random_projection
from truemap.analysis.overview import overview_at_hand
from truemap.analysis.scoring import Scored, score_layouts
from truemap.analysis.sweeps import sweep
from truemap.contract.entries import CoordinatesEntry, SetEntry, expanded, swept_options
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.methods import MethodOptions
from truemap.contract.points import PointScore
from truemap.contract.progress import Progress, span
from truemap.contract.reports import MAX_ROWS_IN_JSON, FigureName, Projection, Provenance, Report
from truemap.contract.requests import ReportOptions, largest_k, verdict_k
from truemap.contract.service import versions
from truemap.contract.sets import Origin
from truemap.contract.sizes import EXACT_ROWS
from truemap.quality.pairs import Pairs
from truemap.quality.verdicts import best_for_each_use
from truemap.space.compiled import single_threaded_blas
from truemap.space.prepared import Space, prepare
from truemap.tables.table import Table

KEPT_PAIRS = 1000
WORST_POINTS = 10
MAX_NUMBERS_IN_JSON = 5_000_000
SHARED_NEIGHBORS = 200


def report(
    table: Table, origin: Origin, options: ReportOptions, supplied: Mapping[str, Table], progress: Progress
) -> tuple[Report, Details]:
    """`supplied` has the rows of each entry that is not a method, by the entry's name."""
    if unknown := set(options.focus) - set(table.labels):
        raise InvalidInput(f"focus names the label {quoted(min(unknown))}, which no row has.")
    with single_threaded_blas():
        progress("preparing", 0.0)
        space = prepare(table.vectors, origin.metric)
        _find_neighbors(space, options, span(progress, 0, 0.1))
        drawings = _draw_all(space, table, origin, options, supplied, span(progress, 0.1, 0.8))
        layouts = {name: drawing.coordinates for name, drawing in drawings.items()}
        scored, baseline, classes = score_layouts(
            space,
            list(layouts.values()),
            random_projection(space) if options.baseline else None,
            table.labels,
            options,
            span(progress, 0.8, 1),
        )
        results = dict(zip(drawings, scored, strict=True))
        projections = {
            name: _projection(name, drawings[name], results[name], table, options) for name in layouts
        }
        sweeps = [
            sweep(name, space, [projections[each] for each in expanded(name, entry)], layouts)
            for name, entry in options.entries().items()
            if swept_options(entry)
        ]
    inline = len(table) <= MAX_ROWS_IN_JSON
    provenance = Provenance(
        data_sha256=space.sha256(),
        set=origin.name,
        revision=origin.revision,
        recipe=origin.recipe,
        versions=versions(),
        threads=numba.get_num_threads(),
    )
    result = Report(
        n=len(table),
        n_distinct=len(space.points),
        dim=table.dim,
        metric=origin.metric,
        ids=table.ids if inline else None,
        labels=table.labels if inline and classes else None,
        columns=origin.columns,
        classes=classes,
        projections=list(projections.values()),
        best=best_for_each_use({name: found.verdicts for name, found in results.items()}),
        baseline=baseline,
        sweeps=sweeps,
        figures=_figures(list(projections.values()), options),
        provenance=provenance,
    )
    return result, _details(space, table, drawings, results)


def _projection(
    name: str, drawing: Drawing, found: Scored, table: Table, options: ReportOptions
) -> Projection:
    coordinates, notes = drawing.coordinates, drawing.notes + found.notes
    wanted = options.coordinates and "set" not in drawing.fields["params"]
    fits = len(table) <= MAX_ROWS_IN_JSON and coordinates.size <= MAX_NUMBERS_IN_JSON
    if wanted and not fits:
        notes.append("The coordinates are too many for JSON. Fetch them from the job's projections.")
    drift, sums = drawing.arrays.get("drift"), found.near.sum(axis=0)
    worst = [
        PointScore(
            id=table.ids[row],
            trustworthiness=found.near[0, row],
            continuity=found.near[1, row],
            drift=None if drift is None else drift[row],
        )
        for row in np.argsort(sums, kind="stable")[:WORST_POINTS]
        if sums[row] < 2
    ]
    return Projection(
        name=name,
        coordinates=coordinates.tolist() if wanted and fits else None,
        scores=found.scores,
        verdicts=found.verdicts,
        worst=worst,
        classes=found.classes,
        notes=notes,
        **drawing.fields,
    )


def _details(space: Space, table: Table, drawings: dict[str, Drawing], results: dict[str, Scored]) -> Details:
    pairs = Pairs.among(len(space.points), KEPT_PAIRS)
    first, second = space.row_of_point[pairs.first], space.row_of_point[pairs.second]
    layouts = {
        name: {
            "coordinates": drawing.coordinates,
            "pair_distances": np.linalg.norm(
                drawing.coordinates[first] - drawing.coordinates[second], axis=1
            ),
            **results[name].by_row,
            **drawing.arrays,
        }
        for name, drawing in drawings.items()
    }
    distances = space.points.pair_distances(pairs.first, pairs.second) * space.frame.unit
    return Details(
        table.ids, table.labels, np.column_stack([first, second]), distances, layouts, overview_at_hand(space)
    )


def _figures(projections: list[Projection], options: ReportOptions) -> list[FigureName]:
    possible: dict[FigureName, bool] = {
        "layouts": True,
        "scores": True,
        "distances": True,
        "focus": bool(options.focus),
        "drift": any(each.drift and each.drift.by_label for each in projections),
        "stress": any(each.stress_by_iteration for each in projections),
    }
    return [name for name, drawable in possible.items() if drawable]


def _find_neighbors(space: Space, options: ReportOptions, progress: Progress) -> None:
    """Find the largest graph that will be needed first, so that every method and score shares it."""
    points, n = space.points, len(space.points)
    methods = [entry.fitted(n) for entry in options.layouts().values() if isinstance(entry, MethodOptions)]
    k = max((method.neighbors(n) for method in methods), default=0)
    if n <= EXACT_ROWS:  # the scores need every point's too
        k = max(k, verdict_k(n), min(options.sizes(max(3, n))[-1], largest_k(n), SHARED_NEIGHBORS))
    else:
        points = space.denoised.points
    if k := min(k, len(points) - 1):
        points.graph(k, progress)


def _draw_all(
    space: Space,
    table: Table,
    origin: Origin,
    options: ReportOptions,
    supplied: Mapping[str, Table],
    progress: Progress,
) -> dict[str, Drawing]:
    entries = options.layouts()
    runs_before = [0, *accumulate(options.runs(entry) for entry in entries.values())]
    drawings = {}
    for index, (name, entry) in enumerate(entries.items()):
        if isinstance(entry, CoordinatesEntry):
            drawings[name] = from_coordinates(supplied[name].vectors)
        elif isinstance(entry, SetEntry):
            drawings[name] = from_set(entry, supplied[name], table.ids, origin.metric)
        else:
            part = span(
                progress, runs_before[index] / runs_before[-1], runs_before[index + 1] / runs_before[-1]
            )
            drawings[name] = draw(entry, options.runs(entry), space, table.labels, part)
    return drawings
