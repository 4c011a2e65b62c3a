"""A report's figures, by name."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from truemap.contract.errors import NotFound
from truemap.contract.report_results import Coloring, FigureFormat, FigureName, Report
from truemap.presentation import curves, scatters, style
from truemap.reports.arrays import ReportArrays

FIGURES: dict[FigureName, Callable[[Report, ReportArrays], Figure]] = {
    "focus": scatters.focus,
    "drift": scatters.drift,
    "scores": curves.scores,
    "distances": curves.distances,
    "stress": curves.stress,
}


def report_figure(
    name: FigureName,
    report: Report,
    arrays: ReportArrays,
    file_format: FigureFormat,
    color: Coloring | None = None,
    layout: str | None = None,
) -> bytes:
    if name not in report.figures:
        raise NotFound(
            f"This report has the figures {', '.join(report.figures)}. The focus figure needs 'focus', the "
            "drift figure needs labels and several seeds, and the stress figure needs a Sammon layout."
        )
    if name != "layouts":
        draw = FIGURES[name]
    elif layout is None:
        draw = partial(scatters.layouts, color=color)
    else:
        draw = partial(scatters.slide, name=layout, color=color)
    return style.image(lambda: draw(report, arrays), file_format)
