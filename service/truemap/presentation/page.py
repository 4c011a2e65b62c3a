"""The page of a report, a check or a comparison: one HTML file that needs no network."""

import base64
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from truemap.contract.check_results import Check, Excerpts
from truemap.contract.comparison_results import Comparison
from truemap.contract.jobs import Job
from truemap.contract.scores import SCORES
from truemap.contract.sizes import EXACT_POINTS
from truemap.contract.verdicts import Use
from truemap.presentation.check_lists import check_lists, verdict_in_words
from truemap.presentation.pictures import Pictures
from truemap.presentation.plot_data import Plots, comparison_data, report_data
from truemap.presentation.report_lists import comparison_lists, copies_list, data_lists
from truemap.presentation.templates import TEMPLATES

USES: dict[Use, str] = {
    "cluster_triage": "Finding groups",
    "reading_neighbors": "Reading neighbours",
    "comparing_distances": "Comparing distances",
    "class_separation": "Class separation",
}
BOKEH_BUNDLES = ("bokeh", "bokeh-api")


def page(job: Job, check: Check | None, plots: Plots | None, pictures: Pictures, excerpts: Excerpts) -> bytes:
    lists = {}
    if check:
        lists = check_lists(check, {pair: _text(image) for pair, image in pictures.differences.items()})
    elif plots:
        lists = {"groups": copies_list(plots.arrays, plots.overview)}
        lists |= data_lists(plots.report.data) if plots.report.data else {}
    return _rendered(
        "report.html",
        job,
        _rows(pictures, excerpts),
        report_data(plots) if plots else None,
        lists=lists,
        check=check,
        verdict=check and verdict_in_words(check, len(lists["review"]["rows"])),
        report=plots and plots.report,
        approximate=plots and plots.report.n_distinct > EXACT_POINTS,
        uses=USES,
        score_table=SCORES,
    )


def comparison_page(job: Job, comparison: Comparison, excerpts: Excerpts) -> bytes:
    rows = _rows(Pictures(), excerpts)
    lists = comparison_lists(comparison)
    return _rendered(
        "comparison.html", job, rows, comparison_data(comparison), lists=lists, comparison=comparison
    )


def _rendered(
    template: str, job: Job, rows: dict[str, Any], data: dict[str, Any] | None, **rest: Any
) -> bytes:
    bokeh = [_bokeh(bundle) for bundle in BOKEH_BUNDLES if data]
    return (
        TEMPLATES.get_template(template).render(job=job, rows=rows, data=data, bokeh=bokeh, **rest).encode()
    )


def _rows(pictures: Pictures, excerpts: Excerpts) -> dict[str, Any]:
    """What cards show. Ids are in pairs and not keys, since one may be `__proto__`."""
    columns = list(dict.fromkeys(name for _, by_id in excerpts for row in by_id.values() for name in row))
    return {
        "columns": columns,
        "excerpts": {
            side: [[row_id, [row.get(name) for name in columns]] for row_id, row in by_id.items()]
            for side, by_id in excerpts
        },
        "thumbnails": {
            side: [[row_id, _text(image)] for row_id, image in by_id.items()]
            for side, by_id in (("batch", pictures.batch), ("catalogue", pictures.catalogue))
        },
    }


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _bokeh(bundle: str) -> str:
    """Read from the package's files, since importing Bokeh takes longer than making the page."""
    path = distribution("bokeh").locate_file(f"bokeh/server/static/js/{bundle}.min.js")
    return Path(str(path)).read_text(encoding="utf-8")
