"""What a job is to do, and one attempt at doing it."""

import threading
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from truemap.contract.errors import DiskFull, Unavailable
from truemap.contract.jobs import Queue
from truemap.contract.progress import Cancelled
from truemap.contract.schema import Schema
from truemap.jobs.metrics import JobClock
from truemap.jobs.queues import Queues
from truemap.jobs.workers import Workers
from truemap.storage.jobs import Run
from truemap.storage.store import Store

SECONDS_BETWEEN_RECORDS = 0.25


@dataclass(frozen=True)
class Site:
    """What the jobs of one process work with."""

    store: Store
    workers: Workers
    queues: Queues
    stopping: threading.Event


class Attempt:
    """One run of a job. A job runs again after a crash, so all that it does must be safe to repeat."""

    def __init__(self, site: Site, run: Run, clock: JobClock | None) -> None:
        """Without a clock it only helps another worker with its run, and records no progress."""
        self.run, self.job_id = run, run.job_id
        self.store, self.workers, self.queues = site.store, site.workers, site.queues
        self._stopping, self._clock = site.stopping, clock
        self._recorded_at = time.monotonic()
        self._fraction = 0.0
        self._current = True

    def progress(self, stage: str, fraction: float) -> None:
        """The database tells of a cancellation, since that may come from any replica."""
        self._fraction = max(self._fraction, fraction)
        if self._clock:
            self._clock.enter(stage)
        if time.monotonic() - self._recorded_at > SECONDS_BETWEEN_RECORDS:
            with suppress(Unavailable, DiskFull):  # the work goes on, as the storage may be back by its end
                self._current = self._record(stage)
            self._recorded_at = time.monotonic()
        if self.is_over:
            raise Cancelled

    @property
    def is_over(self) -> bool:
        """As far as the last report of progress showed."""
        return self._stopping.is_set() or not self._current

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The point of no return: a cancellation or a takeover comes wholly before this block or after."""
        with self.store.jobs.locked(self.job_id):
            if not self.store.jobs.is_current(self.run):
                raise Cancelled
            if self._clock:
                self._clock.enter("publishing")
            yield

    def _record(self, stage: str) -> bool:
        jobs = self.store.jobs
        return (
            jobs.advance(self.run, stage, round(self._fraction, 4))
            if self._clock
            else jobs.is_current(self.run)
        )


class Task(Schema):
    """A job's inputs, fixed when it is accepted and stored as JSON."""

    queue: Queue

    @abstractmethod
    def run(self, attempt: Attempt) -> None:
        """Do the work, and publish it through `JobStore.succeed`."""
