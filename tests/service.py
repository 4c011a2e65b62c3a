"""A real service in a process of its own, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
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
    def __init__(self, folder, model=SMALL_MODEL):
        self.data, self.log, self.port = folder / "data", folder / "service.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=300, headers={"Prefer": "wait=240"})
        self.command = [BIN / "truemap-service", "--port", str(self.port), "--data-dir", self.data]
        self._environment = os.environ | {
            "TRUEMAP_MODEL": model,
            "TRUEMAP_ALLOWED_HOSTS": "one.test, two.test",
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self._environment, stdout=log, stderr=log)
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

    def result(self, path, **request):
        job = self.http.post(path, **request).json()
        assert job["status"] == "succeeded", job
        return job["result"]
