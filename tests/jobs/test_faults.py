"""A full disk, a full queue and SIGTERM, in turn, for one service on a small disk."""

import io
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from tests.jobs.test_runner import ENDLESS, SLOW, SMALL, stage, under_way
from tests.service import Service, until

DISK_MB = 32


@pytest.fixture(scope="module")
def small(service, tmp_path_factory):
    """It asks for the shared service only so that the kernels are compiled by then."""
    own = Service(tmp_path_factory.mktemp("small"), queued_jobs=2, drain_seconds=60)
    own.data.mkdir()
    mounted = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "none", own.data], check=False
    )
    try:
        with own:
            yield own
    finally:
        if mounted.returncode == 0:
            subprocess.run(["umount", "--lazy", own.data], check=True)


@pytest.fixture
def disk(small):
    if not small.data.is_mount():
        pytest.skip("mounting a small tmpfs needs root")
    return small.data


def npy(megabytes):
    file = io.BytesIO()
    np.save(file, np.ones((megabytes * 128, 1024)))
    return {"file": ("vectors.npy", file.getvalue())}


def assert_full(answer):
    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (507, True)


def test_a_write_that_does_not_fit_is_refused_and_leaves_the_earlier_data_whole(small, disk):
    http = small.http
    http.put("/v1/sets/early", files=npy(1)).raise_for_status()
    before = small.blobs()
    assert_full(http.put("/v1/sets/early", files=npy(DISK_MB)))
    assert_full(http.post("/v1/projections?method=pca", files=npy(DISK_MB)))
    assert (http.get("/v1/sets/early").json()["n"], small.blobs()) == (128, before)


def test_on_a_disk_that_something_else_filled_jobs_end_and_deleting_is_the_way_out(small, disk):
    http = small.http
    http.put("/v1/sets/large", files=npy(14)).raise_for_status()
    http.put("/v1/sets/kept", json={"vectors": SMALL["vectors"]}).raise_for_status()
    with pytest.raises(OSError, match="No space"):
        (disk / "ballast").write_bytes(bytes(DISK_MB * 2**20))
    assert_full(http.post("/v1/sets/kept/vectors", json={"vectors": SMALL["vectors"]}))
    job = http.post("/v1/projections", json={"set": "kept", "method": "pca"}).json()
    assert (job["status"], job["error"]["status"]) == ("failed", 507)
    assert http.get("/v1/sets/kept/vectors").json()["vectors"] == SMALL["vectors"]
    assert http.delete("/v1/sets/large").status_code == 204
    assert small.result("/v1/projections", json={"set": "kept", "method": "pca"})["n"] == 30
    (disk / "ballast").unlink()


def test_a_limit_on_the_size_of_files_is_a_full_disk_too(small):
    limits = resource.prlimit(small.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(small.process.pid, resource.RLIMIT_FSIZE, (6 * 2**20, limits[1]))
    try:
        assert_full(small.http.put("/v1/sets/limited", json={"vectors": [[0.1] * 1024] * 1024}))
        assert small.http.get("/v1/sets/limited").status_code == 404
    finally:
        resource.prlimit(small.process.pid, resource.RLIMIT_FSIZE, limits)
    assert [path for path in small.blobs() if "partial" in path.name] == []


def test_a_full_queue_refuses_its_own_jobs_alone(small):
    assert small.http.get("/v1/info").json()["limits"]["queued_jobs"] == 2
    jobs = [under_way(small, "/v1/reports", json=ENDLESS)]
    jobs += [small.submit("/v1/reports", json=ENDLESS) for _ in range(2)]
    before = small.blobs()
    answer = small.http.post("/v1/reports", json=ENDLESS)
    assert (answer.status_code, answer.headers["Retry-After"], small.blobs()) == (429, "5", before)
    assert "limit of 2 queued jobs" in answer.json()["detail"]
    assert small.result("/v1/projections", json=SMALL)["n"] == 30
    for job_id in reversed(jobs):
        small.http.post(f"/v1/jobs/{job_id}/cancel")


def test_sigterm_lets_the_running_job_end_and_answers_those_who_wait(small):
    running, queued = (small.submit("/v1/projections", json=SLOW) for _ in range(2))
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(lambda job_id: small.job(job_id, wait=200), [running, queued])
        until(lambda: stage(small, running) == "tsne")
        small.process.terminate()
        assert [job["status"] for job in answers] == ["succeeded", "queued"]
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{small.url}/healthz")
    assert small.process.wait(60) == 0
