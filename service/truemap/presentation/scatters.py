"""Figures of the layouts themselves."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from truemap.contract.arrays import Floats
from truemap.contract.errors import NotFound
from truemap.contract.report_results import Coloring, Projection, Report
from truemap.presentation import legends, style
from truemap.presentation.legends import Categories
from truemap.presentation.planes import Plane
from truemap.presentation.tags import cluster_centres, write_tags
from truemap.reports.arrays import ReportArrays

Centres = Callable[[], Mapping[int, Floats]]
"""Finds where to write each name. A figure with a legend does not call it."""
SLIDE_INCHES = (13.33, 7.5)
SLIDE_SCALE = 1.5
"""Of the text, over that of a figure for print."""


def layouts(report: Report, arrays: ReportArrays, color: Coloring | None = None) -> Figure:
    """Each layout, coloured by class or by real group."""
    color, categories = _coloring(arrays, color)
    return _scatters(report, arrays, categories, partial(_note, color), with_gaps=color == "group")


def slide(report: Report, arrays: ReportArrays, name: str, color: Coloring | None = None) -> Figure:
    """One layout alone, at 16 by 9 and without axes."""
    layout = arrays.layout(name)
    [projection] = [each for each in report.projections if each.name == name]
    color, categories = _coloring(arrays, color)
    plane = Plane.of(layout, projection.groups if color == "group" else None)
    figure, [axes] = style.panels(1, 1, *SLIDE_INCHES)
    figure.set_layout_engine("constrained", w_pad=0.3, h_pad=0.2)
    _scatter(axes, plane, categories, SLIDE_SCALE)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    note = " · ".join(filter(None, [legends.caption_of(projection), _note(color, projection)]))
    style.heading(axes, legends.title_of(projection), note, SLIDE_SCALE)
    _name(figure, categories, {axes: partial(cluster_centres, plane, categories.codes)}, SLIDE_SCALE)
    return figure


def _coloring(arrays: ReportArrays, color: Coloring | None) -> tuple[Coloring, Categories]:
    colorings = legends.colorings(arrays)
    if color and color not in colorings:
        cause = "its rows have no labels" if color == "class" else "none of its layouts has `groups`"
        raise NotFound(f"This report cannot be coloured by {color}, as {cause}.")
    color = color or next(iter(colorings), "class")
    return color, colorings.get(color, legends.of_classes(arrays.labels, []))


def _note(color: Coloring, projection: Projection) -> str:
    if color == "group" and projection.groups:
        dashes = " · dashes cross false gaps" if projection.groups.real < projection.groups.drawn else ""
        return legends.groups_line(projection.groups) + dashes
    return legends.score_line(projection.scores, "trustworthiness", "continuity", "spearman")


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

    return _scatters(report, arrays, legends.of_classes(arrays.labels, list(original.auc)), note)


def drift(report: Report, arrays: ReportArrays) -> Figure:
    """Where each seed puts each class's centroid, as drawn and after alignment."""
    drifting = [(each, each.drift) for each in report.projections if each.drift and each.drift.by_label]
    classes = legends.commonest(arrays.labels, legends.N_LOOKS)
    centres: dict[Axes, Centres] = {}
    figure, grid = style.panels(2 * len(drifting), 2, 4.4, 4.2, style.legend_width(classes))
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
            drawn = [centroids[0, names.index(name), :2] for name in classes]
            centres[axes] = partial(dict, list(enumerate(drawn)))
            starts = "random starts" if moved.start == "random" else "jittered starts"
            mean = np.mean(list(by_label.values()))
            note = f"class centroids move {mean:.3g} on average · {len(moved.seeds)} seeds, {starts}"
            style.heading(axes, f"{legends.title_of(projection)}, {view}", note)
            _frame(axes, projection)
    _name(figure, legends.of_classes(arrays.labels, classes), centres)
    return figure


def _scatters(
    report: Report,
    arrays: ReportArrays,
    categories: Categories,
    note: Callable[[Projection], str],
    with_gaps: bool = False,
) -> Figure:
    margin = style.legend_width(categories.names)
    width = 4.4 if len(categories.names) <= style.MAX_LEGEND_ENTRIES else 6.6
    figure, grid = style.panels(len(report.projections), 2, width, width - 0.2, margin)
    centres: dict[Axes, Centres] = {}
    for axes, projection in zip(grid, report.projections, strict=True):
        plane = Plane.of(arrays.layout(projection.name), projection.groups if with_gaps else None)
        _scatter(axes, plane, categories, (width / 4.4) ** 0.5)
        _frame(axes, projection)
        style.heading(axes, legends.title_of(projection), note(projection))
        centres[axes] = partial(cluster_centres, plane, categories.codes)
    _name(figure, categories, centres)
    return figure


def _name(
    figure: Figure, categories: Categories, centres: Mapping[Axes, Centres], scale: float = 1.0
) -> None:
    """In a legend if that has room, and else on the clusters."""
    if style.has_legend(categories.names):
        style.class_legend(figure, categories.names, 9 * scale**0.5)
    elif categories.names:
        figure.draw_without_rendering()  # tags are placed in pixels, so the panels must move no more
        figure.set_layout_engine("none")
        for axes, find_centres in centres.items():
            write_tags(axes, categories.tags, find_centres(), 5.5 * scale)


def _scatter(axes: Axes, plane: Plane, categories: Categories, scale: float = 1.0) -> None:
    n = len(plane.places)
    size = float(np.clip(8000 / n, 1, 40)) * scale**3
    unnamed = {"color": style.GREY if categories.names else legends.COLOURS[0]}
    looks = np.where(categories.codes < 0, -1, categories.codes % legends.N_LOOKS)
    for code in np.unique(looks):
        x, y = plane.places[(looks == code) & plane.in_frame].T
        look = style.mark(code) if code >= 0 else unnamed
        axes.scatter(x, y, s=size, linewidths=0, alpha=0.85, rasterized=n > 5000, **look)
    axes.add_collection(LineCollection(list(plane.false_gaps), **style.FALSE_GAP))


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
    axes.set_xlabel(legends.caption_of(projection), size=8, color=style.NOTE_COLOUR, loc="left")
