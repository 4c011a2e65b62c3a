"""`./run drill load [PART...]`: bursts of pages, exports and jobs, while `/readyz` is timed throughout."""

import argparse
import io
import multiprocessing
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import psutil

from tests.service import Service, until
from truemap_client import Client

CLIENTS = 40
DRAIN_SECONDS = 1
SHAPE = (50_000, 384)
"""77 MB of float32."""
SMALL = {"vectors": np.random.default_rng(0).random((50, 8)).tolist(), "method": "pca"}


def seconds_for(work):
    began = time.perf_counter()
    work()
    return round(time.perf_counter() - began, 3)


def npy(vectors):
    file = io.BytesIO()
    np.save(file, vectors)
    return {"file": ("vectors.npy", file.getvalue())}


def _probe(url, pid, is_ready, is_over, slowest, most_memory):
    api = psutil.Process(pid)
    with httpx.Client(base_url=url, timeout=300) as http:
        while not is_over.wait(0.05):
            slowest.value = max(slowest.value, seconds_for(lambda: http.get("/readyz").raise_for_status()))
            most_memory.value = max(most_memory.value, api.memory_info().rss)
            is_ready.set()


@contextmanager
def probing(service, figures):
    """From a process of its own, which the drill's threads cannot hold up."""
    spawn = multiprocessing.get_context("spawn")
    is_ready, is_over = spawn.Event(), spawn.Event()
    slowest, most_memory = spawn.Value("d"), spawn.Value("d")
    shared = (is_ready, is_over, slowest, most_memory)
    prober = spawn.Process(target=_probe, args=(service.url, service.process.pid, *shared))
    prober.start()
    is_ready.wait(60)
    try:
        yield
    finally:
        is_over.set()
        prober.join()
    assert prober.exitcode == 0, "/readyz failed"
    figures["slowest /readyz, s"] = slowest.value
    figures["the API's most memory, GB"] = round(most_memory.value / 1e9, 2)


class Load:
    """Each public method is a part of the drill, and returns its figures."""

    def __init__(self, service):
        self._service = service
        self._rng = np.random.default_rng(0)
        self._http = httpx.Client(
            base_url=service.url, timeout=300, limits=httpx.Limits(max_connections=None)
        )
        with Client(service.url) as client:
            client.put_set("large", self._rng.standard_normal(SHAPE, np.float32))
            self._job = f"/v1/jobs/{client.project('large', 'pca').job}"

    def pages(self):
        return self._burst([f"{self._job}/report.html"] * CLIENTS)

    def abandoned(self):
        """Far more pages and figures than may wait, whose clients hang up after a second."""
        views = ["report.html", "figures/layouts.png", "figures/layouts.svg", "figures/distances.png"]
        figures = self._burst([f"{self._job}/{view}" for view in views] * CLIENTS, timeout=1)
        assert figures["answers"].get(429)
        return figures | {"the next page, s": seconds_for(lambda: self._fetch(f"{self._job}/report.html"))}

    def points(self):
        paths = [f"{self._job}/projections/pca/points?id={row}" for row in range(CLIENTS + 2)]
        first, second = (seconds_for(lambda: self._fetch(paths.pop())) for _ in range(2))
        return {"the first point, s": first, "the second, s": second, **self._burst(paths)}

    def exports(self):
        return self._burst(["/v1/sets/large/vectors"] * CLIENTS)

    def layouts(self):
        return self._burst([f"{self._job}/projections/pca?format=csv"] * CLIENTS)

    def long_id(self):
        ids = ["x" * 1000, *map(str, range(99_999))]
        with Client(self._service.url) as client:
            client.put_set("long-id", self._rng.random((len(ids), 8), np.float32), ids=ids)
            return {
                "the .npz, MB": round(len(client.export("long-id", "npz")) / 1e6, 1),
                "client.rows, s": seconds_for(lambda: client.rows("long-id")),
            }

    def near_duplicates(self):
        check = self._start_a_slow_check()
        waits = []
        while self._service.job(check, wait=1)["status"] in ("queued", "running"):
            waits.append(self._small_job())
        assert len(self._service.job(check)["result"]["keep"]) == 1
        return {"the slowest small job, s": max(waits), "the median, s": round(float(np.median(waits)), 3)}

    def equal_inputs(self):
        """300 checks of one file of 1.5 MB."""
        file = npy(self._rng.standard_normal((1000, 384), np.float32))
        before = self._stored_bytes()
        for _ in range(300):
            self._service.result("/v1/checks?min_similarity=0.99", files=file)
        stored = self._stored_bytes() - before
        deleting = seconds_for(lambda: self._http.delete("/v1/jobs?older_than_days=0&kind=check"))
        assert self._stored_bytes() <= before
        return {"stored, MB": round(stored / 1e6, 1), "deleting them, s": deleting}

    def stop(self):
        """SIGTERM while a job runs, and pages and exports run and wait."""
        service = self._service
        self._start_a_slow_check()
        paths = [f"{self._job}/figures/layouts.svg?color=group", "/v1/sets/large/vectors"] * CLIENTS
        with ThreadPoolExecutor(len(paths)) as threads:
            answers = threads.map(self._fetch, paths)
            time.sleep(1)
            seconds = seconds_for(service.stop)
        assert (service.process.returncode, seconds <= DRAIN_SECONDS + 5) == (0, True), seconds
        return {"seconds": seconds, "--drain-seconds": DRAIN_SECONDS, "answers": dict(Counter(answers))}

    def _burst(self, paths, timeout=300):
        """All at once, with a small job among them."""
        began = time.perf_counter()
        with ThreadPoolExecutor(len(paths)) as threads:
            answers = threads.map(lambda path: self._fetch(path, timeout), paths)
            small_job = self._small_job()
        seconds = round(time.perf_counter() - began, 1)
        answers = dict(Counter(answers))
        assert set(answers) <= {200, 429, "ReadTimeout"}, answers
        return {"seconds": seconds, "answers": answers, "a small job, s": small_job}

    def _fetch(self, path, timeout=300):
        """Reads the answer to its end. Returns the status, or the name of the failure."""
        try:
            with self._http.stream("GET", path, timeout=timeout) as answer:
                for _ in answer.iter_raw():
                    pass
                return answer.status_code
        except httpx.TransportError as error:
            return type(error).__name__

    def _small_job(self):
        return seconds_for(lambda: self._service.result("/v1/projections", json=SMALL))

    def _start_a_slow_check(self):
        """Of 20,000 rows that all match each other."""
        rows = (1 + 1e-3 * self._rng.standard_normal((20_000, 64))).astype(np.float32)
        check = self._service.submit("/v1/checks?min_similarity=0.99", files=npy(rows))
        until(lambda: self._service.job(check)["status"] == "running")
        return check

    def _stored_bytes(self):
        return sum(blob.stat().st_size for blob in self._service.blobs())


PARTS = ("pages", "abandoned", "points", "exports", "layouts", "long_id", "near_duplicates", "equal_inputs")


def drill(folder, parts):
    with Service(folder, drain_seconds=DRAIN_SECONDS) as service:
        service.wait_for("/readyz")
        load = Load(service)
        for part in parts:
            figures = {}
            with probing(service, figures):
                figures |= getattr(load, part)()
            print(part, figures, flush=True)
            assert figures["slowest /readyz, s"] <= 1
        print("stop", load.stop())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run drill load")
    parser.add_argument("parts", nargs="*", help=f"by default all: {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as scratch:
        drill(Path(scratch), parser.parse_args().parts or PARTS)
