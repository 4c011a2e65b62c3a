"""The lists on the pages of reports and comparisons."""

import numpy as np

from truemap.contract.comparison_results import Comparison, ModelChange, Region
from truemap.contract.diagnoses import Data
from truemap.presentation.listings import Column, Listing, Side, card, group_listing, listing
from truemap.reports.arrays import Overview, ReportArrays

ROW = Column("Row", "id", "row")
CLASS = Column("Class", "label", "classes")
SIZE = Column("Rows", "rows", "number")


def data_lists(data: Data) -> dict[str, Listing]:
    return {
        "outliers": listing(
            "outliers",
            [ROW, Column("Times as far as is typical", "score", "number")],
            ((card(row.id), round(row.score, 2)) for row in data.outliers),
        ),
        "suspects": listing(
            "suspect-labels",
            [ROW, Column("Its label", "label"), Column("Its neighbours' label", "suggested")],
            ((card(row.id), row.label, row.suggested) for row in data.suspect_labels),
        ),
        "accuracy": listing(
            "accuracy",
            [CLASS, SIZE, Column("Accuracy", "accuracy", "number")],
            (([each.label], each.rows, _rounded(each.value)) for each in data.by_class),
        ),
        "confused": listing(
            "confused",
            [Column("Classes", "labels", "classes"), SIZE],
            (([pair.a, pair.b], pair.rows) for pair in data.confused),
        ),
    }


def copies_list(arrays: ReportArrays, overview: Overview) -> Listing:
    first = overview.first_copy
    groups = dict[int, list[str]]()
    for shown in np.flatnonzero(np.bincount(first)[first] > 1):
        groups.setdefault(first[shown], []).append(arrays.ids[overview.rows[shown]])
    return group_listing(groups.values())


def comparison_lists(comparison: Comparison) -> dict[str, Listing]:
    if comparison.model_change:
        return _change_lists(comparison.model_change)
    columns = [
        Column("Region", None),
        Column("Share of the rows", None),
        Column("Typical rows", None, "rows"),
    ]
    regions = comparison.shift.regions if comparison.shift else []
    rows = (
        (region_name(number, region), f"{region.before:.1%} to {region.after:.1%}", _examples(region))
        for number, region in enumerate(regions, 1)
    )
    return {"regions": listing("regions", columns, rows)}


def region_name(number: int, region: Region) -> str:
    change = "is new" if region.change == "new" else region.change
    labels = f" ({', '.join(each.label for each in region.labels)})" if region.labels else ""
    return f"Region {number} {change}{labels}"


def _examples(region: Region) -> list[dict[str, str]]:
    side: Side = "batch" if region.change == "shrank" else "catalogue"
    return [card(row_id, side) for row_id in region.examples]


def _change_lists(change: ModelChange) -> dict[str, Listing]:
    findings = dict.fromkeys(change.worse, "worse") | dict.fromkeys(change.better, "better")
    numbers = [Column(title, title.lower(), "number") for title in ("Before", "After", "Change")]
    by_class = (
        (
            [each.label],
            findings.get(each.label, "no clear change"),
            each.rows,
            *map(_rounded, (each.before, each.after, each.value)),
            each.interval and "{:+.2f} to {:+.2f}".format(*each.interval),
        )
        for each in change.by_class
    )
    return {
        "classes": listing(
            "classes",
            [CLASS, Column("Finding", "finding"), SIZE, *numbers, Column("95% interval", "interval")],
            by_class,
        ),
        "moved": listing(
            "moved",
            [ROW, Column("Share of its ten nearest kept", "neighbors_kept", "number")],
            ((card(row.id), row.neighbors_kept) for row in change.moved),
        ),
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
