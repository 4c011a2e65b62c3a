"""The look that all figures share."""

import io
import math
import textwrap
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
MAX_LEGEND_ENTRIES = 20
"""With more, the names are written on the clusters."""
TITLE_CHARACTERS = 40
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


def has_legend(names: Sequence[str]) -> bool:
    return 0 < len(names) <= MAX_LEGEND_ENTRIES


def legend_width(names: Sequence[str]) -> float:
    """In inches."""
    return 0.5 + 0.065 * min(LEGEND_CHARACTERS, max(map(len, names))) if has_legend(names) else 0.0


def class_legend(figure: Figure, names: Sequence[str], size: float = 9) -> None:
    handles = [Line2D([], [], linestyle="", markersize=6, **mark(index)) for index in range(len(names))]
    texts = [short(name, LEGEND_CHARACTERS) for name in names]
    figure.legend(handles, texts, loc="outside right center", handletextpad=0.2, fontsize=size)


def heading(axes: Axes, title: str, note: str, scale: float = 1.0) -> None:
    """A title, with a line of small print beneath it."""
    axes.set_title(textwrap.fill(title, TITLE_CHARACTERS), pad=16 * scale, size=11 * scale)
    axes.annotate(
        note,
        (0, 1),
        (0, 4 * scale),
        xycoords="axes fraction",
        textcoords="offset points",
        size=8 * scale,
        color=NOTE_COLOUR,
    )
