"""One attempt at a job, and what it works with."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from truemap.contract.errors import DiskFull, Unavailable
from truemap.contract.jobs import Queue
from truemap.contract.progress import Cancelled
from truemap.jobs.metrics import JobClock
from truemap.jobs.overruns import OverrunWatch
from truemap.jobs.pools import ProcessPools
from truemap.storage.jobs import Grant
from truemap.storage.store import Store

if TYPE_CHECKING:  # compute processes import this module, and DBOS is slow to load
    from truemap.jobs.queues import Queues

MAX_GRANTS = 3
SECONDS_BETWEEN_RECORDS = 0.25


@dataclass(frozen=True)
class JobContext:
    """What the jobs of one process work with."""

    store: Store
    pools: ProcessPools
    queues: "Queues"
    stopping: threading.Event


class Attempt:
    """A job runs again after a crash, so all that an attempt does must be safe to repeat."""

    def __init__(self, context: JobContext, grant: Grant, queue: Queue, clock: JobClock | None) -> None:
        """Without a clock it only helps another worker with its run, and records no progress."""
        self.grant = grant
        self.job_id = grant.job_id
        self.store = context.store
        self.pools = context.pools
        self.compute = partial(context.pools.compute, queue)
        """Runs work in one of this queue's processes."""
        self.queues = context.queues
        self._stopping = context.stopping
        self._clock = clock
        self._recorded_at = time.monotonic()
        self._fraction = 0.0
        self._is_current = True
        self._overrun_watch = OverrunWatch(self.store, self.pools) if queue == "quick" else None

    def progress(self, stage: str, fraction: float) -> None:
        """The database tells of a cancellation, since that may come from any replica."""
        self._fraction = max(self._fraction, fraction)
        if self._clock:
            self._clock.enter(stage)
        if time.monotonic() - self._recorded_at > SECONDS_BETWEEN_RECORDS:
            with suppress(Unavailable, DiskFull):  # the work goes on, as the storage may be back by its end
                self._is_current = self._record(stage)
            self._recorded_at = time.monotonic()
            if self._overrun_watch and not self.queues.is_closed:  # in a stop, no other job would start
                self._overrun_watch.check(stage, self._fraction)
        if self.is_over:
            raise Cancelled

    @property
    def is_over(self) -> bool:
        """As far as the last report of progress showed."""
        return self._stopping.is_set() or not self._is_current

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The point of no return: a cancellation comes wholly before this block or after it."""
        with self.store.jobs.locked(self.job_id):
            if not self.store.jobs.is_current(self.grant):
                raise Cancelled
            if self._clock:
                self._clock.enter("publishing")
            yield

    def _record(self, stage: str) -> bool:
        if self._clock is None:
            return self.store.jobs.is_current(self.grant)
        return self.store.jobs.advance(self.grant, stage, round(self._fraction, 4))
