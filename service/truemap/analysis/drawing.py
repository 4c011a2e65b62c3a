"""Turning each entry of a report into coordinates for every row."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.entries import Drawn, DrawnEntry, SetEntry
from truemap.contract.methods import MethodOptions
from truemap.contract.progress import Progress, span
from truemap.contract.reports import Drift
from truemap.contract.sets import Metric
from truemap.projections import project
from truemap.quality.classes import Membership
from truemap.quality.drift import Runs, movement, rms_radius
from truemap.space.frame import unit_rows
from truemap.space.prepared import Space
from truemap.tables.table import Table


@dataclass(frozen=True)
class Drawing:
    coordinates: Floats
    """One row for each row of the set, in the original units where the method keeps them."""
    fields: dict[str, Any]
    """The fields of `Projection` that drawing decides."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def draw(
    entry: DrawnEntry, seeds: int, space: Space, labels: list[str | None], progress: Progress
) -> Drawing:
    """Run a method, and run it again with other seeds to measure its drift."""
    denoised = space.denoised
    options = entry.fitted(len(denoised.points))
    started = time.perf_counter()
    layout = project(denoised.points, options, span(progress, 0, 1 / seeds))
    seconds = time.perf_counter() - started
    unit = space.frame.unit if layout.keeps_units else 1.0
    params = options.model_dump(exclude={"method", *Drawn.model_fields})
    fields = {"method": entry.method, "params": params, "seconds": seconds, **layout.details}
    notes = [*layout.notes, *_adjustments(entry, options, space)]
    coordinates = layout.coordinates[denoised.point_of_row] * unit
    if seeds == 1:
        return Drawing(coordinates, fields, layout.arrays, notes)

    layouts = [layout.coordinates]
    start = {"init": "random"} if entry.drift_start == "random" else {}
    for run in range(1, seeds):
        again = options.model_copy(update={"seed": options.seed + run, **start})
        layouts.append(
            project(denoised.points, again, span(progress, run / seeds, (run + 1) / seeds)).coordinates
        )
    runs = Runs.of(layouts)
    classes = Membership.of(labels, denoised.point_of_row)
    raw, aligned = classes.centroids(runs.raw), classes.centroids(runs.aligned)
    moved = movement(runs.aligned)
    fields["drift"] = Drift(
        seeds=list(range(options.seed, options.seed + seeds)),
        start=entry.drift_start,
        mean=moved.mean() * unit,
        relative=moved.mean() / (rms_radius(layout.coordinates) or 1.0),
        raw_mean=movement(runs.raw).mean() * unit,
        by_label=dict(zip(classes.names, movement(aligned) * unit, strict=True)),
        raw_by_label=dict(zip(classes.names, movement(raw) * unit, strict=True)),
    )
    arrays = {"drift": moved[denoised.point_of_row], "centroids": raw, "aligned_centroids": aligned}
    return Drawing(coordinates, fields, {name: values * unit for name, values in arrays.items()}, notes)


def from_coordinates(coordinates: Floats) -> Drawing:
    params = {"n_components": coordinates.shape[1]}
    return Drawing(coordinates.astype(np.float64), {"method": "supplied", "params": params, "seconds": 0.0})


def from_set(entry: SetEntry, other: Table, ids: list[str], metric: Metric) -> Drawing:
    joined = other.select(ids, f"The set {entry.set!r}")
    joined.check_metric(metric)
    drawing = from_coordinates(unit_rows(joined.vectors) if metric == "cosine" else joined.vectors)
    drawing.fields["params"]["set"] = entry.set
    return drawing


def random_projection(space: Space) -> Floats:
    """The baseline: what two directions show that were chosen without a look at the data."""
    directions = np.random.default_rng(0).standard_normal((space.points.array.shape[1], 2))
    return (space.points.array @ directions)[space.point_of_row]


def _adjustments(asked: MethodOptions, used: MethodOptions, space: Space) -> list[str]:
    distinct, drawn = len(space.points), len(space.denoised.points)
    notes = [
        f"{option} was cut from {value:g} to {getattr(used, option):g}, as only {drawn} vectors are distinct."
        for option, value in asked
        if value is not None and value != getattr(used, option)
    ]
    if drawn < distinct:
        notes.append(
            f"{distinct - drawn} vectors differ from another only by rounding noise, and are drawn on it."
        )
    return notes
