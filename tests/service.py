"""A real service in a process of its own, for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil

SMALL_MODEL = "facebook/dinov2-small"
BIN = Path(sys.executable).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


class Service:
    """`settings` become TRUEMAP_* variables, and `environment` has any others, such as a cluster's."""

    def __init__(self, folder, *arguments, environment=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data, self.log, self.port = folder / "data", folder / "service.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=300, headers={"Prefer": "wait=240"})
        self.command = [
            BIN / "truemap-service",
            *arguments,
            "--port",
            str(self.port),
            "--data-dir",
            self.data,
        ]
        settings = {
            "model": SMALL_MODEL,
            "allowed_hosts": "one.test, two.test",
            "drain_seconds": 0,
            "device": "cpu",  # looking for a GPU takes each start some seconds
        } | settings
        self.environment = (
            {name: value for name, value in os.environ.items() if not name.startswith(("TRUEMAP_", "AWS_"))}
            | {f"TRUEMAP_{name.upper()}": str(value) for name, value in settings.items()}
            | (environment or {})
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()

    def launch(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.environment, stdout=log, stderr=log)

    def start(self):
        self.launch()
        self.wait_for("/healthz")

    def wait_for(self, probe):
        def answers():
            assert self.process.poll() is None, self.log.read_text()
            try:
                return self.http.get(probe).is_success
            except httpx.TransportError:
                return False

        until(answers, seconds=600)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def children(self):
        return [
            child
            for child in psutil.Process(self.process.pid).children()
            if child.status() != psutil.STATUS_ZOMBIE and "spawn_main" in " ".join(child.cmdline())
        ]

    def blobs(self):
        return {path for path in (self.data / "blobs").rglob("*") if path.is_file()}

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if line.startswith("{")]

    def job(self, job_id, wait=0):
        return self.http.get(f"/v1/jobs/{job_id}", headers={"Prefer": f"wait={wait}"}).json()

    def submit(self, path, **request):
        answer = self.http.post(path, headers={"Prefer": "wait=0"}, **request)
        assert answer.is_success, answer.text
        return answer.json()["id"]

    def result(self, path, **request):
        job = self.http.post(path, **request).json()
        assert job["status"] == "succeeded", job
        return job["result"]


@contextmanager
def together(*services):
    """Started at the same moment."""
    with ExitStack() as stack:
        for service in services:
            service.launch()
            stack.push(service)
        for service in services:
            service.wait_for("/healthz")
        yield services
