"""A report: layouts of one set of vectors, with their scores and drift."""

from collections.abc import Mapping
from itertools import accumulate

import numba
import numpy as np

from truemap.analysis.details import Details
from truemap.analysis.drawing import Drawing, draw, from_coordinates, from_set
from truemap.analysis.scoring import score_classes, score_layouts
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.progress import Progress, span
from truemap.contract.reports import MAX_ROWS_IN_JSON, FigureName, Projection, Provenance, Report
from truemap.contract.requests import CoordinatesEntry, ReportOptions, SetEntry, largest_k
from truemap.contract.service import versions
from truemap.contract.sets import Origin
from truemap.contract.sizes import EXACT_ROWS
from truemap.quality.classes import Membership
from truemap.quality.pairs import Pairs
from truemap.space.compiled import single_threaded_blas
from truemap.space.points import Points
from truemap.space.prepared import Space, prepare
from truemap.tables.table import Table

KEPT_PAIRS = 1000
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
        _find_neighbors(space.points, options, span(progress, 0, 0.1))
        drawings = _draw_all(space, table, origin, options, supplied, span(progress, 0.1, 0.8))
        layouts = [drawing.coordinates for drawing in drawings.values()]
        scored = score_layouts(space, layouts, table.labels, options, span(progress, 0.8, 1))
        classes = score_classes(space.points, Membership.of(table.labels, space.point_of_row), options.focus)

    pairs = Pairs.among(len(space.points), KEPT_PAIRS)
    pair_rows = space.row_of_point[np.column_stack([pairs.first, pairs.second])]
    pair_distances = space.points.pair_distances(pairs.first, pairs.second) * space.frame.unit
    details = Details(table.ids, table.labels, pair_rows, pair_distances, layouts={})
    inline = len(table) <= MAX_ROWS_IN_JSON
    projections = []
    for (name, drawing), found in zip(drawings.items(), scored, strict=True):
        coordinates, notes = drawing.coordinates, drawing.notes + found.notes
        wanted = options.coordinates and "set" not in drawing.fields["params"]
        fits = inline and coordinates.size <= MAX_NUMBERS_IN_JSON
        if wanted and not fits:
            notes.append("The coordinates are too many for JSON. Fetch them from the job's projections.")
        projections.append(
            Projection(
                name=name,
                coordinates=coordinates.tolist() if wanted and fits else None,
                scores=found.scores,
                classes=found.classes,
                notes=notes,
                **drawing.fields,
            )
        )
        drawn = np.linalg.norm(coordinates[pair_rows[:, 0]] - coordinates[pair_rows[:, 1]], axis=1)
        details.layouts[name] = {
            "coordinates": coordinates,
            "pair_distances": drawn,
            **found.by_row,
            **drawing.arrays,
        }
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
        classes=classes,
        projections=projections,
        figures=_figures(projections, options),
        provenance=provenance,
    )
    return result, details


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


def _find_neighbors(points: Points, options: ReportOptions, progress: Progress) -> None:
    """Where the scores will need every point's neighbours, find them first, for the methods to share."""
    k = min(options.sizes(max(3, len(points)))[-1], largest_k(len(points)), SHARED_NEIGHBORS)
    if k and len(points) <= EXACT_ROWS:
        points.graph(k, progress)


def _draw_all(
    space: Space,
    table: Table,
    origin: Origin,
    options: ReportOptions,
    supplied: Mapping[str, Table],
    progress: Progress,
) -> dict[str, Drawing]:
    entries = options.named()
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
