"""The study's data files and figures, under the article's names."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from truemap_client.client import Client
from truemap_client.reports import Projection
from truemap_client.study.results import Study

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
FIGURES = {
    "layouts": ("fig2-layouts.png", "The four layouts, coloured by class"),
    "scores": ("fig3-trust-continuity.png", "Trustworthiness and continuity against k"),
    "focus": ("fig4-seat-classes.png", "The focus classes in each layout"),
    "drift": ("fig5-seed-drift.png", "Class centroids over five t-SNE seeds, raw and aligned"),
    "distances": ("fig6-pair-distances.png", "Original against drawn pair distance"),
    "stress": ("fig7-sammon-stress.png", "Sammon's stress by iteration"),
}
GALLERY = ("fig8-seat-renders.png", "One render of each focus class")


def write_data(client: Client, study: Study, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    layouts = study.report.projections
    np.save(folder / f"embeddings-{study.report.n}.npy", client.rows(study.set).vectors)
    for layout in layouts:
        np.save(folder / f"projection-{layout.name}.npy", np.asarray(layout.coordinates))
    write_csv(
        folder / "trust-continuity.csv",
        ["projection", "k", "trustworthiness", "continuity"],
        (
            [each.name, k, trust, each.scores.continuity[k]]
            for each in layouts
            for k, trust in each.scores.trustworthiness.items()
        ),
    )
    write_csv(
        folder / "pair-distance-correlation.csv",
        ["projection", "spearman", "pearson", "pairs", "sample_spearman", "sample_pearson", "sample_pairs"],
        ([each.name, *_correlations(each), *_correlations(study.sampled[each.name])] for each in layouts),
    )
    write_csv(
        folder / "projection-runtime.csv",
        ["projection", "seconds"],
        ([each.name, each.seconds] for each in layouts),
    )
    write_csv(
        folder / "sammon-stress-by-iter.csv",
        ["iteration", "stress"],
        enumerate(study.report["sammon"].stress_by_iteration or []),
    )
    columns = {
        f"{drift.start}_{view}": values
        for drift in study.drifts
        for view, values in (("aligned", drift.by_label), ("raw", drift.raw_by_label))
    }
    write_csv(
        folder / "tsne-seed-instability.csv",
        ["class", *columns],
        ([label, *(values[label] for values in columns.values())] for label in study.drifts[0].by_label),
    )
    pairs = client.pairs(study.report.job)
    drawn = dict(zip(pairs.pop("layouts").tolist(), pairs.pop("drawn"), strict=True))
    np.savez(folder / "pair-distances.npz", **pairs, **drawn)


def write_figures(client: Client, study: Study, focus: list[str], folder: Path) -> dict[str, str]:
    """Returns each file's caption."""
    folder.mkdir(parents=True, exist_ok=True)
    report = study.report
    drawn = {name: FIGURES[name] for name in FIGURES if name in report.figures}
    for name, (file, _) in drawn.items():
        (folder / file).write_bytes(client.figure(report.job, name))
    ids = report.ids or []
    labels = report.labels or []
    (folder / GALLERY[0]).write_bytes(
        client.gallery(study.set, [ids[labels.index(label)] for label in focus])
    )
    return dict([*drawn.values(), GALLERY])


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(map(_guarded, row) for row in (header, *rows))


def _guarded(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _correlations(layout: Projection) -> tuple[float | None, float | None, int]:
    return layout.scores.spearman, layout.scores.pearson, layout.scores.pairs
