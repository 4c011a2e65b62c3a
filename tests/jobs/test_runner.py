"""Jobs on both backends. In the cluster, the API and the worker are separate processes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import psutil
import pytest

from tests.cases import blobs
from tests.servers import blob_keys
from tests.service import Service, together, until
from truemap_client import Client, TruemapError
from truemap_client.study.shapes import write_seats

SMALL = {"vectors": blobs(30)[0].tolist(), "method": "pca"}
LARGE = blobs(1500)[0].tolist()
SLOW = {"vectors": LARGE, "method": "tsne", "max_iter": 8000}
ENDLESS = {"vectors": LARGE, "projections": [{"method": "tsne", "max_iter": 100_000}], "seeds": 50}


class Deployment(NamedTuple):
    api: Service
    worker: Service
    blobs: object


@pytest.fixture(scope="module")
def folder(service, tmp_path_factory):
    """A service to break. It asks for the shared one only so that the kernels are compiled by then."""
    with Service(tmp_path_factory.mktemp("folder")) as own:
        yield Deployment(own, own, own.blobs)


@pytest.fixture(scope="module")
def cluster(service, servers, tmp_path_factory):
    variables, logs = servers.fresh(), tmp_path_factory.mktemp("cluster")
    options = {"environment": variables, "worker_timeout": 2}
    api = Service(logs / "api", **options)
    with together(api, Service(logs / "worker", "worker", "--queues", "quick,long", **options)) as both:
        yield Deployment(*both, lambda: blob_keys(variables))


@pytest.fixture(params=["folder", "cluster"])
def deployment(request):
    return request.getfixturevalue(request.param)


def stage(service, job_id):
    return service.job(job_id)["progress"]["stage"]


def under_way(service, path, **request):
    job_id = service.submit(path, **request)
    until(lambda: stage(service, job_id) == "tsne")
    return job_id


def test_a_long_job_shows_progress_blocks_no_small_one_and_can_be_cancelled(deployment):
    api, http, before = deployment.api, deployment.api.http, deployment.blobs()
    running = under_way(api, "/v1/reports", json=ENDLESS)
    queued = api.submit("/v1/reports", json=ENDLESS)
    first = api.job(running)["progress"]["fraction"]
    until(lambda: api.job(running)["progress"]["fraction"] > first)
    small = http.post("/v1/projections", json=SMALL).json()
    assert [each["status"] for each in (small, api.job(running), api.job(queued))] == [
        "succeeded",
        "running",
        "queued",
    ]
    assert http.delete(f"/v1/jobs/{running}").status_code == 409
    assert http.get(f"/v1/jobs/{running}/figures/layouts.png").status_code == 409
    for job_id, status in [(queued, "cancelled"), (running, "cancelled"), (small["id"], "succeeded")]:
        assert http.post(f"/v1/jobs/{job_id}/cancel").json()["status"] == status
    until(lambda: any(line["message"] == "Job cancelled" for line in deployment.worker.logged()))
    for job_id in (queued, running, small["id"]):
        assert http.delete(f"/v1/jobs/{job_id}").status_code == 204
    assert deployment.blobs() <= before


def test_a_quick_job_that_proves_long_makes_way_and_starts_again(deployment, rng):
    api, worker, _ = deployment
    worker.wait_for("/readyz")
    near_duplicates = 1 + 1e-4 * rng.standard_normal((30_000, 2))
    check = api.submit("/v1/checks", json={"vectors": near_duplicates.tolist(), "min_similarity": 0.99})
    until(lambda: stage(api, check) == "duplicates")
    assert api.result("/v1/projections", json=SMALL)["n"] == 30
    until(lambda: stage(api, check) == "duplicates", seconds=30)
    assert api.result("/v1/projections", json=SMALL)["n"] == 30
    assert api.http.post(f"/v1/jobs/{check}/cancel").json()["status"] == "cancelled"
    assert worker.log.read_text().count("moved to the long queue") == 1


def test_an_idempotency_key_gives_the_same_job(deployment, name):
    def post(body):
        return deployment.api.http.post("/v1/projections", json=body, headers={"Idempotency-Key": name})

    with ThreadPoolExecutor(4) as threads:
        assert len({answer.json()["id"] for answer in threads.map(post, [SMALL] * 4)}) == 1
    assert post({**SMALL, "seed": 1}).status_code == 422


def test_jobs_are_listed_newest_first(deployment):
    http = deployment.api.http
    ids = [http.post("/v1/projections", json=SMALL).json()["id"] for _ in range(3)]
    first = http.get("/v1/jobs?limit=2&status=succeeded").json()
    second = http.get(f"/v1/jobs?limit=1&cursor={first['next_cursor']}").json()
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == ids[::-1]


def test_logs_lead_from_a_request_to_its_job_and_metrics_count_both(deployment, name):
    answer = deployment.api.http.post("/v1/projections", json=SMALL, headers={"X-Request-ID": name})
    assert answer.headers["X-Request-ID"] == name
    accepted = next(line for line in deployment.api.logged() if line.get("request_id") == name)
    assert accepted["job_id"] == answer.json()["id"]
    ended = {"message": "Job succeeded", "job_id": accepted["job_id"]}
    until(lambda: any(ended.items() <= line.items() for line in deployment.worker.logged()))
    of_api, of_worker = (each.http.get("/metrics").text for each in (deployment.api, deployment.worker))
    assert 'truemap_request_seconds_count{method="POST",route="/v1/projections",status="201"}' in of_api
    assert 'truemap_queue_depth{queue="quick"} 0.0' in of_api
    assert 'truemap_stored_bytes{part="database"}' in of_api
    assert ("truemap_disk_free_bytes{" in of_api) == (deployment.api is deployment.worker)
    assert 'truemap_workers{queue="quick"} 1.0' in of_api
    assert 'truemap_job_stage_seconds_total{kind="projection",stage="publishing"}' in of_worker


def test_a_crashed_process_fails_its_own_job_alone(deployment):
    job_id = under_way(deployment.api, "/v1/reports", json=ENDLESS)
    for child in deployment.worker.children():
        child.kill()
    job = deployment.api.job(job_id, wait=60)
    assert (job["status"], "killed" in job["error"]["detail"]) == ("failed", True)
    assert deployment.api.result("/v1/projections", json=SMALL)["n"] == 30


def test_a_job_survives_a_kill_and_a_stop_and_the_loss_of_its_set(deployment):
    api, worker, _ = deployment
    api.http.put("/v1/sets/doomed", json={"vectors": LARGE})
    job_id = under_way(api, "/v1/projections", json={**SLOW, "vectors": None, "set": "doomed"})
    api.http.put("/v1/sets/doomed", json={"vectors": LARGE[:10]})
    api.http.delete("/v1/sets/doomed")
    for end in (worker.kill, worker.stop):
        children = worker.children()
        end()
        until(lambda children=children: not any(map(lives, children)))
        worker.start()
        until(lambda: stage(api, job_id) == "starting")
        until(lambda: stage(api, job_id) == "tsne")
    result = api.job(job_id, wait=200)["result"]
    assert (result["n"], result["provenance"]["revision"]) == (1500, 1)


def test_a_job_outlasts_an_outage_of_the_database(cluster, servers):
    api, worker, _ = cluster
    name = api.environment["TRUEMAP_DATABASE_URL"].rpartition("/")[2]
    job_id = under_way(api, "/v1/projections", json=SLOW)
    servers.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    try:
        servers.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        until(lambda: "Waiting for the storage" in worker.log.read_text())
        assert [api.http.get(path).status_code for path in ("/v1/sets", "/readyz", "/healthz")] == [
            503,
            503,
            200,
        ]
    finally:
        servers.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert api.job(job_id, wait=200)["status"] == "succeeded"


def lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_job_that_no_worker_can_take_says_so_and_the_client_passes_it_on(cluster, seats, caplog):
    api = cluster.api
    codes = []

    def cancel_once_warned():
        until(lambda: "truemap-service worker --queues mesh" in caplog.text)
        [job] = api.http.get("/v1/jobs?status=queued").json()["jobs"]
        codes.append(job["progress"]["code"])
        api.http.post(f"/v1/jobs/{job['id']}/cancel")

    threading.Thread(target=cancel_once_warned).start()
    with Client(api.url) as client, pytest.raises(TruemapError, match="cancelled"):
        client.embed("stranded", seats)
    assert codes == ["no_worker"]


def test_the_client_sees_a_mesh_job_through_a_kill_and_nothing_is_encoded_twice(folder, tmp_path):
    own = folder.api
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
    assert f'truemap_mesh_cache_total{{result="hit"}} {result.cached}.0' in own.http.get("/metrics").text


def test_a_cancel_costs_no_warm_process(service):
    children = service.children()
    service.http.post(f"/v1/jobs/{under_way(service, '/v1/reports', json=ENDLESS)}/cancel")
    assert service.result("/v1/projections", json={**SLOW, "max_iter": 6000})["n"] == 1500
    assert all(map(lives, children))
