"""A report: layouts of one set of vectors, with their scores and drift."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import NamedTuple

import numba
import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.entries import SetEntry, expanded, swept_options
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.groups import MAX_ISLAND_DIMENSIONS
from truemap.contract.points import PointScore
from truemap.contract.progress import Progress, silent, span
from truemap.contract.report_requests import ReportOptions, largest_k, verdict_k
from truemap.contract.report_results import MAX_ROWS_IN_JSON, FigureName, Projection, Provenance, Report
from truemap.contract.service import versions
from truemap.contract.sets import Metric
from truemap.contract.sizes import EXACT_POINTS
from truemap.devices import choose_device
from truemap.diagnoses.diagnosis import N_NEIGHBORS, diagnose
from truemap.groups.comparison import MIN_POINTS, Grouped, GroupFinder
from truemap.reports.arrays import LayoutArrays, ReportArrays
from truemap.reports.drawing import Drawing, MethodRunner, from_elsewhere, random_projection
from truemap.reports.framing import has_extent, is_off_frame
from truemap.reports.overview import overview_from_graph
from truemap.reports.scoring import Scored, score_layouts
from truemap.reports.sweeps import sweep
from truemap.reports.verdicts import best_for_each_use, judge
from truemap.scores.pairs import Pairs
from truemap.space.device import Device
from truemap.space.prepared import Prepared, prepare
from truemap.space.space import Space

EXPORTED_PAIRS = 1000
WORST_POINTS = 10
MAX_IDS_OFF_FRAME = 100
MAX_NUMBERS_IN_JSON = 5_000_000
MAX_SHARED_NEIGHBORS = 200


class Reported(NamedTuple):
    result: Report
    arrays: ReportArrays


def report(
    vectors: Floats,
    options: ReportOptions | None = None,
    *,
    ids: Sequence[str] | None = None,
    labels: Sequence[str | None] | None = None,
    metric: Metric = "euclidean",
    supplied: Mapping[str, Floats] | None = None,
    progress: Progress = silent,
) -> Reported:
    """`supplied` has a row for each vector in each layout that is made elsewhere, by its entry's name."""
    options = options or ReportOptions()
    ids = list(map(str, range(len(vectors)))) if ids is None else list(ids)
    labels = list([None] * len(vectors) if labels is None else labels)
    if unknown := set(options.focus) - set(labels):
        raise InvalidInput(f"focus names the label {quoted(min(unknown))}, which no row has.")

    progress("preparing", 0.0)
    prepared = prepare(vectors, metric)
    sha256 = ThreadPoolExecutor(1).submit(prepared.sha256)  # seconds of one core, for a million rows
    device = choose_device(len(prepared.points))
    original, runner = _scoring_space_and_runner(prepared, options, device, span(progress, 0, 0.1))
    drawings = _draw_all(runner, options, labels, metric, supplied or {}, span(progress, 0.1, 0.8))
    layouts = {name: drawing.coordinates for name, drawing in drawings.items()}
    baseline = random_projection(prepared) if options.baseline else None
    scored, baseline_scores, classes = score_layouts(
        prepared, original, layouts, baseline, labels, options, span(progress, 0.8, 0.97)
    )
    grouped = _find_groups(runner, drawings, labels, span(progress, 0.97, 1))

    diagnosed = (
        diagnose(vectors, metric, ids, labels, runner.prepared, runner.space) if options.data else None
    )

    projections = {
        name: _projection(name, drawings[name], scored[name], grouped.get(name), ids, options)
        for name in drawings
    }
    sweeps = [
        sweep(name, prepared, original.device, [projections[each] for each in expanded(name, entry)], layouts)
        for name, entry in options.entries().items()
        if swept_options(entry)
    ]
    fits_in_json = len(ids) <= MAX_ROWS_IN_JSON
    result = Report(
        n=len(ids),
        n_distinct=len(prepared.points),
        dim=vectors.shape[1],
        metric=metric,
        ids=ids if fits_in_json else None,
        labels=labels if fits_in_json and classes else None,
        data=diagnosed.data if diagnosed else None,
        classes=classes,
        projections=list(projections.values()),
        best=best_for_each_use({name: each.verdicts for name, each in projections.items()}),
        baseline=baseline_scores,
        sweeps=sweeps,
        figures=_figures(list(projections.values()), options),
        provenance=Provenance(
            data_sha256=sha256.result(),
            set=None,
            revision=None,
            versions=versions(),
            device=device.name,
            threads=numba.get_num_threads(),
        ),
        notes=device.notes,
    )
    overview = overview_from_graph(prepared, original) or overview_from_graph(runner.prepared, runner.space)
    pair_rows, pair_distances = _sample_of_pairs(prepared)
    arrays = {
        name: _layout_arrays(drawings[name], scored[name], grouped.get(name), pair_rows) for name in layouts
    }
    by_row = diagnosed.by_row if diagnosed else {}
    return Reported(result, ReportArrays(ids, labels, pair_rows, pair_distances, arrays, overview, by_row))


