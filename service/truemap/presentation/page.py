"""The page of a report or a check: one HTML file that needs no network."""

import base64
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from truemap.contract.check_results import Check
from truemap.contract.report_results import Report
from truemap.contract.scores import SCORES
from truemap.contract.sizes import EXACT_POINTS
from truemap.contract.verdicts import Use
from truemap.presentation import legends
from truemap.presentation.pictures import Pictures
from truemap.presentation.templates import TEMPLATES
from truemap.reports.arrays import Overview, ReportArrays
from truemap.scores.drift import rms_radius

USES: dict[Use, str] = {
    "cluster_triage": "Cluster triage",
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


def page(job_id: str, check: Check | None, plots: Plots | None, pictures: Pictures) -> bytes:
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
            differences={pair: _text(image) for pair, image in pictures.differences.items()},
            data=plots and _data(plots),
            bokeh=[_bokeh(bundle) for bundle in BOKEH_BUNDLES if plots],
        )
        .encode()
    )


def _data(plots: Plots) -> dict[str, Any]:
    """What the page's script draws. Arrays are little-endian bytes in base 64."""
    report = plots.report
    arrays = plots.arrays
    rows = plots.overview.rows
    labels = [arrays.labels[row] for row in rows]
    classes = legends.commonest(labels)
    layouts = []
    for projection in report.projections:
        layout = arrays.layout(projection.name)
        plane = np.pad(layout["coordinates"][rows, :2], ((0, 0), (0, 1)))[:, :2]
        plane -= plane.mean(axis=0)  # so that float32 will do, whatever the offset and the scale
        radius = rms_radius(layout["coordinates"]) or 1.0
        plane /= np.abs(plane).max() or 1.0
        layouts.append(
            {
                "title": legends.title_of(projection),
                "x": _packed(plane[:, 0]),
                "y": _packed(plane[:, 1]),
                "error": _packed(layout["error"][rows]),
                "drift": _packed(layout["drift"][rows] / radius) if projection.drift else None,
                "distances": layout["pair_distances"].tolist(),
                "keepsUnits": legends.keeps_units(projection),
                "scores": projection.scores.model_dump(include={"trustworthiness", "continuity"}),
                "stress": projection.stress_by_iteration,
            }
        )
    return {
        "ids": [arrays.ids[row] for row in rows],
        "labels": labels if classes else None,
        "classes": classes,
        "codes": _packed(legends.codes(labels, classes), "<i4"),
        "colours": legends.COLOURS,
        "k": plots.overview.neighbors.shape[1],
        "neighbors": _packed(plots.overview.neighbors, "<i4"),
        "firstCopy": _packed(plots.overview.first_copy, "<i4"),
        "distances": arrays.pair_distances.tolist(),
        "baseline": report.baseline and report.baseline.model_dump(include={"trustworthiness", "continuity"}),
        "layouts": layouts,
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
