"""Each feature through each interface, beside its work in process. JSON's also has one parse by orjson."""

import subprocess
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import orjson

from tests.benchmarks import data
from tests.benchmarks.timing import best, seconds, warm_service
from tests.cases import analyse, arrays_with, checked, npy
from tests.service import BIN
from truemap.contract.check_results import Excerpts
from truemap.contract.jobs import Job
from truemap.presentation.exports import export_layout
from truemap.presentation.figures import report_figure
from truemap.presentation.page import page
from truemap.presentation.pictures import Pictures
from truemap.presentation.plot_data import Plots
from truemap.reports.lookup import look_up
from truemap.reports.placement import place
from truemap.space.prepared import prepare
from truemap.tables.validation import upload_of
from truemap_client.study.shapes import write_seats

SWEEP = {"method": "tsne", "perplexity": [5, 30, 50]}


def posted(service, client, folder, vectors):
    """For each feature that takes vectors: its work, then its route, fields, client call and flags."""
    layout = client.project(vectors, "tsne")
    arrays = arrays_with(layout.coordinates)
    new = data.blends(vectors, len(vectors) // 10)
    features = {
        "Report, no drift": (
            lambda rows: analyse(rows),
            "/v1/reports",
            {"seeds": 1},
            client.report,
            ["report", "--seeds=1"],
        ),
        "PCA and its scores": (
            lambda rows: analyse(rows, "pca"),
            "/v1/reports",
            {"projections": [{"method": "pca"}]},
            client.report,
            ["report", "--methods=pca"],
        ),
        "Sweep of three": (
            lambda rows: analyse(rows, SWEEP),
            "/v1/reports",
            {"projections": [SWEEP], "seeds": 1},
            client.report,
            ["report", "--methods=tsne", "--perplexity=5,30,50", "--seeds=1"],
        ),
        "Check": (
            lambda rows: checked(rows, min_similarity=0.98),
            "/v1/checks",
            {"min_similarity": 0.98},
            client.check,
            ["check", "--min-similarity=0.98"],
        ),
        "Placing a tenth": (
            lambda rows: place(vectors, "euclidean", arrays, "given", rows, upload_of(rows).table.ids),
            f"/v1/jobs/{layout.job}/projections/tsne/placements",
            {},
            partial(client.place, layout),
            None,
        ),
    }
    for name, (work, route, fields, call, flags) in features.items():
        rows = vectors if flags else new
        (folder / "v.npy").write_bytes(content := npy(rows))
        body = orjson.dumps({"vectors": rows, **fields}, option=orjson.OPT_SERIALIZE_NUMPY)
        form = {field: orjson.dumps(value).decode() for field, value in fields.items()}
        work(rows)
        yield (
            name,
            {
                "Work": partial(work, rows),
                "Parse": lambda body=body: np.array(orjson.loads(body)["vectors"]),
                "JSON": partial(service.result, route, content=body),
                "File": partial(service.result, route, files={"file": content}, data=form),
                "Client": partial(call, rows, **fields),
                "Command": flags and partial(command, *flags, folder / "v.npy", "--url", service.url),
            },
        )


def fetched(service, client, vectors):
    """For each thing that is read from a finished report: its work, its route and its client call."""
    labels = (vectors @ vectors[:12].T).argmax(axis=1)
    theirs = client.report(vectors, labels=labels, seeds=1)
    report, details = analyse(vectors, labels=labels, seeds=1)
    job = theirs.job
    record = Job.model_construct(id=job, kind="report")
    features = {
        "Page": (
            partial(page, record, None, Plots(report, details, details.overview), Pictures(), Excerpts()),
            "report.html",
            partial(client.page, job),
        ),
        "Figure": (
            partial(report_figure, "layouts", report, details, "png"),
            "figures/layouts.png",
            partial(client.figure, job, "layouts"),
        ),
        "One point": (
            partial(look_up, prepare(vectors, "euclidean"), details, "tsne", "7", None),
            "projections/tsne/points?id=7",
            partial(client.point, theirs["tsne"], 7),
        ),
    }
    for kind in ("npz", "csv", "parquet"):
        call = partial(client.layout, job, "tsne") if kind == "npz" else None
        work = partial(_exported, details, kind)
        features[f"Layout as {kind}"] = work, f"projections/tsne?format={kind}", call
    for name, (work, route, call) in features.items():
        yield (
            name,
            {
                "Work": work,
                "File": lambda route=route: service.http.get(f"/v1/jobs/{job}/{route}").raise_for_status(),
                "Client": call,
            },
        )


def calibration(service, client, folder):
    """Its work is to embed five changed copies of each mesh, so that is timed by embedding as many others."""
    write_seats(folder, per_class=13)
    meshes, seeds = sorted(folder.rglob("*.off")), count()
    client.embed("calibrated", meshes[:5])
    others = iter([meshes[5:25], meshes[25:45]])  # new each time, like the seeds, so that nothing is cached
    route, flags = (
        "/v1/sets/calibrated/calibrations",
        ["calibrate", "calibrated", "--sample=4", "--url", service.url],
    )
    return {
        "Work": lambda: client.embed("others", next(others)),
        "JSON": lambda: service.result(route, json={"sample": 4, "seed": next(seeds)}),
        "Client": lambda: client.calibrate("calibrated", sample=4, seed=next(seeds)),
        "Command": lambda: command(*flags, f"--seed={next(seeds)}"),
    }


def command(*arguments):
    assert subprocess.run([BIN / "truemap", *arguments], capture_output=True, check=False).returncode != 2


def row(name, size, ways):
    columns = ("Work", "Parse", "JSON", "File", "Client", "Command")
    times = {way: seconds(best(ways[way], runs=2)[0]) if ways.get(way) else "" for way in columns}
    return {"Feature": name, "Rows": size, **times}


def run():
    with warm_service() as (service, client), tempfile.TemporaryDirectory() as folder:
        yield row("truemap --help", "", {"Command": partial(command, "--help")})
        yield row("Calibration, ViT-S", "4 meshes", calibration(service, client, Path(folder, "seats")))
        for n in (500, 12_000):
            vectors = data.sample(data.tokens, n)
            for name, ways in fetched(service, client, vectors):
                yield row(name, f"{n:,}", ways)
            for name, ways in posted(service, client, Path(folder), vectors):
                yield row(name, f"{n:,}", ways)


def _exported(details, kind):
    return b"".join(export_layout(details, "tsne", kind, {}, "arrays"))
