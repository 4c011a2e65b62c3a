"""The article's claims, judged by numbers."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from truemap_client.reports import Classes, Drift, Projection, Report, Separability
from truemap_client.study import article
from truemap_client.study.results import Claim, Outcome

# Gaps smaller than these are within noise at the article's 500 rows. They widen as 1 / sqrt(n) below that.
NEIGHBOR_NOISE = 0.003
SPEARMAN_NOISE = 0.02
CLASS_NOISE = 0.05
MIN_IN_A_CLASS = 6
"""So that a mesh's five nearest could all be of its class."""


def judge(report: Report, drifts: list[Drift]) -> list[Claim]:
    near = report.nearest_k(10)
    far = report.nearest_k(100)
    scale = max(1.0, (article.ROWS / report.n) ** 0.5)

    def ranking(
        name: str, extreme: str, measure: str, score: Callable[[Projection], float | None], noise: float
    ) -> Claim:
        statement = f"{_title(name)} has the {extreme} {measure}"
        values = {each.name: value for each in report.projections if (value := score(each)) is not None}
        if len(values) < len(report.projections):
            return Claim(statement, "not measured", "the score is undefined for these meshes")
        sign = 1 if extreme == "highest" else -1
        own = values.pop(name)
        rival = max(values, key=lambda other: sign * values[other])
        evidence = f"{own:.3f} against {values[rival]:.3f} for {_title(rival)}; noise {noise * scale:.3f}"
        return Claim(statement, _outcome(sign * (own - values[rival]), noise * scale), evidence)

    return [
        ranking(
            "tsne",
            "highest",
            f"trustworthiness @{near}",
            lambda each: each.scores.trustworthiness[near],
            NEIGHBOR_NOISE,
        ),
        ranking(
            "sammon",
            "highest",
            f"continuity @{far}",
            lambda each: each.scores.continuity[far],
            NEIGHBOR_NOISE,
        ),
        ranking("sammon", "highest", "Spearman", lambda each: each.scores.spearman, SPEARMAN_NOISE),
        ranking("umap", "lowest", "Spearman", lambda each: each.scores.spearman, SPEARMAN_NOISE),
        _stress(report["sammon"]),
        _drift(report["tsne"], drifts),
        *_seats(report, CLASS_NOISE * scale),
    ]


def focus_of(classes: Classes | None) -> Separability:
    assert classes and classes.focus, "the study always names focus classes"
    return classes.focus


def _stress(sammon: Projection) -> Claim:
    statement = "Sammon's stress never rises"
    curve = sammon.stress_by_iteration
    if not curve:
        return Claim(statement, "not measured", "too few distinct vectors")
    evidence = f"{curve[0]:.3f} to {curve[-1]:.3f} in {len(curve) - 1} iterations"
    return Claim(statement, "held" if (np.diff(curve) <= 0).all() else "failed", evidence)


def _drift(tsne: Projection, drifts: list[Drift]) -> Claim:
    """It holds if centroids move at least half as far as the article's, for the width of the plot."""
    assert tsne.coordinates is not None
    width = np.ptp(tsne.coordinates, axis=0).max() or 1.0
    shares = {drift.start: fmean(drift.by_label.values()) / width for drift in drifts}
    published = article.CENTROID_DRIFT / article.PLOT_WIDTH
    evidence = (
        f"{shares['jitter']:.1%} of the plot's width from the PCA start with a jitter, and "
        f"{shares['random']:.1%} from random starts; {published:.1%} in the article"
    )
    outcome: Outcome = "held" if max(shares.values()) >= published / 2 else "failed"
    return Claim("t-SNE's class centroids move with the seed", outcome, evidence)


def _seats(report: Report, noise: float) -> list[Claim]:
    original = focus_of(report.classes)
    names = ", ".join(original.auc)
    areas = [area for area in original.auc.values() if area is not None]
    statement = f"The focus classes ({names}) are separable in {report.dim}-D"
    headline = "t-SNE merges them, and Sammon keeps them apart"
    if min((report.labels or []).count(label) for label in original.auc) < MIN_IN_A_CLASS or not areas:
        why = f"a focus class has fewer than {MIN_IN_A_CLASS} meshes"
        return [Claim(statement, "not measured", why), Claim(headline, "not measured", why)]
    outcome: Outcome = "held" if fmean(areas) >= article.SEAT_AUC - CLASS_NOISE else "failed"
    separable = Claim(
        statement, outcome, f"mean AUC {fmean(areas):.2f}; about {article.SEAT_AUC} in the article"
    )
    tsne, sammon = (focus_of(report[name].classes).neighbor_share for name in ("tsne", "sammon"))
    evidence = (
        f"same-class share of the 5 nearest: {tsne:.2f} in t-SNE, {sammon:.2f} in Sammon, "
        f"{original.neighbor_share:.2f} in {report.dim}-D; noise {noise:.2f}"
    )
    return [
        separable,
        Claim(headline, _outcome(sammon - tsne, noise), evidence),
    ]


def _outcome(gap: float, noise: float) -> Outcome:
    return "within noise" if abs(gap) < noise else "held" if gap > 0 else "failed"


def _title(name: str) -> str:
    return article.TABLE_1[name].title
