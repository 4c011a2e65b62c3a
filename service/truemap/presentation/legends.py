"""The colours and the words that figures and the page share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.groups import Groups, name_of_rows
from truemap.contract.methods import methods
from truemap.contract.report_results import Coloring, Projection
from truemap.contract.scores import SCORES, Scores
from truemap.contract.verdicts import VERDICT_K
from truemap.reports.arrays import ReportArrays

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers carry it past seven classes.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
MARKERS = ("o", "^", "s", "X", "D", "v")
MAX_CLASSES = len(COLOURS) * len(MARKERS)


class Categories(NamedTuple):
    """What points are coloured by."""

    names: list[str]
    codes: Indices
    """For each row, its place among the names, or -1."""


def colorings(arrays: ReportArrays) -> dict[Coloring, Categories]:
    """Those that the report has. The first is the default."""
    found: dict[Coloring, Categories] = {}
    if classes := commonest(arrays.labels):
        found["class"] = of_classes(arrays.labels, classes)
    if groups := [layout["group"] for layout in arrays.layouts.values() if "group" in layout]:
        found["group"] = _of_groups(groups[0], arrays.labels)
    return found


def of_classes(labels: Sequence[str | None], classes: list[str]) -> Categories:
    code_of: dict[str | None, int] = {name: code for code, name in enumerate(classes)}
    return Categories(classes, np.array([code_of.get(label, -1) for label in labels], np.int32))


def _of_groups(group_of_row: Indices, labels: Sequence[str | None]) -> Categories:
    label_of_row = np.array(labels, object)
    names = []
    for group in range(min(MAX_CLASSES, group_of_row.max() + 1)):
        members = label_of_row[group_of_row == group]
        names.append(name_of_rows(f"group {group}", len(members), Counter(filter(None, members))))
    return Categories(names, np.where(group_of_row < MAX_CLASSES, group_of_row, -1))


def commonest(labels: Sequence[str | None]) -> list[str]:
    """The classes that get a look of their own, by name."""
    counts = Counter(sorted(label for label in labels if label is not None))
    names = (name for name, _ in counts.most_common(MAX_CLASSES))
    return sorted(names, key=lambda name: name.zfill(20) if name.isdecimal() else name)


def keeps_units(projection: Projection) -> bool:
    method = methods().get(projection.method)
    return method is not None and method.keeps_units


def options_of(projection: Projection) -> str:
    """The options and the seed that made a layout."""
    params = projection.params
    method = methods().get(projection.method)
    shown = [*method.sweepable, "init", "seed"] if method else []
    words = [f"{name} {_plain(params[name])}" for name in shown if name in params]
    if projection.explained_variance_ratio:
        words = [f"{sum(projection.explained_variance_ratio[:2]):.0%} of the variance"]
    if params["n_components"] > 2:
        axes = "axes" if params["n_components"] == 3 else "principal axes"
        words.append(f"first 2 of {params['n_components']} {axes}")
    return " · ".join(words)


def caption_of(projection: Projection) -> str:
    """The options, and what the picture leaves out."""
    n_outside = len(projection.off_frame)
    outside = f"{n_outside} far row{'s' * (n_outside > 1)} not shown" if n_outside else ""
    return " · ".join(filter(None, [options_of(projection), outside]))


def _plain(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def title_of(projection: Projection) -> str:
    namesake = methods().get(projection.name)
    return namesake.title if namesake else short(projection.name)


def groups_line(groups: Groups) -> str:
    """Such as "28 islands, 1 real group"."""
    counts = {"island": groups.drawn, "real group": groups.real}
    if groups.hidden:
        counts["hidden group"] = groups.hidden
    return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())


def score_line(scores: Scores, *names: str) -> str:
    """Such as "Trustworthiness@10 0.951 · Spearman 0.702"."""
    k = scores.nearest_k(VERDICT_K)
    parts = [
        f"{score.title}{f'@{k}' if score.by_k else ''} {number(scores.estimate(score.name, k).value)}"
        for score in SCORES
        if score.name in names
    ]
    return " · ".join(parts)


def number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def short(text: str, width: int = 28) -> str:
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= width else f"{text[: width - 1]}…"
