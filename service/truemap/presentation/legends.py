"""The colours and the words that figures and the page share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from truemap.classes.codes import codes_of
from truemap.contract.arrays import Indices
from truemap.contract.groups import NAMING_SHARE, Groups, name_of_rows
from truemap.contract.methods import methods
from truemap.contract.report_results import Coloring, Projection
from truemap.contract.scores import SCORES, Scores
from truemap.contract.verdicts import VERDICT_K
from truemap.reports.arrays import ReportArrays

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers carry it past seven classes.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
MARKERS = ("o", "^", "s", "X", "D", "v")
N_LOOKS = len(COLOURS) * len(MARKERS)
"""After this many classes, the colours and markers repeat."""
MAX_CLASSES = 1000


class Categories(NamedTuple):
    """What points are coloured by."""

    names: list[str]
    codes: Indices
    """For each row, its place among the names, or -1."""
    tags: list[str]
    """The names, short enough to be written on a plot."""


def colorings(arrays: ReportArrays) -> dict[Coloring, Categories]:
    """Those that the report has. The first is the default."""
    found: dict[Coloring, Categories] = {}
    if classes := commonest(arrays.labels):
        found["class"] = of_classes(arrays.labels, classes)
    if groups := [layout["group"] for layout in arrays.layouts.values() if "group" in layout]:
        found["group"] = _of_groups(groups[0], arrays.labels)
    return found


def of_classes(labels: Sequence[str | None], classes: list[str]) -> Categories:
    return Categories(classes, codes_of(labels, classes), classes)


def _of_groups(group_of_row: Indices, labels: Sequence[str | None]) -> Categories:
    label_of_row = np.array(labels, object)
    names = []
    tags = []
    for group in range(min(MAX_CLASSES, group_of_row.max() + 1)):
        members = label_of_row[group_of_row == group]
        counts = Counter(filter(None, members))
        mostly = [label for label, n_rows in counts.items() if n_rows >= NAMING_SHARE * len(members)]
        names.append(name_of_rows(f"group {group}", len(members), counts))
        tags.append(f"{group}: {mostly[0]}" if mostly else f"group {group}")
    return Categories(names, np.where(group_of_row < MAX_CLASSES, group_of_row, -1), tags)


def commonest(labels: Sequence[str | None], count: int = MAX_CLASSES) -> list[str]:
    """The classes that are coloured, by name."""
    counts = Counter(sorted(label for label in labels if label is not None))
    names = (name for name, _ in counts.most_common(count))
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
    outside = f"{counted(n_outside, 'far row')} not shown" if n_outside else ""
    return " · ".join(filter(None, [options_of(projection), outside]))


def _plain(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def title_of(projection: Projection) -> str:
    """Such as "t-SNE", or in a sweep "UMAP, n_neighbors 5, min_dist 0.1". It is never cut."""
    method = methods().get(projection.method)
    if method is None:
        return printable(projection.name)
    title = projection.name
    for option in method.sweepable:
        title = title.replace(f"-{option}-", f", {option} ")
    stem, comma, options = title.partition(",")
    return printable((method.title if stem == projection.method else stem) + comma + options)


def groups_line(groups: Groups) -> str:
    """Such as "28 islands, 1 real group"."""
    counts = {"island": groups.drawn, "real group": groups.real}
    if groups.hidden:
        counts["hidden group"] = groups.hidden
    return ", ".join(counted(count, noun) for noun, count in counts.items())


def score_line(scores: Scores, *names: str) -> str:
    """Such as "Trustworthiness@10 0.951 · Spearman 0.702"."""
    k = scores.nearest_k(VERDICT_K)
    parts = [
        f"{score.title}{f'@{k}' if score.by_k else ''} {number(scores.estimate(score.name, k).value)}"
        for score in SCORES
        if score.name in names
    ]
    return " · ".join(parts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def short(text: str, width: int) -> str:
    """It loses its middle, since names that read alike mostly differ at one end."""
    half = (width - 1) // 2
    return printable(text if len(text) <= width else f"{text[:half]}…{text[-half:]}")
