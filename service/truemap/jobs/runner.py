"""Accepting jobs, waiting for them, and starting and stopping this process's share of the work."""

import asyncio
import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from weakref import WeakValueDictionary

from truemap import logs
from truemap.contract.errors import InvalidInput
from truemap.contract.jobs import ACTIVE, Idempotency, Job, Kind, Queue
from truemap.jobs.attempt import JobContext
from truemap.jobs.executor import Executor, Parsers
from truemap.jobs.inputs import Inputs
from truemap.jobs.maintenance import Maintenance
from truemap.jobs.overruns import QUICK_SECONDS
from truemap.jobs.pools import ProcessPools
from truemap.jobs.queues import Queues
from truemap.jobs.task import Needs, Task
from truemap.settings import Settings
from truemap.storage.jobs import JobOrder
from truemap.storage.store import Store

FIRST_PAUSE = 0.05
MAX_PAUSE = 0.5
"""Seconds between looks at a job, for the sake of those that another process ends."""
SECONDS_TO_INTERRUPT = 2

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, settings: Settings, store: Store, pools: ProcessPools, parsers: Parsers) -> None:
        self._settings = settings
        self._store = store
        self._pools = pools
        # On one machine the name lasts, so that the next start resumes the work at once.
        name = f"{socket.gethostname()}-{secrets.token_hex(4)}" if store.registry else "embedded"
        self._queues = Queues(store.database, name, pools.queues)
        self._stopping = threading.Event()
        context = JobContext(store, pools, self._queues, self._stopping)
        self._executor = Executor(context, parsers, self._announce_end)
        self._maintenance = Maintenance(context, settings)
        self._endings: WeakValueDictionary[str, Future[None]] = WeakValueDictionary()
        self._endings_lock = threading.Lock()  # the event loop takes it, so it is never held for long

    def start(self) -> None:
        self._pools.start()
        self._maintenance.join()
        with self._store.database.explaining():
            self._queues.open(self._executor.run_job, self._executor.run_chunk)
        self._maintenance.start()

    def drain(self) -> None:
        """Start no more jobs and give those that run time to end. Then they go back, and all waits end."""
        seconds = self._settings.drain_seconds if self._executor.n_running else 0
        if seconds:
            log.info("Waiting up to %d s for the running jobs", seconds)
        self._queues.close(seconds)
        self._stopping.set()

    def stop(self) -> None:
        if not self._stopping.is_set():
            self.drain()
        self._pools.close()
        self._executor.wait_until_idle(SECONDS_TO_INTERRUPT)
        self._maintenance.leave()

    def submit(
        self,
        kind: Kind,
        plan: Callable[[Inputs], Task],
        idempotency: Idempotency | None,
        name_of: Callable[[Task], str | None],
    ) -> str:
        """Accept a job durably and return its id. `plan` checks the request and gathers its inputs."""
        if earlier := self._store.jobs.find(idempotency):
            return earlier
        inputs = Inputs(self._store)
        try:
            task = plan(inputs)
            queue = queue_for(task.needs(), self._settings.memory_gb * 1e9)
            job_id = self._store.jobs.create(
                JobOrder(inputs.job_id, kind, queue, task.model_dump_json(), name_of(task)),
                inputs.keys,
                idempotency,
                self._settings.queued_jobs,
                lambda connection: self._queues.add_job(connection, queue, inputs.job_id),
            )
        except Exception:
            inputs.discard()
            raise
        if job_id != inputs.job_id:
            inputs.discard()
        self._queues.wake(queue)
        log.info("Job accepted", extra=logs.fields(job_id=job_id, kind=kind, queue=queue))
        return job_id

    async def wait(self, job_id: str, seconds: float) -> Job:
        """The job once it has ended, or as it stands after `seconds` or when the service stops."""
        with self._endings_lock:
            announcement = self._endings.setdefault(job_id, Future())
        ending = asyncio.wrap_future(announcement)
        deadline = time.monotonic() + seconds
        pause = FIRST_PAUSE
        while True:
            job = await asyncio.to_thread(self._store.jobs.get, job_id)
            left = deadline - time.monotonic()
            if job.status not in ACTIVE or left <= 0 or self._stopping.is_set():
                return job
            if ending.done():  # only this process's run ended, and another has the job
                await asyncio.sleep(min(pause, left))
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(ending), min(pause, left))
            pause = min(MAX_PAUSE, pause * 1.3)

    def cancel(self, job_id: str) -> None:
        self._store.jobs.cancel(job_id)
        self._announce_end(job_id)

    def _announce_end(self, job_id: str) -> None:
        with self._endings_lock:
            ending = self._endings.pop(job_id, None)
        if ending:
            ending.set_result(None)


def queue_for(needs: Needs, max_bytes: float) -> Queue:
    """Refuses a job that cannot fit."""
    if needs.memory_bytes > max_bytes:
        raise InvalidInput(
            f"This job would need about {needs.memory_bytes / 1e9:.1f} GB of memory, and the limit is "
            f"{max_bytes / 1e9:.1f} GB. Use fewer rows, dimensions or neighbours, or raise --memory-gb."
        )
    if needs.reads_meshes:
        return "mesh"
    return "quick" if needs.seconds <= QUICK_SECONDS else "long"
