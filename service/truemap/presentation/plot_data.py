"""What a page's scripts draw. `web/scripts/plots/data.js` unpacks it."""

import base64
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.comparison_results import Comparison
from truemap.contract.report_results import Projection, Report
from truemap.presentation import legends
from truemap.presentation.planes import Plane, errors_as_drawn
from truemap.presentation.report_lists import region_name
from truemap.reports.arrays import Overview, ReportArrays
from truemap.scores.drift import rms_radius

CURVES = {"trustworthiness", "continuity"}
COLOURING_TITLES = {"class": "class", "group": "real group", "region": "region", "worse": "worse class"}


@dataclass(frozen=True)
class Plots:
    report: Report
    arrays: ReportArrays
    overview: Overview


def report_data(plots: Plots) -> dict[str, Any]:
    report = plots.report
    arrays = plots.arrays
    rows = plots.overview.rows
    names = [projection.name for projection in report.projections]
    layouts = [_layout(projection, plots) for projection in report.projections]
    has_false_gaps = any(layout["falseGaps"] for layout in layouts)
    grouped = [projection for projection in report.projections if projection.groups]
    group = arrays.layout(grouped[0].name)["group"][rows] if grouped else None
    return _rows([arrays.ids[row] for row in rows], [arrays.labels[row] for row in rows]) | {
        "categories": [
            _categories(key, each.names, each.codes[rows]) | {"hasFalseGaps": has_false_gaps}
            for key, each in legends.colorings(arrays).items()
        ],
        "scores": {name: _packed(values[rows]) for name, values in arrays.data_scores.items()},
        "group": None if group is None else _packed(group, "int32"),
        "isSampled": any(each.groups and each.groups.sampled for each in grouped),
        "k": plots.overview.neighbors.shape[1],
        "neighbors": _packed(plots.overview.neighbors, "int32"),
        "firstCopy": _packed(plots.overview.first_copy, "int32"),
        "distances": arrays.pair_distances.tolist(),
        "baseline": report.baseline and report.baseline.model_dump(include=CURVES),
        "bestLayout": names.index(report.best.get("reading_neighbors") or names[0]),
        "layouts": layouts,
    }


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    """Two models draw the same rows. Different rows share one layout, and each panel hides the other's."""
    first, other = comparison.layouts
    both = np.array(first.coordinates + other.coordinates)
    places = _framing(both).applied_to(both)
    n_first = len(first.ids)
    if comparison.shift:
        ids = first.ids + other.ids
        labels = first.labels + other.labels
        regions = [region_name(*each) for each in enumerate(comparison.shift.regions, 1)]
        marked = _categories("region", regions, np.array(first.marks + other.marks))
        panels = [(places, range(n_first, len(ids))), (places, range(n_first))]
    else:
        ids = first.ids
        labels = first.labels
        worse = comparison.model_change.worse if comparison.model_change else []
        marked = _categories("worse", worse, np.array(first.marks))
        panels = [(places[:n_first], range(0)), (places[n_first:], range(0))]
    classes = legends.of_classes(labels, legends.commonest(labels))
    categories = [marked, _categories("class", classes.names, classes.codes)]
    return _rows(ids, labels) | {
        "nFirst": n_first,
        "categories": [each for each in categories if each["names"]] or [marked],
        "scores": {},
        "bestLayout": 0,
        "layouts": [
            _places(drawn) | {"title": title, "hidden": list(hidden), "falseGaps": []}
            for title, (drawn, hidden) in zip(("first", "other"), panels, strict=True)
        ],
    }


@dataclass(frozen=True)
class _Framing:
    """Brings a layout within 1 of the origin, so that float32 will do, whatever its offset and scale."""

    centre: Floats
    scale: float

    def applied_to(self, places: Floats) -> Floats:
        return np.clip((places - self.centre) / self.scale, -1e6, 1e6).astype(np.float32)


def _framing(bulk: Floats) -> _Framing:
    centre = bulk.min(axis=0) / 2 + bulk.max(axis=0) / 2
    return _Framing(centre, np.abs(bulk - centre).max() or 1.0)


def _rows(ids: list[str], labels: list[str | None]) -> dict[str, Any]:
    return {
        "ids": ids,
        "labels": labels if any(labels) else None,
        "nFirst": len(ids),
        "colours": legends.COLOURS,
    }


def _categories(key: str, names: list[str], codes: Any) -> dict[str, Any]:
    return {"key": key, "title": COLOURING_TITLES[key], "names": names, "codes": _packed(codes, "int32")}


def _layout(projection: Projection, plots: Plots) -> dict[str, Any]:
    layout = plots.arrays.layout(projection.name)
    rows = plots.overview.rows
    plane = Plane.of(layout, projection.groups)
    framing = _framing(plane.places[plane.in_frame])
    places = framing.applied_to(plane.places[rows])
    radius = rms_radius(layout["coordinates"]) or 1.0
    islands = projection.groups.islands if projection.groups else []
    return _places(places) | {
        "title": legends.title_of(projection),
        "hidden": np.flatnonzero(~plane.in_frame[rows]).tolist(),
        "island": _packed(layout["island"][rows], "int32") if islands else None,
        "touching": [island.island for island in islands if island.status == "touching"],
        "falseGaps": framing.applied_to(plane.false_gaps).tolist(),
        "error": _packed(errors_as_drawn(places, plots.overview)),
        "drift": _packed(layout["drift"][rows] / radius) if projection.drift else None,
        "distances": layout["pair_distances"].tolist(),
        "keepsUnits": legends.keeps_units(projection),
        "scores": projection.scores.model_dump(include=CURVES),
        "stress": projection.stress_by_iteration,
    }


def _places(places: Floats) -> dict[str, Any]:
    return {"x": _packed(places[:, 0]), "y": _packed(places[:, 1])}


def _packed(array: Any, kind: Literal["float32", "int32"] = "float32") -> dict[str, str]:
    """Little-endian bytes in base 64."""
    data = array.astype(np.dtype(kind).newbyteorder("<")).tobytes()
    return {"type": kind, "packed": base64.b64encode(data).decode()}
