"""`./run drill cluster MESHES`: two APIs and two workers embed an archive, and one worker dies for good."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests import servers as cluster_servers
from tests.service import Service, together, until
from truemap_client import Client


def embed(service, name, archive):
    return service.submit(f"/v1/sets/{name}/meshes", files={"files": (archive.name, archive.read_bytes())})


def said(service, message):
    return [line for line in service.logged() if line["message"].startswith(message)]


def drill(folder, servers, archive, alone, worker_timeout):
    """`alone` is a service on one machine, to compare with."""
    cluster = servers.fresh()
    options = {"environment": cluster, "worker_timeout": worker_timeout}
    apis = [Service(folder / f"api-{number}", **options) for number in (1, 2)]
    workers = [
        Service(folder / f"worker-{number}", "worker", "--queues", "mesh", threads=1, **options)
        for number in (1, 2)
    ]
    with together(*apis, *workers):  # on an empty database, so that all four migrate
        job_id = embed(apis[0], "meshes", archive)
        until(lambda: all(said(worker, "Batch done") for worker in workers), 600)
        until(lambda: apis[1].job(job_id)["progress"]["fraction"] >= 0.4, 600)
        # The one that leads the job, which is the worse loss.
        leader, survivor = sorted(
            workers, key=lambda each: 'result="miss"' not in each.http.get("/metrics").text
        )
        before = apis[1].job(job_id)
        leader.kill()
        job = apis[1].job(job_id, wait=290)
        assert (before["status"], job["status"]) == ("running", "succeeded"), job
        assert [line["attempt"] for line in said(survivor, "Job succeeded")] == [2]
        assert all(len(api.children()) == 1 for api in apis), "an API replica should have only its reader"
        assert len(survivor.children()) == 2, "a mesh worker should have only its renderer and its encoder"
        rows = _rows(apis[1], "meshes")
        picture = _picture(apis[0], rows.ids[0])
    assert len(set(rows.ids)) == len(rows.ids) == job["result"]["embedded"]
    assert job["result"]["revision"] == 1
    kinds = [
        key.partition("/")[0] for key in cluster_servers.blob_keys(cluster) if not key.endswith(".thumbnail")
    ]
    assert kinds.count("meshes") <= len(rows.ids) + len(job["result"]["failed"])
    assert "uploads" not in kinds

    with Service(folder / "restored", environment=restored(folder, servers, cluster)) as api:
        assert api.job(job_id) == job
        assert np.array_equal(_rows(api, "meshes").vectors, rows.vectors)
        assert _picture(api, rows.ids[0]) == picture

    assert alone.job(embed(alone, job_id, archive), wait=290)["status"] == "succeeded"
    expected = _rows(alone, job_id)
    assert (rows.ids, rows.labels) == (expected.ids, expected.labels)
    cosines = (rows.vectors.astype(float) * expected.vectors).sum(axis=1)
    assert cosines.min() > 0.9999
    return {
        "meshes": len(rows.ids),
        "done at the kill": before["progress"]["fraction"],
        "batches by the dead and the living": [len(said(each, "Batch done")) for each in (leader, survivor)],
        "largest difference from one machine": float(abs(rows.vectors - expected.vectors).max()),
    }


def restored(folder, servers, cluster):
    """Back up as docs/operations.md says, and restore to another database and another prefix."""
    copy, dump = servers.fresh(), folder / "truemap.dump"
    for name, urls, arguments in [("pg_dump", cluster, ["-Fc", "-f", dump]), ("pg_restore", copy, [dump])]:
        subprocess.run(
            [cluster_servers.program(name), "-d", urls["TRUEMAP_DATABASE_URL"], *arguments], check=True
        )
    source, target = cluster_servers.bucket(cluster), cluster_servers.bucket(copy)
    for blob in source.list().collect():
        target.put(blob["path"], source.get(blob["path"]).bytes().to_bytes())
    return copy


def _rows(service, name):
    with Client(service.url) as client:
        return client.rows(name)


def _picture(service, row_id):
    return service.http.get("/v1/sets/meshes/renders.png", params={"id": row_id}).raise_for_status().content


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run drill cluster")
    parser.add_argument("meshes", type=Path, help="a zip or tar archive of 40 or more meshes")
    meshes = parser.parse_args().meshes
    with (
        tempfile.TemporaryDirectory() as scratch,
        cluster_servers.running() as started,
        Service(Path(scratch, "alone"), threads=1) as single,
    ):
        print(drill(Path(scratch), started, meshes, single, worker_timeout=20))
