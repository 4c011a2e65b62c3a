"""Every later version must open the data folders in `released`, whole. Never rewrite or delete one.

`python -m tests.storage.test_released` adds the present version's.
"""

import json
import shutil
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from tests.cases import blobs
from tests.service import Service
from truemap_client import Client
from truemap_client.study.shapes import write_seats

RELEASED = Path(__file__).parent / "released"


def write_folder(folder):
    """Fill a service, kill it with a job unfinished, and note beside its data what it had answered."""
    vectors, labels = blobs(40, dim=5)
    write_seats(folder / "seats", per_class=1)
    with Service(folder) as service, Client(service.url) as client:
        client.put_set(
            "plain", vectors[:20].astype(np.float16), ids=["=1+1", "Zoë", *range(18)], metric="cosine"
        )
        client.append("plain", vectors[20:30], labels=labels[20:30])
        client.delete_rows("plain", ["3"])
        client.embed("seats", folder / "seats")
        jobs = {
            "report": client.report("plain", projections=["pca", "tsne", "sammon"], seeds=2).job,
            "meshes": client.report("seats", projections=["pca"]).job,
            "check": client.check(vectors[28:], against="plain", min_similarity=0.9999, projection="pca").job,
        }
        paths = [f"/v1/sets/{name}{rest}" for name in ("plain", "seats") for rest in ("", "/vectors")]
        paths += [f"/v1/jobs/{job}" for job in jobs.values()]
        paths.append(f"/v1/jobs/{jobs['report']}/projections/tsne/points?id=7")
        answers = {path: service.http.get(path).raise_for_status().json() for path in paths}
        jobs["unfinished"] = service.submit(
            "/v1/projections", json={"set": "plain", "method": "tsne", "max_iter": 20_000}
        )
        service.kill()
    (folder / "answers.json").write_text(json.dumps({"jobs": jobs, "answers": answers}))


def includes(now, then):
    """Whether an answer still says all that it said. It may have gained fields."""
    if isinstance(then, dict):
        return all(name in now and includes(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == (pytest.approx(then, rel=1e-12) if isinstance(then, float) else then)


@pytest.mark.parametrize("archive", sorted(RELEASED.glob("*.tar.xz")), ids=lambda archive: archive.name)
def test_a_released_folder_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    jobs, answers = json.loads((tmp_path / "answers.json").read_text()).values()
    with Service(tmp_path) as service:
        http, report = service.http, f"/v1/jobs/{jobs['report']}"
        assert [path for path, then in answers.items() if not includes(http.get(path).json(), then)] == []
        assert service.job(jobs.pop("unfinished"), wait=240)["status"] == "succeeded"
        for job in jobs.values():
            assert 'id="verdicts"' in http.get(f"/v1/jobs/{job}/report.html").text
        assert http.get(f"{report}/figures/drift.png").content.startswith(b"\x89PNG")
        assert len(http.get(f"{report}/projections/tsne?format=csv").text.splitlines()) == 1 + 29
        assert len(http.get(f"/v1/jobs/{jobs['check']}/pairs/leaks.csv").text.splitlines()) == 1 + 2
        placed = service.result(f"{report}/projections/pca/placements", json={"set": "plain"})
        assert placed["coordinates"] == answers[report]["result"]["projections"][0]["coordinates"]
        assert http.post("/v1/sets/plain/vectors", json={"from_check": jobs["check"]}).json()["n"] == 29 + 10
        mesh = answers["/v1/sets/seats/vectors"]["ids"][0]
        assert http.get("/v1/sets/seats/renders.png", params={"id": mesh}).content.startswith(b"\x89PNG")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(RELEASED / f"{version('truemap')}.tar.xz", "x:xz") as out,
    ):
        write_folder(Path(scratch))
        for name in ("data", "answers.json"):
            out.add(Path(scratch, name), name)
