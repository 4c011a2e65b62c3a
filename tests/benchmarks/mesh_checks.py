"""Mesh checks with no threshold, through the client, on files that the service has not seen."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.duplicates import study_meshes
from tests.benchmarks.timing import peak_memory, seconds, warm_service
from tests.shapes import copies
from truemap.meshes.read import read_mesh


def run():
    rng = np.random.default_rng(0)
    with warm_service() as (service, client), tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch, name) for name in ("start", "study", "500", "5000", "100", "screws")}
        for folder in folders.values():
            folder.mkdir()
        meshes = []
        for name, data in study_meshes():
            (folders["study"] / name).write_bytes(data)
            meshes.append(read_mesh(name, data))

        def fill(name, count, make):
            for at in range(count):
                (folders[name] / f"{at}.ply").write_bytes(copies.saved(make(at), ".ply"))

        def variant(at):
            """A real mesh with its proportions changed by up to a third."""
            return copies.reposed(copies.scaled(meshes[at % 500], rng.uniform(0.75, 1.33, 3)), rng)

        def row(case, name, **options):
            with peak_memory(service) as peak:
                started = time.perf_counter()
                check = client.check(folders[name], **options)
                taken = seconds(time.perf_counter() - started)
                return {
                    "Check": case,
                    "Time": taken,
                    "Largest process": peak(),
                    "Dropped": len(check.drop),
                    "To review": len(check.review),
                }

        fill("start", 16, lambda at: copies.disguised(meshes[0], rng))
        client.check(folders["start"])  # starts the renderers
        yield row("The study's 500 files", "study")
        for count in (500, 5000):
            fill(str(count), count, variant)
            yield row(f"{count:,} variants of those", str(count))
        fill("screws", 1000, lambda _: copies.reposed(meshes[7], rng, units=[1]))
        yield row("1,000 copies of one mesh, each in its own pose", "screws")
        client.embed("catalogue", folders["5000"], encode=False)
        fill("100", 100, variant)
        yield row("100 variants against a catalogue of the 5,000", "100", against="catalogue")
