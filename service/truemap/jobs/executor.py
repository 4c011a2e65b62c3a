"""Running what the queues hand to this process, and recording how it ended."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeVar

from pydantic import TypeAdapter

from truemap import logs
from truemap.contract.errors import DiskFull, StorageDown, TruemapError, Unavailable
from truemap.contract.jobs import Queue
from truemap.contract.progress import Cancelled
from truemap.jobs.attempt import MAX_GRANTS, Attempt, JobContext
from truemap.jobs.chunks import Chunk, ChunkResult, MeshWork
from truemap.jobs.metrics import JobClock
from truemap.jobs.overruns import Overrun
from truemap.jobs.queues import Suspended
from truemap.jobs.task import Task
from truemap.storage.jobs import Grant, JobOrder

T = TypeVar("T")
Ending = Literal["succeeded", "failed", "cancelled", "interrupted"]
"""How an attempt ended. One that an outage of the storage interrupted is made again."""
RETRY_SECONDS = 1.0
MAX_TRIES_IN_OUTAGES = 3

log = logging.getLogger(__name__)


class Parsers(NamedTuple):
    """They read any kind of task, and of shared work, back from its JSON."""

    task: TypeAdapter[Task]
    mesh_work: TypeAdapter[MeshWork]


class Executor:
    def __init__(self, context: JobContext, parsers: Parsers, on_end: Callable[[str], None]) -> None:
        self._context = context
        self._jobs = context.store.jobs
        self._parsers = parsers
        self._on_end = on_end
        self._idle = threading.Condition()
        self.n_running = 0

    def run_job(self, job_id: str) -> Queue | None:
        """Returns the job's queue, or None if the job had ended before its turn."""
        with self._working_on(job_id):
            granted = self._retry(lambda: self._jobs.granted_to(job_id, self._context.queues.executor_id))
            if granted:
                self._run(*granted)
        self._on_end(job_id)
        return granted[1].queue if granted else None

    def run_chunk(self, chunk_json: str) -> str:
        """Takes a `Chunk` and returns a `ChunkResult`, both as JSON."""
        chunk = Chunk.model_validate_json(chunk_json)
        with self._working_on(chunk.grant.job_id):
            attempt = Attempt(self._context, chunk.grant, "mesh", clock=None)
            try:
                if not self._is_current(chunk.grant):
                    raise Cancelled
                work = self._parsers.mesh_work.validate_python(chunk.work)
                answers = work.do(attempt, attempt.progress)
            except Exception as error:
                if self._context.stopping.is_set():
                    self._context.queues.put_back_chunk()
                    log.info("Batch put back in its queue")
                    raise Suspended from None
                return ChunkResult(error=self._explained(chunk.grant, error).problem).model_dump_json()
            log.info("Batch done", extra=logs.fields(work=work.type, items=len(answers)))
            return ChunkResult(answers=answers).model_dump_json()

    def wait_until_idle(self, seconds: float) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self.n_running, seconds)

    def _run(self, grant: Grant, job: JobOrder) -> None:
        for tries_left in reversed(range(MAX_TRIES_IN_OUTAGES)):
            clock = JobClock(job.kind)
            attempt = Attempt(self._context, grant, job.queue, clock)
            try:
                self._compute_and_publish(attempt, job)
                ending: Ending = "succeeded"
            except Exception as error:
                ending = self._record_failure(grant, job, error, may_try_again=tries_left > 0)
            seconds = round(clock.stop(ending), 3)
            log.info(
                "Job %s", ending, extra=logs.fields(kind=job.kind, attempt=grant.number, seconds=seconds)
            )
            if ending != "interrupted":
                return

    def _compute_and_publish(self, attempt: Attempt, job: JobOrder) -> None:
        if attempt.grant.number > MAX_GRANTS:
            raise TruemapError(f"The service died {MAX_GRANTS} times while running this job, so it gave up.")
        self._jobs.advance(attempt.grant, "starting", 0.0)
        task = self._parsers.task.validate_json(job.task)
        finished = task.run(attempt)
        with attempt.publishing(), finished as publication:
            verdict = task.verdict_in(publication.outputs)
            self._jobs.succeed(job.id, publication.outputs, task.kept_blobs(), publication.write, verdict)

    def _record_failure(self, grant: Grant, job: JobOrder, error: Exception, may_try_again: bool) -> Ending:
        if self._context.stopping.is_set():
            if self._is_current(grant):
                self._context.queues.put_back(job.id, job.queue)
                log.info("Job put back in its queue")
            raise Suspended from None
        if isinstance(error, Overrun) and self._is_current(grant):
            self._retry(lambda: self._jobs.record_queue(job.id, "long"))
            self._context.queues.put_back(job.id, "long")
            log.info("Job moved to the long queue, since others were waiting behind it")
            raise Suspended from None
        if isinstance(error, StorageDown) and may_try_again:
            self._retry(self._context.store.probe)
            if self._is_current(grant):
                return "interrupted"
        problem = self._explained(grant, error).problem
        has_failed = self._retry(lambda: self._jobs.fail(grant, problem))
        self._retry(lambda: self._jobs.release_if_stopped(job.id))
        if not has_failed:
            return "cancelled"
        log.warning(problem.detail)
        return "failed"

    def _explained(self, grant: Grant, error: Exception) -> TruemapError:
        explained = error if isinstance(error, TruemapError) else TruemapError.unexpected(error)
        # A stopped job loses its inputs at once, so its errors mean nothing.
        if explained.status == 500 and self._is_current(grant):
            log.error("Unexpected error", exc_info=error)
        return explained

    def _is_current(self, grant: Grant) -> bool:
        return self._retry(lambda: self._jobs.is_current(grant))

    def _retry(self, use_storage: Callable[[], T]) -> T:
        """Wait for the storage. A job whose end went unrecorded would seem to run for ever."""
        while True:
            try:
                return use_storage()
            except (Unavailable, DiskFull) as error:
                log.warning("Waiting for the storage: %s", error)
                if self._context.stopping.wait(RETRY_SECONDS):
                    raise Suspended from None

    @contextmanager
    def _working_on(self, job_id: str) -> Iterator[None]:
        logs.about(job_id=job_id)
        with self._idle:
            if self._context.stopping.is_set():
                raise Suspended
            self.n_running += 1
        try:
            yield
        finally:
            with self._idle:
                self.n_running -= 1
                self._idle.notify_all()
