"""What a pipeline does with tables that have texts, and with meshes, through each interface."""

import shutil
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from tests.benchmarks import data
from tests.benchmarks.duplicates import study_meshes
from tests.benchmarks.interfaces import command
from tests.benchmarks.timing import once, seconds, warm_service
from tests.shapes import copies
from truemap.meshes.read import read_mesh

THRESHOLD = {"min_similarity": 0.98}
FLAG = "--min-similarity=0.98"
VECTOR = {"vector_columns": "vector"}
VECTOR_FLAG = "--vector-columns=vector"


def table_of(vectors, prefix):
    """With an id, a label, a text, and a shorter copy of each vector."""

    def lists(rows):
        return pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1])

    return pa.table(
        {
            "id": [f"{prefix}{row}" for row in range(len(vectors))],
            "label": (vectors @ vectors[:12].T).argmax(axis=1),
            "text": [f"The words that row {row} was made from." for row in range(len(vectors))],
            "vector": lists(vectors),
            "short": lists(vectors[:, :128]),
        }
    )


class Tables:
    """A batch in which a tenth of the rows are duplicates, and a catalogue that has another tenth."""

    def __init__(self, service, client, folder, n):
        vectors = data.sample(data.tokens, n).copy()
        tenth = n // 10
        vectors[:tenth] = vectors[tenth : 2 * tenth] * 1.01
        known = np.vstack([vectors[-tenth:], np.roll(vectors[tenth:], 1, axis=1)])
        pairs = [[f"b{row}", f"b{row + tenth + row % 2}", row % 2 == 0] for row in range(tenth)]
        self.service, self.client, self.folder = service, client, folder
        self.batch, self.known = table_of(vectors, "b"), table_of(known, "k")
        self.pairs = pairs
        self.batch_file, self.known_file = folder / "batch.parquet", folder / "known.parquet"
        pq.write_table(self.batch, self.batch_file)
        pq.write_table(self.known, self.known_file)
        columns = dict(zip(("a", "b", "duplicate"), zip(*pairs, strict=True), strict=True))
        pyarrow.csv.write_csv(pa.table(columns), folder / "pairs.csv")

    def features(self):
        """Each with its work through HTTP, the client and the command."""
        client, out = self.client, self.folder
        yield (
            "Store a table",
            partial(self.put, "batch", self.batch_file),
            partial(client.put_set, "batch", self.batch, **VECTOR),
            partial(self.command, "sets", "store", "batch", self.batch_file, "--replace", VECTOR_FLAG),
        )
        yield (
            "Export it",
            partial(self.get, "/v1/sets/batch/vectors?format=parquet"),
            partial(client.export, "batch", "parquet"),
            partial(self.command, "sets", "export", "batch", out / "set.parquet"),
        )
        yield (
            "Check against a table",
            self.check_by_http,
            partial(client.check, self.batch, against=self.known, **THRESHOLD, **VECTOR),
            partial(self.command, "check", self.batch_file, "--against", self.known_file, FLAG, VECTOR_FLAG),
        )
        job = client.check("batch", against="known", **THRESHOLD).job
        yield (
            "Its kept rows",
            partial(self.get, f"/v1/jobs/{job}/kept?format=parquet"),
            partial(client.kept, job),
            partial(self.command, "jobs", "export", job, out / "kept.parquet"),
        )
        yield (
            "Audit a column as the copy",
            self.audit_by_http,
            partial(client.check, self.batch, copy="short", **THRESHOLD, **VECTOR),
            partial(self.command, "check", self.batch_file, "--copy=short", FLAG, VECTOR_FLAG),
        )
        yield (
            "Calibrate by pairs",
            partial(self.service.result, "/v1/sets/batch/calibrations", json={"pairs": self.pairs}),
            partial(client.calibrate_by_pairs, "batch", self.pairs),
            partial(self.command, "calibrate", "batch", "--pairs", out / "pairs.csv"),
        )
        yield (
            "Default report, with labels",
            partial(self.service.result, "/v1/reports", files=_file(self.batch_file), data=VECTOR),
            partial(client.report, self.batch, **VECTOR),
            partial(self.command, "report", self.batch_file, VECTOR_FLAG),
        )
        yield self.page("A check's page", lambda: client.check("batch", against="known", **THRESHOLD).job)
        yield self.page("A report's page", lambda: client.report("batch", seeds=1).job)

    def page(self, name, make_job):
        """Each time of another job, since a page is kept once it is made."""
        jobs = iter([make_job() for _ in range(3)])
        file = self.folder / "page.html"
        return (
            name,
            lambda: self.get(f"/v1/jobs/{next(jobs)}/report.html?show=text"),
            lambda: self.client.page(next(jobs), show="text"),
            lambda: self.command("jobs", "export", next(jobs), file, "--show=text"),
        )

    def check_by_http(self):
        self.put("known", self.known_file)
        fields = {"against": "known", **THRESHOLD, **VECTOR}
        self.service.result("/v1/checks", files=_file(self.batch_file), data=fields)

    def audit_by_http(self):
        self.put("copy", self.batch_file, column="short")
        fields = {"projection": '{"set": "copy"}', **THRESHOLD, **VECTOR}
        self.service.result("/v1/checks", files=_file(self.batch_file), data=fields)

    def put(self, name, path, column="vector"):
        fields = {"vector_columns": column}
        self.service.http.put(f"/v1/sets/{name}", files=_file(path), data=fields).raise_for_status()

    def get(self, route):
        self.service.http.get(route).raise_for_status()

    def command(self, *arguments):
        command(*arguments, "--url", self.service.url)


