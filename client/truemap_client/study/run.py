"""The study from meshes to summary."""

import hashlib
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.errors import TruemapError
from truemap_client.results import FailedMesh
from truemap_client.study import article, files
from truemap_client.study.claims import judge
from truemap_client.study.results import Study
from truemap_client.study.sample import Sample
from truemap_client.study.summary import summary


def run_study(client: Client, sample: Sample, model: str, reference: bool, out: Path) -> Study:
    hashes = {row_id: hashlib.sha256(path.read_bytes()).hexdigest() for row_id, path in sample.files.items()}
    # Named for its content, so that it never meets a user's set, or another sample's rows.
    name = f"study-{hashlib.sha256(repr((model, reference, hashes)).encode()).hexdigest()[:12]}"
    embedding = client.embed(
        name, sample.files, model=model, pose="upright", up_axis="z", reference=reference
    )
    if not embedding.embedded:
        raise TruemapError(
            f"No mesh could be embedded. {embedding.failed[0].id}: {embedding.failed[0].detail}"
        )
    study = _run_report(client, name, sample.focus, reference, embedding.failed)
    rows = zip(study.report.ids or [], study.report.labels or [], strict=True)
    files.write_csv(
        out / "manifest.csv",
        ["id", "class", "sha256"],
        ([row_id, label, hashes[row_id]] for row_id, label in rows),
    )
    files.write_data(client, study, out / "data")
    figures = files.write_figures(client, study, sample.focus, out / "figures")
    (out / "report.html").write_bytes(client.page(study.report.job))
    (out / "summary.md").write_text(summary(study, sample, figures), encoding="utf-8")
    return study


def _run_report(
    client: Client, name: str, focus: list[str], reference: bool, failed: list[FailedMesh]
) -> Study:
    tsne = {"method": "tsne", "reference": reference, "seeds": article.TSNE_SEEDS}
    umap = {"method": "umap", "reference": reference, "seed": article.UMAP_SEED}
    report = client.report(name, projections=["pca", tsne, umap, "sammon"], seeds=1, focus=focus)
    jittered = client.report(
        name, projections=[{**tsne, "drift_start": "jitter"}], coordinates=False, baseline=False
    )
    drawn: list[dict[str, Any]] = [
        {"name": each.name, "coordinates": each.coordinates} for each in report.projections
    ]
    sampled = client.report(name, projections=drawn, pairs=article.PAIRS, coordinates=False, baseline=False)
    drifts = [drift for drift in (jittered["tsne"].drift, report["tsne"].drift) if drift]
    return Study(name, report, sampled, drifts, judge(report, drifts), failed)