def _scoring_space_and_runner(
    prepared: Prepared, options: ReportOptions, device: Device, progress: Progress
) -> tuple[Space, MethodRunner]:
    """Scores use every point, and methods the denoised ones. Where those are the same, so is the graph."""
    n = len(prepared.points)
    is_small = n <= EXACT_POINTS
    methods = options.method_options()
    denoised = prepared.denoised() if methods else prepared
    k_for_methods = max((method.fitted(n).n_graph_neighbors(n) for method in methods), default=0)
    k_for_methods = max(k_for_methods, N_NEIGHBORS if options.data else 0)
    largest_asked = min(options.sizes(max(3, n))[-1], largest_k(n), MAX_SHARED_NEIGHBORS)
    k_for_scores = max(verdict_k(n), largest_asked) if is_small else 0  # a large set is scored on a sample
    original = Space.of(prepared.points, device, all_pairs=True)
    if denoised is prepared:
        original = original.with_full_graph(max(k_for_methods, k_for_scores), progress)
        return original, MethodRunner(prepared, original, n)
    for_methods = Space.of(denoised.points, device, all_pairs=True).with_full_graph(k_for_methods, progress)
    return original.with_full_graph(k_for_scores), MethodRunner(denoised, for_methods, n)


def _draw_all(
    runner: MethodRunner,
    options: ReportOptions,
    labels: list[str | None],
    metric: Metric,
    supplied: Mapping[str, Floats],
    progress: Progress,
) -> dict[str, Drawing]:
    entries = options.expanded_entries()
    runs_before = [0, *accumulate(options.runs(entry) for entry in entries.values())]
    drawings = {}
    for at, (name, entry) in enumerate(entries.items()):
        if name in supplied:
            drawings[name] = from_elsewhere(
                supplied[name], entry.set if isinstance(entry, SetEntry) else None, metric
            )
        else:
            part = span(progress, runs_before[at] / runs_before[-1], runs_before[at + 1] / runs_before[-1])
            drawings[name] = runner.draw(entry, options.runs(entry), labels, part)
    return drawings


def _find_groups(
    runner: MethodRunner, drawings: Mapping[str, Drawing], labels: list[str | None], progress: Progress
) -> dict[str, Grouped]:
    """For the layouts that a reader can look at."""
    plots = {
        name: drawing
        for name, drawing in drawings.items()
        if drawing.coordinates.shape[1] <= MAX_ISLAND_DIMENSIONS and has_extent(drawing.coordinates)
    }
    if not plots or len(runner.space) < MIN_POINTS:
        return {}
    finder = GroupFinder(runner.prepared, runner.space, labels, progress)
    return {name: finder.compare(drawing.coordinates, drawing.other_runs) for name, drawing in plots.items()}


def _projection(
    name: str,
    drawing: Drawing,
    scored: Scored,
    grouped: Grouped | None,
    ids: list[str],
    options: ReportOptions,
) -> Projection:
    notes = drawing.notes + scored.notes
    is_wanted = options.coordinates and "set" not in drawing.fields["params"]
    fits = len(ids) <= MAX_ROWS_IN_JSON and drawing.coordinates.size <= MAX_NUMBERS_IN_JSON
    if is_wanted and not fits:
        notes.append("The coordinates are too many for JSON. Fetch them from the job's projections.")
    off_frame = [ids[row] for row in np.flatnonzero(is_off_frame(drawing.coordinates))]
    if off_frame:
        notes.append(
            f"The plot is framed without {len(off_frame):,} of the rows, which lie very far from the others: "
            f"{quoted(off_frame[:5], 200)}. Check those rows, and draw it again without them."
        )
    groups = grouped.groups if grouped else None
    return Projection(
        name=name,
        coordinates=drawing.coordinates.tolist() if is_wanted and fits else None,
        scores=scored.scores,
        verdicts=judge(scored.findings, groups),
        groups=groups,
        off_frame=off_frame[:MAX_IDS_OFF_FRAME],
        worst=_worst_points(drawing, scored, ids),
        classes=scored.findings.classes,
        notes=notes,
        **drawing.fields,
    )


def _worst_points(drawing: Drawing, scored: Scored, ids: list[str]) -> list[PointScore]:
    drift = drawing.arrays.get("drift")
    sums = scored.trustworthiness + scored.continuity
    errors = np.where(np.isnan(sums), 0, scored.by_row["error"])
    wrong = np.flatnonzero(errors > 0)
    return [
        PointScore(
            id=ids[row],
            trustworthiness=scored.trustworthiness[row],
            continuity=scored.continuity[row],
            drift=None if drift is None else drift[row],
        )
        for row in wrong[np.lexsort([sums[wrong], -errors[wrong]])[:WORST_POINTS]]
    ]


def _sample_of_pairs(prepared: Prepared) -> tuple[Indices, Floats]:
    """(pairs, 2) rows, and their original distances."""
    pairs = Pairs.among(len(prepared.points), EXPORTED_PAIRS)
    rows = prepared.row_of_point[np.column_stack([pairs.first, pairs.second])]
    return rows, prepared.points.pair_distances(pairs.first, pairs.second) * prepared.normalization.unit


def _layout_arrays(
    drawing: Drawing, scored: Scored, grouped: Grouped | None, pair_rows: Indices
) -> LayoutArrays:
    first, second = drawing.coordinates[pair_rows.T]
    return {
        "coordinates": drawing.coordinates,
        "pair_distances": np.linalg.norm(first - second, axis=1),
        **scored.by_row,
        **({"island": grouped.island_of_row, "group": grouped.group_of_row} if grouped else {}),
        **drawing.arrays,
    }


def _figures(projections: list[Projection], options: ReportOptions) -> list[FigureName]:
    possible: dict[FigureName, bool] = {
        "layouts": True,
        "scores": True,
        "distances": True,
        "focus": bool(options.focus),
        "drift": any(each.drift and each.drift.by_label for each in projections),
        "stress": any(each.stress_by_iteration for each in projections),
    }
    return [name for name, is_drawable in possible.items() if is_drawable]
