"""Figures of the layouts themselves."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from truemap.contract.arrays import Floats
from truemap.contract.report_results import Projection, Report
from truemap.presentation import legends, style
from truemap.reports.arrays import ReportArrays


def layouts(report: Report, arrays: ReportArrays) -> Figure:
    """Each layout, coloured by class."""

    def note(projection: Projection) -> str:
        return legends.score_line(projection.scores, "trustworthiness", "continuity", "spearman")

    return _scatters(report, arrays, legends.commonest(arrays.labels), note)


def focus(report: Report, arrays: ReportArrays) -> Figure:
    """The focus classes in each layout, over the other rows in grey."""
    assert report.classes and report.classes.focus
    original = report.classes.focus

    def note(projection: Projection) -> str:
        drawn = projection.classes.focus if projection.classes else None
        return (
            f"same-class share of 5 nearest {legends.number(drawn.neighbor_share if drawn else None)} "
            f"({legends.number(original.neighbor_share)} in {report.dim}-D)"
        )

    return _scatters(report, arrays, list(original.auc), note)


def drift(report: Report, arrays: ReportArrays) -> Figure:
    """Where each seed puts each class's centroid, as drawn and after alignment."""
    drifting = [(each, each.drift) for each in report.projections if each.drift and each.drift.by_label]
    classes = legends.commonest(arrays.labels)
    figure, grid = style.panels(2 * len(drifting), 2, 4.4, 4.2, margin=1.3 * (1 + len(classes) // 25))
    for row, (projection, moved) in enumerate(drifting):
        layout = arrays.layout(projection.name)
        names = list(moved.by_label)
        views = [
            ("raw", layout["centroids"], moved.raw_by_label),
            ("aligned", layout["aligned_centroids"], moved.by_label),
        ]
        for axes, (view, centroids, by_label) in zip(grid[2 * row :], views, strict=False):
            for index, name in enumerate(classes):
                _star(axes, centroids[:, names.index(name), :2], index)
            starts = "random starts" if moved.start == "random" else "jittered starts"
            mean = np.mean(list(by_label.values()))
            note = f"class centroids move {mean:.3g} on average · {len(moved.seeds)} seeds, {starts}"
            style.heading(axes, f"{legends.title_of(projection)}, {view}", note)
            _frame(axes, projection)
    style.class_legend(figure, classes)
    return figure


def _scatters(
    report: Report, arrays: ReportArrays, classes: Sequence[str], note: Callable[[Projection], str]
) -> Figure:
    figure, grid = style.panels(len(report.projections), 2, 4.4, 4.2, margin=1.3 * (1 + len(classes) // 25))
    for axes, projection in zip(grid, report.projections, strict=True):
        _scatter(axes, projection, arrays, classes)
        style.heading(axes, legends.title_of(projection), note(projection))
    style.class_legend(figure, classes)
    return figure


def _scatter(axes: Axes, projection: Projection, arrays: ReportArrays, classes: Sequence[str]) -> None:
    coordinates = arrays.layout(projection.name)["coordinates"]
    plane = np.column_stack([coordinates, np.zeros(len(coordinates))])[:, :2]
    codes = legends.codes(arrays.labels, classes)
    size = float(np.clip(8000 / len(plane), 1, 40))
    for code in range(-1, len(classes)):
        look = style.mark(code) if code >= 0 else {"color": style.GREY if classes else legends.COLOURS[0]}
        axes.scatter(
            plane[codes == code, 0],
            plane[codes == code, 1],
            s=size,
            linewidths=0,
            alpha=0.85,
            rasterized=len(plane) > 5000,
            **look,
        )
    _frame(axes, projection)


def _star(axes: Axes, places: Floats, index: int) -> None:
    """The drawn run's place large, with a line to each other run's."""
    look = style.mark(index)
    for place in places[1:]:
        axes.plot(*np.column_stack([places[0], place]), color=look["color"], linewidth=0.6, alpha=0.4)
    axes.scatter(places[1:, 0], places[1:, 1], s=12, linewidths=0, alpha=0.8, **look)
    axes.scatter(places[0, 0], places[0, 1], s=55, edgecolors="white", linewidths=0.5, zorder=3, **look)


def _frame(axes: Axes, projection: Projection) -> None:
    """Equal scales, since distances are the point, and the options that made the layout."""
    axes.set_aspect("equal", adjustable="datalim")
    axes.locator_params(nbins=5)
    axes.set_xlabel(legends.options_of(projection), size=8, color=style.NOTE_COLOUR, loc="left")
