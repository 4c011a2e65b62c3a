"""Figures of the scores."""

import numpy as np
from matplotlib.figure import Figure

from truemap.contract.report_results import Report
from truemap.presentation import legends, style
from truemap.reports.arrays import ReportArrays

MEASURES = {
    "trustworthiness": "are the drawn neighbours true ones?",
    "continuity": "are the true neighbours drawn as such?",
}


def scores(report: Report, arrays: ReportArrays) -> Figure:
    """Trustworthiness and continuity against k."""
    titles = [legends.title_of(projection) for projection in report.projections]
    height = max(3.4, 0.2 * len(titles))
    figure, grid = style.panels(2, 2, 4.0, height, margin=0.7 + 0.065 * max(map(len, titles)))
    grid[1].sharey(grid[0])
    for axes, (measure, question) in zip(grid, MEASURES.items(), strict=True):
        for index, projection in enumerate(report.projections):
            sizes = projection.scores.sizes
            values = [projection.scores.estimate(measure, k).value for k in sizes]
            look = style.mark(index)
            look["marker"] = legends.MARKERS[index % len(legends.MARKERS)]
            axes.plot(sizes, np.array(values, float), markersize=5, linewidth=1.5, **look)
        axes.set_xscale("log")
        axes.set_xticks(sizes, [str(k) for k in sizes])
        axes.minorticks_off()
        axes.set_xlabel("neighbourhood size k")
        axes.grid(axis="y", color="#EEEEEE")
        style.heading(axes, measure.capitalize(), question)
    figure.legend(grid[0].lines, titles, loc="outside right center")
    return figure


def distances(report: Report, arrays: ReportArrays) -> Figure:
    """Drawn against original distance, for a sample of pairs."""
    figure, grid = style.panels(len(report.projections), 2, 4.0, 3.5)
    for index, (axes, projection) in enumerate(zip(grid, report.projections, strict=True)):
        drawn = arrays.layout(projection.name)["pair_distances"]
        axes.scatter(
            arrays.pair_distances, drawn, s=8, linewidths=0, alpha=0.5, color=style.mark(index)["color"]
        )
        if legends.keeps_units(projection):
            reach = arrays.pair_distances.max(initial=0)
            axes.plot(
                [0, reach], [0, reach], "--", color=style.NOTE_COLOUR, linewidth=0.8, label="drawn as it is"
            )
            axes.legend(loc="upper left", fontsize=8)
        axes.set(
            xlabel=f"distance in {report.dim}-D ({len(drawn):,} of {projection.scores.pairs:,} pairs)",
            ylabel="drawn distance",
            xlim=(0, None),
            ylim=(0, None),
        )
        note = legends.score_line(projection.scores, "spearman", "pearson")
        style.heading(axes, legends.title_of(projection), note)
    return figure


def stress(report: Report, arrays: ReportArrays) -> Figure:
    """Sammon's stress by iteration."""
    curves = [(each, each.stress_by_iteration) for each in report.projections if each.stress_by_iteration]
    figure, grid = style.panels(len(curves), 2, 5.0, 3.4)
    for axes, (projection, curve) in zip(grid, curves, strict=True):
        axes.plot(curve, color=legends.COLOURS[0], linewidth=1.8)
        axes.set(xlabel="iteration", ylabel="stress")
        axes.grid(axis="y", color="#EEEEEE")
        ending = "converged" if projection.stopped == "converged" else "stopped at max_iter"
        note = f"from {curve[0]:.4f} to {curve[-1]:.4f} in {len(curve) - 1} iterations · {ending}"
        style.heading(axes, f"{legends.title_of(projection)} stress", note)
    return figure
