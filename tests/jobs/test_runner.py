import threading

import numpy as np
import psutil
import pytest

from tests.cases import blobs
from tests.service import Service, until
from truemap_client import Client
from truemap_client.study.shapes import write_seats

NO_WAIT = {"Prefer": "wait=0"}
SMALL = {"vectors": blobs(30)[0].tolist(), "method": "pca"}
LARGE = blobs(1500)[0].tolist()
SLOW = {"vectors": LARGE, "method": "tsne", "max_iter": 12_000}
ENDLESS = {"vectors": LARGE, "projections": [{"method": "tsne", "max_iter": 100_000}], "seeds": 50}


def read(service, job_id, wait=0):
    return service.http.get(f"/v1/jobs/{job_id}", headers={"Prefer": f"wait={wait}"}).json()


def under_way(service, path, stage="tsne", **request):
    answer = service.http.post(path, headers=NO_WAIT, **request)
    assert answer.status_code == 202
    job_id = answer.json()["id"]
    until(lambda: read(service, job_id)["progress"]["stage"] == stage)
    return job_id


def test_a_long_job_shows_progress_blocks_no_small_one_and_can_be_cancelled(service, http):
    before, workers = service.blobs(), service.children()
    running = under_way(service, "/v1/reports", json=ENDLESS)
    queued = http.post("/v1/reports", json=ENDLESS, headers=NO_WAIT).json()["id"]
    first = read(service, running)["progress"]["fraction"]
    until(lambda: read(service, running)["progress"]["fraction"] > first)
    small = http.post("/v1/projections", json=SMALL).json()
    assert [small["status"], read(service, running)["status"], read(service, queued)["status"]] == [
        "succeeded",
        "running",
        "queued",
    ]
    assert http.delete(f"/v1/jobs/{running}").status_code == 409
    assert http.get(f"/v1/jobs/{running}/figures/layouts.png").status_code == 409
    for job_id, status in [(queued, "cancelled"), (running, "cancelled"), (small["id"], "succeeded")]:
        assert http.post(f"/v1/jobs/{job_id}/cancel").json()["status"] == status
    assert service.result("/v1/projections", json={**SLOW, "max_iter": 6000})["n"] == 1500
    assert all(worker.is_running() for worker in workers), "a cancel should not cost a warm process"
    for job in http.get("/v1/jobs?limit=4").json()["jobs"]:
        assert http.delete(f"/v1/jobs/{job['id']}").status_code == 204
    assert service.blobs() <= before


def test_an_idempotency_key_gives_the_same_job(http, name):
    answers = []

    def post(body=SMALL):
        answers.append(http.post("/v1/projections", json=body, headers={"Idempotency-Key": name}))

    threads = [threading.Thread(target=post) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len({answer.json()["id"] for answer in answers}) == 1
    post({**SMALL, "seed": 1})
    assert answers[-1].status_code == 422


def test_jobs_are_listed_newest_first(http):
    ids = [http.post("/v1/projections", json=SMALL).json()["id"] for _ in range(3)]
    first = http.get("/v1/jobs?limit=2&status=succeeded").json()
    second = http.get(f"/v1/jobs?limit=1&cursor={first['next_cursor']}").json()
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == ids[::-1]


@pytest.fixture(scope="module")
def own(service, tmp_path_factory):
    """A service to break. It asks for the shared one only so that the kernels are compiled by then."""
    with Service(tmp_path_factory.mktemp("own")) as running:
        yield running


def test_a_job_survives_a_kill_and_a_stop_and_the_loss_of_its_set(own):
    own.http.put("/v1/sets/doomed", json={"vectors": LARGE})
    job_id = under_way(own, "/v1/projections", json={**SLOW, "vectors": None, "set": "doomed"})
    own.http.delete("/v1/sets/doomed")
    for end in (own.kill, own.stop):
        workers = own.children()
        end()
        assert psutil.wait_procs(workers, timeout=20)[1] == [] or all(
            each.status() == "zombie" for each in workers if each.is_running()
        )
        own.start()
        until(lambda: read(own, job_id)["progress"]["stage"] != "tsne")
        until(lambda: read(own, job_id)["progress"]["stage"] == "tsne")
    job = read(own, job_id, wait=200)
    assert (job["status"], job["result"]["n"], job["result"]["provenance"]["revision"]) == (
        "succeeded",
        1500,
        1,
    )


def test_a_crashed_process_fails_its_own_job_alone(own):
    job_id = under_way(own, "/v1/reports", json=ENDLESS)
    for worker in own.children():
        worker.kill()
    job = read(own, job_id, wait=60)
    assert (job["status"], "killed" in job["error"]["detail"]) == ("failed", True)
    assert own.result("/v1/projections", json=SMALL)["n"] == 30


def test_the_client_sees_a_mesh_job_through_a_kill_and_nothing_is_encoded_twice(own, tmp_path):
    write_seats(tmp_path, per_class=6)

    def kill_midway():
        until(
            lambda: any(
                job["progress"]["fraction"] > 0.2
                for job in own.http.get("/v1/jobs?status=running").json()["jobs"]
            )
        )
        own.kill()
        own.start()

    killer = threading.Thread(target=kill_midway)
    killer.start()
    with Client(own.url) as client:
        result = client.embed("resumed", tmp_path)
        killer.join()
        assert (result.embedded, result.n, result.failed) == (24, 24, [])
        assert 4 <= result.cached < 24
        assert len(np.unique(client.rows("resumed").vectors, axis=0)) == 24
