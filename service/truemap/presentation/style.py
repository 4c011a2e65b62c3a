"""The look that all figures share."""

import io
import math
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from truemap.contract.report_results import FigureFormat
from truemap.presentation.legends import COLOURS, MARKERS, short

GREY = "#C8C8C8"
NOTE_COLOUR = "#555555"
FALSE_GAP: dict[str, Any] = {"color": "#B3261E", "linewidth": 1.1, "linestyle": (0, (2, 1.2))}
LEGEND_ROWS = 25
LEGEND_CHARACTERS = 40
SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "xtick.color": NOTE_COLOUR,
    "ytick.color": NOTE_COLOUR,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.04,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "svg.hashsalt": "truemap",
    "text.parse_math": False,  # a label with two dollar signs is text, not TeX
}


def image(draw: Callable[[], Figure], file_format: FigureFormat) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context(SETTINGS):
        draw().savefig(file, format=file_format, metadata={"Date": None} if file_format == "svg" else None)
    return file.getvalue()


def panels(
    count: int, columns: int, width: float, height: float, margin: float = 0.0
) -> tuple[Figure, list[Axes]]:
    """A grid of `count` panels, each `width` by `height` inches, and `margin` inches more at the right."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(columns * width + margin, rows * height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def mark(index: int) -> dict[str, Any]:
    """The colour and the marker of the `index`-th class or layout."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index // len(COLOURS) % len(MARKERS)]}


def legend_width(names: Sequence[str]) -> float:
    """In inches."""
    longest = min(LEGEND_CHARACTERS, max(map(len, names), default=0))
    return (0.5 + 0.065 * longest) * math.ceil(len(names) / LEGEND_ROWS)


def class_legend(figure: Figure, names: Sequence[str]) -> None:
    if names:
        handles = [Line2D([], [], linestyle="", markersize=6, **mark(index)) for index in range(len(names))]
        figure.legend(
            handles,
            [short(name, LEGEND_CHARACTERS) for name in names],
            loc="outside right center",
            handletextpad=0.2,
            ncols=math.ceil(len(names) / LEGEND_ROWS),
        )


def heading(axes: Axes, title: str, note: str) -> None:
    """A title, with a line of small print beneath it."""
    axes.set_title(title, pad=16)
    axes.annotate(
        note, (0, 1), (0, 4), xycoords="axes fraction", textcoords="offset points", size=8, color=NOTE_COLOUR
    )