def mesh_check(service, client, folder, n):
    """Each interface gets variants of the study's meshes that the service has not seen."""
    rng = np.random.default_rng(n)
    meshes = [read_mesh(*each) for each in list(study_meshes())[:: 500 // n]]
    places = [folder / f"{way}-{n}" for way in ("start", "http", "client", "command")]
    for place in places:
        place.mkdir()
        for at, mesh in enumerate(meshes[:16] if place is places[0] else meshes):
            variant = copies.scaled(mesh, rng.uniform(0.75, 1.33, 3))
            (place / f"{at}.ply").write_bytes(copies.saved(variant, ".ply"))
    client.check(places[0])  # starts the renderers
    archive = Path(shutil.make_archive(places[1], "tar", places[1]))

    def by_http():
        route = f"/v1/sets/{archive.stem}/meshes?encode=false"
        service.result(route, files={"files": (archive.name, archive.read_bytes())})
        service.result("/v1/checks", json={"set": archive.stem})

    return (
        "Check meshes by shape",
        by_http,
        partial(client.check, places[2]),
        partial(command, "check", places[3], "--url", service.url),
    )


def deleting_jobs(service, client, n):
    """Yields the three ways, each after it has made that many jobs."""
    seeds = count()
    for way in (
        lambda: service.http.delete("/v1/jobs?older_than_days=0").raise_for_status(),
        partial(client.delete_jobs, older_than_days=0),
        partial(command, "jobs", "delete", "--older-than-days=0", "--url", service.url),
    ):
        for _ in range(n):
            client.check(np.random.default_rng(next(seeds)).random((10, 8)), **THRESHOLD)
        yield way


def row(name, size, ways):
    times = [seconds(once(way)) for way in ways]
    return {"Feature": name, "Size": size, **dict(zip(("HTTP", "Client", "Command"), times, strict=True))}


def run():
    with warm_service() as (service, client), tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for n in (5, 300):
            yield row("Delete old jobs", f"{n} jobs", deleting_jobs(service, client, n))
        for n in (500, 12_000):
            for name, *ways in Tables(service, client, folder, n).features():
                yield row(name, f"{n:,} rows", ways)
        for n in (20, 500):
            name, *ways = mesh_check(service, client, folder, n)
            yield row(name, f"{n} files", ways)


def _file(path):
    return {"file": (path.name, path.read_bytes())}
