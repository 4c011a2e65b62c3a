"""Turning each entry of a report into coordinates for every row."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from truemap.classes.membership import Membership
from truemap.contract.arrays import Floats
from truemap.contract.entries import Entry, MethodEntry
from truemap.contract.layout import Layout, Run
from truemap.contract.methods import MethodOptions
from truemap.contract.progress import Progress
from truemap.contract.report_results import Drift
from truemap.contract.sets import Metric
from truemap.scores.drift import Runs, movement, rms_radius
from truemap.space.normalization import unit_rows
from truemap.space.prepared import Prepared
from truemap.space.principal import principal_axes
from truemap.space.products import product
from truemap.space.space import Space


@dataclass(frozen=True)
class Drawing:
    """A `Layout` with a row for each of the user's rows, and what else drawing it showed."""

    coordinates: Floats
    """In the original units, where the method keeps them."""
    fields: dict[str, Any]
    """The fields of `Projection` that drawing decides."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    other_runs: list[Floats] = field(default_factory=list)
    """The coordinates from the other seeds, by point."""


@dataclass(frozen=True)
class MethodRunner:
    prepared: Prepared
    """With the points that differ only by rounding noise merged."""
    space: Space
    """Of those points, with the graph that the methods need."""
    n_distinct: int
    """The number of points before that merging."""

    def draw(self, entry: Entry, n_runs: int, labels: list[str | None], progress: Progress) -> Drawing:
        """Run a method, and run it again with other seeds to measure its drift."""
        assert isinstance(entry, MethodEntry) and isinstance(entry, MethodOptions)
        options = entry.fitted(len(self.space))
        init = getattr(options, "init", None)
        other_init = "random" if entry.drift_start == "random" else init
        runs = [Run(options.seed + run, other_init if run else init) for run in range(n_runs)]
        started = time.perf_counter()
        layouts = self._run(options, runs, progress)
        layout = layouts[0]
        fields = {
            "method": entry.method,
            "params": options.model_dump(exclude={"method", *MethodEntry.model_fields}),
            "seconds": (time.perf_counter() - started) / n_runs,
            **layout.details,
        }
        unit = (
            self.prepared.normalization.unit if options.keeps_units or self._needs_no_method(options) else 1.0
        )
        coordinates = self.prepared.by_row(layout.coordinates) * unit
        drawing = Drawing(
            coordinates, fields, layout.arrays, [*layout.notes, *self._adjustments(entry, options)]
        )
        if n_runs == 1:
            return drawing
        places = Runs.of([each.coordinates for each in layouts])
        seeds = [run.seed for run in runs]
        return self._with_drift(drawing, places, unit, labels, seeds=seeds, start=entry.drift_start)

    def _run(self, options: MethodOptions, runs: list[Run], progress: Progress) -> list[Layout]:
        progress(options.method, 0.0)
        if self._needs_no_method(options):
            points = self.space.points.array
            note = (
                f"So few distinct vectors ({len(points)}) fit the layout exactly, and are drawn as they are."
            )
            coordinates = principal_axes(points, options.n_components).project(points)
            return [Layout(coordinates, notes=[note])] * len(runs)
        return options.draw(self.space, runs, progress)

    def _needs_no_method(self, options: MethodOptions) -> bool:
        """Three points always lie in a plane, and leave an iterative method nothing to do."""
        return options.is_seeded and len(self.space) <= options.n_components + 1

    def _with_drift(
        self, drawing: Drawing, runs: Runs, unit: float, labels: list[str | None], **how: Any
    ) -> Drawing:
        classes = Membership.of(labels, self.prepared.point_of_row)
        centroids = classes.centroids(runs.raw)
        aligned_centroids = classes.centroids(runs.aligned)
        moved = movement(runs.aligned)
        drift = Drift(
            mean=moved.mean() * unit,
            relative=moved.mean() / (rms_radius(runs.raw[0]) or 1.0),
            raw_mean=movement(runs.raw).mean() * unit,
            by_label=dict(zip(classes.names, movement(aligned_centroids) * unit, strict=True)),
            raw_by_label=dict(zip(classes.names, movement(centroids) * unit, strict=True)),
            **how,
        )
        arrays = {
            "drift": moved[self.prepared.point_of_row] * unit,
            "centroids": centroids * unit,
            "aligned_centroids": aligned_centroids * unit,
        }
        return replace(
            drawing,
            fields=drawing.fields | {"drift": drift},
            arrays=drawing.arrays | arrays,
            other_runs=list(runs.raw[1:]),
        )

    def _adjustments(self, asked: MethodOptions, used: MethodOptions) -> list[str]:
        n_drawn = len(self.space)
        notes = [
            f"{option} was cut from {value:g} to {vars(used)[option]:g}, as only {n_drawn} vectors are "
            "distinct."
            for option, value in asked
            if value is not None and value != vars(used)[option]
        ]
        if n_merged := self.n_distinct - n_drawn:
            notes.append(
                f"{n_merged} vectors differ from another only by rounding noise, and are drawn on it."
            )
        return notes


def from_elsewhere(coordinates: Floats, set_name: str | None, metric: Metric) -> Drawing:
    """A supplied layout, or another set, which is measured under the first set's metric."""
    params: dict[str, Any] = {"n_components": coordinates.shape[1]}
    if set_name is not None:
        params["set"] = set_name
        coordinates = unit_rows(coordinates) if metric == "cosine" else coordinates
    return Drawing(coordinates.astype(np.float64), {"method": "supplied", "params": params, "seconds": 0.0})


def random_projection(prepared: Prepared) -> Floats:
    """The baseline: what two directions show that were chosen without a look at the data."""
    directions = np.random.default_rng(0).standard_normal((prepared.points.dim, 2))
    return prepared.by_row(product(prepared.points.array, directions.T))
