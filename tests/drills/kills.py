"""`./run drill kills`: kill -9 the service 50 times at random moments, under 16 clients."""

import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx

from tests.service import Service, until
from truemap.contract.jobs import ACTIVE

CLIENTS, SETS = 16, 4


def vector(row_id):
    """Known from the id, so that a torn or misplaced row shows."""
    source = random.Random(row_id)
    return [source.random() for _ in range(16)]


class Clients:
    """They append to shared sets, read them and start jobs, and note what was acknowledged."""

    def __init__(self, url):
        self._url, self.done = url, threading.Event()
        self.sent, self.acknowledged, self.jobs, self.statuses = [], [], [], []

    def run(self, client):
        source = random.Random(client)
        with httpx.Client(base_url=self._url, timeout=60, headers={"Prefer": "wait=0"}) as http:
            for number in count():
                if self.done.wait(source.uniform(0, 0.2)):
                    return
                with suppress(httpx.TransportError):
                    self._act(http, source, f"{client}-{number}")

    def _act(self, http, source, prefix):
        name, chance = f"set-{source.randrange(SETS)}", source.random()
        if chance < 0.85:
            ids = [f"{prefix}-{row}" for row in range(source.randint(5, 9))]
            self.sent.append((name, ids))
            answer = http.post(f"/v1/sets/{name}/vectors", json={"ids": ids, "vectors": [*map(vector, ids)]})
            if answer.is_success:
                self.acknowledged.append((name, ids))
        elif chance < 0.95:
            answer = http.get(f"/v1/sets/{name}/vectors?format=npz")
        else:
            rows = source.choice([{"set": name}, {"vectors": [vector(row) for row in range(50)]}])
            answer = http.post(
                "/v1/projections", json={**rows, "method": "pca", "coordinates": False, "k": 2}
            )
            if answer.is_success:
                self.jobs.append(answer.json()["id"])
        self.statuses.append(answer.status_code)


def drill(folder, kills, longest_life):
    moments = random.Random(0)
    with Service(folder) as service, ThreadPoolExecutor(CLIENTS) as threads:
        clients = Clients(service.url)
        running = [threads.submit(clients.run, client) for client in range(CLIENTS)]
        try:
            for kill in range(1, kills + 1):
                time.sleep(moments.uniform(0.2, longest_life))
                service.kill()
                service.launch()
                if kill % 5:  # the others may strike while it starts
                    service.wait_for("/healthz")
            service.wait_for("/healthz")
        finally:
            clients.done.set()
        for each in running:
            each.result()
        return _verified(service, clients)


def _verified(service, clients):
    http, stored = service.http, {}
    assert [status for status in clients.statuses if status >= 500] == []
    for name in {name for name, _ in clients.acknowledged}:
        rows = http.get(f"/v1/sets/{name}/vectors").json()
        assert rows["vectors"] == [*map(vector, rows["ids"])]
        stored[name] = set(rows["ids"])
        assert len(stored[name]) == len(rows["ids"])
    assert all(stored[name].issuperset(ids) for name, ids in clients.acknowledged)
    assert all(len(stored[name].intersection(ids)) in (0, len(ids)) for name, ids in clients.sent)

    until(lambda: not any(http.get(f"/v1/jobs?status={each}").json()["jobs"] for each in ACTIVE), 600)
    jobs = [service.job(job_id) for job_id in clients.jobs]
    assert all(job["status"] == "succeeded" or "died 3 times" in job["error"]["detail"] for job in jobs)

    while page := http.get("/v1/jobs").json()["jobs"]:
        for job in page:
            http.delete(f"/v1/jobs/{job['id']}").raise_for_status()
    for name in stored:
        http.delete(f"/v1/sets/{name}").raise_for_status()
    assert service.blobs() == set()
    return {
        "answers": dict(Counter(clients.statuses)),
        "acknowledged rows": sum(len(ids) for _, ids in clients.acknowledged),
        "jobs": dict(Counter(job["status"] for job in jobs)),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(drill(Path(scratch), kills=50, longest_life=6))
