"""What a job is to do, and one attempt at doing it."""

import threading
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from truemap.contract.progress import Cancelled
from truemap.contract.schema import Schema
from truemap.jobs.workers import Queue, Workers
from truemap.storage.store import Store

SECONDS_BETWEEN_RECORDS = 0.25


class Attempt:
    """One run of a job. A job runs again after a crash, so all that it does must be safe to repeat."""

    def __init__(self, job_id: str, store: Store, workers: Workers) -> None:
        self.job_id, self.store, self.workers = job_id, store, workers
        self._cancelled = False
        self._turn = threading.Lock()
        self._recorded_at = time.monotonic()
        self._fraction = 0.0

    def progress(self, stage: str, fraction: float) -> None:
        if self._cancelled:
            raise Cancelled
        self._fraction = max(self._fraction, fraction)
        if time.monotonic() - self._recorded_at > SECONDS_BETWEEN_RECORDS:
            self.store.jobs.advance(self.job_id, stage, round(self._fraction, 4))
            self._recorded_at = time.monotonic()

    def cancel(self) -> None:
        with self._turn:
            self._cancelled = True

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The point of no return: a cancellation comes wholly before this block, or after it."""
        with self._turn:
            if self._cancelled:
                raise Cancelled
            yield


class Task(Schema):
    """A job's inputs, fixed when it is accepted and stored as JSON."""

    queue: Queue

    @abstractmethod
    def run(self, attempt: Attempt) -> None:
        """Do the work, and publish it through `JobStore.succeed`."""
