"""The page of a report or a check: one HTML file that needs no network."""

import base64
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from truemap.contract.check_results import Check, Excerpts
from truemap.contract.comparison_results import Comparison
from truemap.contract.report_results import Projection, Report
from truemap.contract.scores import SCORES
from truemap.contract.sizes import EXACT_POINTS
from truemap.contract.verdicts import Use
from truemap.presentation import legends
from truemap.presentation.pictures import Pictures
from truemap.presentation.planes import Plane, errors_as_drawn
from truemap.presentation.templates import TEMPLATES
from truemap.reports.arrays import Overview, ReportArrays
from truemap.scores.drift import rms_radius

USES: dict[Use, str] = {
    "cluster_triage": "Finding groups",
    "reading_neighbors": "Reading neighbours",
    "comparing_distances": "Comparing distances",
    "class_separation": "Class separation",
}
BOKEH_BUNDLES = ("bokeh", "bokeh-api")


@dataclass(frozen=True)
class Plots:
    report: Report
    arrays: ReportArrays
    overview: Overview


def page(
    job_id: str, check: Check | None, plots: Plots | None, pictures: Pictures, excerpts: Excerpts
) -> bytes:
    if check:
        # A mesh check shows each match with its measurements instead.
        groups = (
            [group.ids for group in check.duplicates.groups]
            if check.duplicates and not check.tolerance
            else []
        )
    else:
        groups = _copies(plots) if plots else []
    images = {
        side: [[row_id, _text(image)] for row_id, image in by_id.items()]
        for side, by_id in (("batch", pictures.batch), ("catalogue", pictures.catalogue))
    }
    return (
        TEMPLATES.get_template("page.html")
        .render(
            job_id=job_id,
            check=check,
            report=plots and plots.report,
            shown=plots and len(plots.overview.rows),
            approximate=plots and plots.report.n_distinct > EXACT_POINTS,
            groups=groups,
            uses=USES,
            score_table=SCORES,
            thumbnails=images,
            excerpts=_listed(excerpts),
            differences={pair: _text(image) for pair, image in pictures.differences.items()},
            data=plots and _data(plots),
            bokeh=[_bokeh(bundle) for bundle in BOKEH_BUNDLES if plots],
        )
        .encode()
    )


def comparison_page(job_id: str, comparison: Comparison, excerpts: Excerpts) -> bytes:
    places = np.array([place for picture in comparison.layouts for place in picture.coordinates])
    low = places.min(axis=0)
    return (
        TEMPLATES.get_template("comparison.html")
        .render(
            job_id=job_id,
            comparison=comparison,
            low=low,
            width=np.ptp(places, axis=0).max() or 1.0,
            colours=legends.COLOURS,
            excerpts=_listed(excerpts),
        )
        .encode()
    )


def _listed(excerpts: Excerpts) -> dict[str, Any]:
    return {side: [[row_id, list(row.items())] for row_id, row in by_id.items()] for side, by_id in excerpts}


def _data(plots: Plots) -> dict[str, Any]:
    """What the page's script draws. Arrays are little-endian bytes in base 64."""
    report = plots.report
    arrays = plots.arrays
    rows = plots.overview.rows
    labels = [arrays.labels[row] for row in rows]
    return {
        "ids": [arrays.ids[row] for row in rows],
        "labels": labels if any(labels) else None,
        "colourings": {
            name: {"names": categories.names, "codes": _packed(categories.codes[rows], "<i4")}
            for name, categories in legends.colorings(arrays).items()
        },
        "colours": legends.COLOURS,
        "scores": {name: _packed(values[rows]) for name, values in arrays.data_scores.items()},
        "k": plots.overview.neighbors.shape[1],
        "neighbors": _packed(plots.overview.neighbors, "<i4"),
        "firstCopy": _packed(plots.overview.first_copy, "<i4"),
        "distances": arrays.pair_distances.tolist(),
        "baseline": report.baseline and report.baseline.model_dump(include={"trustworthiness", "continuity"}),
        "layouts": [_layout_data(projection, plots) for projection in report.projections],
    }


def _layout_data(projection: Projection, plots: Plots) -> dict[str, Any]:
    layout = plots.arrays.layout(projection.name)
    rows = plots.overview.rows
    plane = Plane.of(layout, projection.groups)
    bulk = plane.places[plane.in_frame]
    centre = bulk.mean(axis=0)  # so that float32 will do, whatever the offset and the scale
    scale = np.abs(bulk - centre).max() or 1.0
    places = np.clip((plane.places[rows] - centre) / scale, -1e6, 1e6).astype(np.float32)
    radius = rms_radius(layout["coordinates"]) or 1.0
    return {
        "title": legends.title_of(projection),
        "x": _packed(places[:, 0]),
        "y": _packed(places[:, 1]),
        "offFrame": np.flatnonzero(~plane.in_frame[rows]).tolist(),
        "island": _packed(layout["island"][rows], "<i4") if projection.groups else None,
        "falseGaps": ((plane.false_gaps - centre) / scale).tolist(),
        "error": _packed(errors_as_drawn(places, plots.overview)),
        "drift": _packed(layout["drift"][rows] / radius) if projection.drift else None,
        "distances": layout["pair_distances"].tolist(),
        "keepsUnits": legends.keeps_units(projection),
        "scores": projection.scores.model_dump(include={"trustworthiness", "continuity"}),
        "stress": projection.stress_by_iteration,
    }


def _copies(plots: Plots) -> list[list[str]]:
    first = plots.overview.first_copy
    groups = dict[int, list[str]]()
    for shown in np.flatnonzero(np.bincount(first)[first] > 1):
        groups.setdefault(first[shown], []).append(plots.arrays.ids[plots.overview.rows[shown]])
    return list(groups.values())


def _packed(array: Any, dtype: str = "<f4") -> str:
    return _text(array.astype(dtype).tobytes())


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _bokeh(bundle: str) -> str:
    """Read from the package's files, since importing Bokeh takes longer than making the page."""
    path = distribution("bokeh").locate_file(f"bokeh/server/static/js/{bundle}.min.js")
    return Path(str(path)).read_text(encoding="utf-8")
