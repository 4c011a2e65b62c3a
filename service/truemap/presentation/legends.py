"""The colours and the words that figures and the page share."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.methods import methods
from truemap.contract.report_results import Projection
from truemap.contract.scores import SCORES, Scores
from truemap.contract.verdicts import VERDICT_K

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers carry it past seven classes.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")
MARKERS = ("o", "^", "s", "X", "D", "v")
MAX_CLASSES = len(COLOURS) * len(MARKERS)


def commonest(labels: Sequence[str | None]) -> list[str]:
    """The classes that get a look of their own, by name."""
    counts = Counter(sorted(label for label in labels if label is not None))
    names = (name for name, _ in counts.most_common(MAX_CLASSES))
    return sorted(names, key=lambda name: name.zfill(20) if name.isdecimal() else name)


def codes(labels: Sequence[str | None], classes: Sequence[str]) -> Indices:
    """Each label's place among `classes`, or -1."""
    code_of: dict[str | None, int] = {name: code for code, name in enumerate(classes)}
    return np.array([code_of.get(label, -1) for label in labels], np.int32)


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
        words.append(f"first 2 of {params['n_components']} axes")
    return " · ".join(words)


def _plain(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def title_of(projection: Projection) -> str:
    namesake = methods().get(projection.name)
    return namesake.title if namesake else short(projection.name)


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
