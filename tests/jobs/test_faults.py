"""A full disk, stalled clients, a full queue and SIGTERM, in turn, for one service on a small disk."""

import io
import resource
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from tests.jobs.test_runner import ENDLESS, SLOW, SMALL, stage, under_way
from tests.service import Service, until
from truemap_client import Client
from truemap_client.cli import main

DISK_MB = 32


@pytest.fixture(scope="module")
def small(service, tmp_path_factory):
    """It asks for the shared service only so that the kernels are compiled by then."""
    own = Service(tmp_path_factory.mktemp("small"), queued_jobs=2, drain_seconds=60, stall_seconds=1)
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


def fill(disk):
    with pytest.raises(OSError, match="No space"), (disk / "ballast").open("ab") as ballast:
        ballast.write(bytes(DISK_MB * 2**20))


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
    fill(disk)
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


def test_an_upload_that_stalls_is_refused_and_its_connection_closed(small):
    with socket.create_connection(("127.0.0.1", small.port), timeout=30) as connection:
        connection.sendall(b"PUT /v1/sets/slow HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
        answer = connection.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 408") and b"nothing was stored" in answer


def test_an_export_that_nobody_reads_is_cut_visibly(small, rng):
    with Client(small.url) as client:
        client.put_set("unread", rng.random((2000, 1024)).astype(np.float16))
    with small.http.stream("GET", "/v1/sets/unread/vectors") as answer:
        until(lambda: "its export was ended" in small.log.read_text(), seconds=30)
        with pytest.raises(httpx.RemoteProtocolError):
            answer.read()


def test_jobs_are_deleted_in_bulk_only_by_a_clear_choice(small, capsys):
    small.result("/v1/checks", json={"vectors": SMALL["vectors"], "min_similarity": 1})
    for query in ("", "?older_than_days=-1", "?older_than_days=0&stauts=failed"):
        assert small.http.delete(f"/v1/jobs{query}").status_code == 422
    delete = ["jobs", "delete", "--url", small.url]
    assert main(delete) == main([*delete, "an-id", "--older-than-days", "0"]) == 2
    assert main([*delete, "--older-than-days", "0", "--kind", "check"]) == 0
    assert "Deleted 1 job." in capsys.readouterr().err
    assert "check" not in [job["kind"] for job in small.http.get("/v1/jobs").json()["jobs"]]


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


def test_it_starts_on_a_full_disk_whose_reserve_is_spent_or_else_says_what_to_do(small, disk):
    small.stop()
    (disk / "reserve").unlink(missing_ok=True)
    fill(disk)
    small.start()
    assert small.http.delete("/v1/sets/early").status_code == 204
    fill(disk)
    assert small.http.get("/v1/sets/kept/vectors").json()["vectors"] == SMALL["vectors"]
    small.kill()

    for reserve in disk.glob("*reserve"):
        reserve.unlink()
    fill(disk)
    small.launch()
    assert small.process.wait(60) == 1
    assert small.log.read_text().endswith("Free 2 MB there, start again, and then delete sets or jobs.\n")
