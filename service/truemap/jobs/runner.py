"""Accepting jobs, and running them durably on DBOS queues."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import get_args
from weakref import WeakValueDictionary

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from truemap.contract.errors import TruemapError
from truemap.contract.jobs import ACTIVE, Idempotency, Job, Kind
from truemap.contract.progress import Cancelled
from truemap.jobs.inputs import Inputs
from truemap.jobs.kinds import AnyTask
from truemap.jobs.task import Attempt, Task
from truemap.jobs.workers import Queue, Workers
from truemap.storage.store import Store

APPLICATION_VERSION = "1"
"""DBOS would otherwise derive this from the source, and an upgrade would strand unfinished jobs."""
MOST_ATTEMPTS = 3

log = logging.getLogger(__name__)


class Suspended(BaseException):
    """Leaves a workflow pending for the next start. DBOS would record an `Exception` as its outcome."""


class Runner:
    """There can be one in a process, as there is one DBOS."""

    def __init__(self, store: Store, workers: Workers, memory_bytes: float) -> None:
        self._store, self._workers, self._memory_bytes = store, workers, memory_bytes
        self._attempts: dict[str, Attempt] = {}
        self._endings: WeakValueDictionary[str, Future[None]] = WeakValueDictionary()
        self._endings_lock = threading.Lock()  # the event loop takes it, so it is never held for long
        self._idle = threading.Condition()
        self._stopping = False

    def start(self) -> None:
        engine, serializer = self._store.database.engine, DBOSPortableJSONSerializer()
        url = engine.url.render_as_string()
        DBOS(
            config={
                "name": "truemap",
                "application_version": APPLICATION_VERSION,
                "executor_id": "embedded",
                "system_database_url": url,
                "system_database_engine": engine,
                "serializer": serializer,
                "log_level": "WARNING",
            }
        )

        @DBOS.step(name="attempt")
        def attempt(job_id: str) -> None:
            self._attempt(job_id)

        @DBOS.workflow(
            name="job", max_recovery_attempts=None
        )  # `_run` counts, so that it can say why it gave up
        def job(job_id: str) -> None:
            attempt(job_id)

        DBOS.launch()
        for queue in get_args(Queue):
            DBOS.register_queue(queue, worker_concurrency=1, polling_interval_sec=0.25)
        self._client = DBOSClient(
            system_database_url=url, system_database_engine=engine, serializer=serializer
        )

    def stop(self) -> None:
        """Interrupt the running jobs. They start again with the service."""
        with self._idle:
            self._stopping = True
            attempts = list(self._attempts.values())
        for attempt in attempts:
            attempt.cancel()
        self._workers.close()
        with self._idle:
            self._idle.wait_for(lambda: not self._attempts, timeout=10)
        DBOS.destroy(destroy_registry=True)

    def submit(self, kind: Kind, plan: Callable[[Inputs], Task], once: Idempotency | None) -> str:
        """Accept a job durably and return its id. `plan` checks the request and gathers its inputs."""
        if earlier := self._store.jobs.find(once):
            return earlier
        inputs, job_id = Inputs(self._store, self._memory_bytes), None
        try:
            task = plan(inputs)
            options = EnqueueOptions(
                workflow_name="job",
                queue_name=task.queue,
                workflow_id=inputs.job_id,
                app_version=APPLICATION_VERSION,
            )
            job_id = self._store.jobs.create(
                inputs.job_id,
                kind,
                task.model_dump_json(),
                inputs.keys,
                once,
                lambda connection: self._client.enqueue_in_transaction(connection, options, inputs.job_id),
            )
        finally:
            if job_id != inputs.job_id:
                inputs.discard()
        DBOS.wake_queue(task.queue)
        return job_id

    async def wait(self, job_id: str, seconds: float) -> Job:
        """The job once it has ended, or as it stands after `seconds`."""
        with self._endings_lock:
            ending = self._endings.setdefault(job_id, Future())
        job = await asyncio.to_thread(self._store.jobs.get, job_id)
        if job.status not in ACTIVE or not seconds:
            return job
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(ending)), seconds)
        return await asyncio.to_thread(self._store.jobs.get, job_id)

    def cancel(self, job_id: str) -> None:
        with self._idle:  # held throughout, so that the job cannot start in between
            if attempt := self._attempts.get(job_id):
                attempt.cancel()
            self._store.jobs.stop(job_id, "cancelled")
        self._announce_end(job_id)

    def _attempt(self, job_id: str) -> None:
        attempt = Attempt(job_id, self._store, self._workers)
        with self._idle:
            if self._stopping:
                raise Suspended
            self._attempts[job_id] = attempt
        try:
            self._run(attempt)
        except Exception as error:
            if self._stopping:
                self._store.jobs.requeue(job_id)
                raise Suspended from None
            self._record_failure(job_id, error)
        finally:
            with self._idle:
                del self._attempts[job_id]
                self._idle.notify_all()
        self._announce_end(job_id)

    def _run(self, attempt: Attempt) -> None:
        if started := self._store.jobs.start(attempt.job_id):
            task, attempts = started
            if attempts > MOST_ATTEMPTS:
                raise TruemapError(
                    f"The service died {MOST_ATTEMPTS} times while running this job, so it gave up."
                )
            AnyTask.validate_json(task).run(attempt)

    def _record_failure(self, job_id: str, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._store.jobs.stop(job_id, "cancelled")
        elif isinstance(error, TruemapError):
            self._store.jobs.stop(job_id, "failed", error.problem)
        else:
            log.error("Job %s failed", job_id, exc_info=error)
            self._store.jobs.stop(job_id, "failed", TruemapError.unexpected(error).problem)
        self._store.collector.abandon(job_id)  # what it took hold of after it was cancelled

    def _announce_end(self, job_id: str) -> None:
        with self._endings_lock:
            ending = self._endings.pop(job_id, None)
        if ending:
            ending.set_result(None)
