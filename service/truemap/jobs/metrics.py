"""What this process counts about the jobs that it runs, and about the storage."""

import time

from prometheus_client import Counter, Gauge, Histogram

JOB_SECONDS = Histogram(
    "truemap_job_seconds",
    "How long jobs ran, by how the run ended.",
    ["kind", "outcome"],
    buckets=(0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000),
)
STAGE_SECONDS = Counter("truemap_job_stage_seconds", "Time that jobs spent in each stage.", ["kind", "stage"])
MESH_CACHE = Counter("truemap_mesh_cache", "Meshes whose vector was known (hit) or not (miss).", ["result"])
STORED_BYTES = Gauge("truemap_stored_bytes", "The size of each part of the storage.", ["part"])


class JobClock:
    """Times one run. A compute process reports ten times a second, so shorter stages go unseen."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._stage = "starting"
        self._began = self._since = time.monotonic()

    def enter(self, stage: str) -> None:
        now = time.monotonic()
        STAGE_SECONDS.labels(self._kind, self._stage).inc(now - self._since)
        self._stage = stage
        self._since = now

    def stop(self, outcome: str) -> float:
        """Returns the seconds in all."""
        self.enter(outcome)
        JOB_SECONDS.labels(self._kind, outcome).observe(seconds := self._since - self._began)
        return seconds
