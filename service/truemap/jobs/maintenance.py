"""The chores that go on beside the jobs: showing life, moving dead workers' work on, and clearing up."""

import logging
import threading
import time
from collections.abc import Callable

from truemap import logs
from truemap.contract.jobs import EndedJobs
from truemap.jobs.attempt import JobContext
from truemap.jobs.metrics import STORED_BYTES
from truemap.settings import Settings
from truemap.storage.worker_registry import Worker, WorkerRegistry

BEATS_PER_TIMEOUT = 5
SECONDS_BETWEEN_PRUNINGS = 60
SECONDS_BETWEEN_LISTINGS = 900
"""Of a bucket, where that costs a request for each thousand blobs."""
SECONDS_BETWEEN_SWEEPS = 3600
MAX_WRITE_SECONDS = 6 * 3600
"""A sweep cannot tell what a crash left from what another replica is writing, except by its age."""

log = logging.getLogger(__name__)


class Maintenance:
    def __init__(self, context: JobContext, settings: Settings) -> None:
        self._context = context
        self._settings = settings
        self._timeout = settings.worker_timeout
        self._beating: threading.Thread | None = None

    def join(self) -> None:
        """This comes before any work is taken, or others would take it back."""
        if (registry := self._context.store.registry) and self._context.pools.queues:
            self._beat(registry)
            self._beating = self._repeat(self._timeout / BEATS_PER_TIMEOUT, lambda: self._beat(registry))

    def start(self) -> None:
        self._repeat(SECONDS_BETWEEN_PRUNINGS, self.clear_up)
        self._repeat(SECONDS_BETWEEN_PRUNINGS, self.expire_jobs, at_once=True)
        registry = self._context.store.registry
        if self._settings.role == "api":
            seconds = SECONDS_BETWEEN_LISTINGS if registry else SECONDS_BETWEEN_PRUNINGS
            self._repeat(seconds, self._measure_storage, at_once=True)
        if registry:
            self._repeat(self._timeout / BEATS_PER_TIMEOUT, lambda: self._requeue_work_of_the_dead(registry))

    def clear_up(self) -> None:
        store = self._context.store
        self._context.queues.prune()
        store.database.shrink()
        if store.registry and store.registry.claim_sweep(SECONDS_BETWEEN_SWEEPS):
            store.collector.sweep(before=time.time() - MAX_WRITE_SECONDS)

    def expire_jobs(self) -> None:
        days = self._settings.keep_jobs_days
        if days and (n_deleted := self._context.store.jobs.delete_ended(EndedJobs(older_than_days=days))):
            log.info("Expired jobs deleted", extra=logs.fields(jobs=n_deleted, keep_jobs_days=days))

    def leave(self) -> None:
        """Let others take over at once what this worker leaves unfinished."""
        if (registry := self._context.store.registry) and self._beating:
            self._beating.join()
            self._try(lambda: registry.leave(self._context.queues.executor_id))

    def _measure_storage(self) -> None:
        for part, size in self._context.store.sizes().items():
            STORED_BYTES.labels(part).set(size)

    def _beat(self, registry: WorkerRegistry) -> None:
        pools = self._context.pools
        registry.renew(Worker(self._context.queues.executor_id, pools.queues, pools.devices), self._timeout)

    def _requeue_work_of_the_dead(self, registry: WorkerRegistry) -> None:
        queues = self._context.queues
        busy = queues.busy_executors()  # first, since a worker joins the registry before it takes work
        if dead := busy.difference([queues.executor_id], (worker.id for worker in registry.living())):
            log.warning("Moving on the work of %s, which stopped", ", ".join(sorted(dead)))
            queues.take_back(dead)

    def _repeat(self, seconds: float, chore: Callable[[], None], at_once: bool = False) -> threading.Thread:
        def loop() -> None:
            if at_once:
                self._try(chore)
            while not self._context.stopping.wait(seconds):
                self._try(chore)

        thread = threading.Thread(target=loop, daemon=True)
        thread.start()
        return thread

    def _try(self, chore: Callable[[], None]) -> None:
        try:
            chore()
        except Exception as error:  # such as the database being away; the next round tries again
            log.warning("A chore failed: %s", error)
