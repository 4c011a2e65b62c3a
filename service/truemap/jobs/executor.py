"""Running what the queues hand to this process, and recording how it ended."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from truemap import logs
from truemap.contract.errors import DiskFull, StorageDown, TruemapError, Unavailable
from truemap.contract.jobs import Queue
from truemap.contract.progress import Cancelled
from truemap.jobs.batches import Batch, Outcome
from truemap.jobs.kinds import AnyMeshWork, AnyTask
from truemap.jobs.metrics import JobClock
from truemap.jobs.queues import MOST_ATTEMPTS, Suspended
from truemap.jobs.task import Attempt, Site
from truemap.storage.jobs import Run

T = TypeVar("T")
RETRY_SECONDS = 1.0
AGAIN = "interrupted"

log = logging.getLogger(__name__)


class Executor:
    def __init__(self, site: Site, on_end: Callable[[str], None]) -> None:
        self._site, self._jobs, self._on_end = site, site.store.jobs, on_end
        self._idle = threading.Condition()
        self.running = 0

    def run_job(self, job_id: str) -> Queue | None:
        outcome, queue = AGAIN, None
        with self._working_on(job_id):
            while outcome == AGAIN and (started := self._persist(lambda: self._jobs.start(job_id))):
                run, (_, kind, queue, task) = started
                clock = JobClock(kind)
                outcome = self._attempt(Attempt(self._site, run, clock), task)
                seconds = round(clock.stop(outcome), 3)
                log.info("Job %s", outcome, extra=logs.fields(kind=kind, attempt=run.number, seconds=seconds))
        self._on_end(job_id)
        return queue

    def run_batch(self, order: str) -> str:
        batch = Batch.model_validate_json(order)
        with self._working_on(batch.run.job_id):
            attempt = Attempt(self._site, batch.run, clock=None)
            try:
                if not self._persist(lambda: self._jobs.is_current(batch.run)):
                    raise Cancelled
                work = AnyMeshWork.validate_python(batch.work)
                answers = work.do(attempt, attempt.progress)
            except Exception as error:
                if self._site.stopping.is_set():
                    raise Suspended from None
                return Outcome(error=self._explained(batch.run, error).problem).model_dump_json()
            log.info("Batch done", extra=logs.fields(work=work.type, items=len(answers)))
            return Outcome(answers=answers).model_dump_json()

    def wait_until_idle(self, seconds: float) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self.running, seconds)

    def _attempt(self, attempt: Attempt, task: str) -> str:
        """Returns how it ended."""
        run = attempt.run
        try:
            if run.number > MOST_ATTEMPTS:
                raise TruemapError(
                    f"The service died {MOST_ATTEMPTS} times while running this job, so it gave up."
                )
            AnyTask.validate_json(task).run(attempt)
        except Exception as error:
            if self._site.stopping.is_set():
                self._persist(lambda: self._jobs.requeue(run))
                log.info("Job put back in its queue")
                raise Suspended from None
            if isinstance(error, StorageDown) and run.number < MOST_ATTEMPTS:
                self._persist(self._site.store.probe)
                if self._persist(lambda: self._jobs.is_current(run)):
                    return AGAIN
            problem = self._explained(run, error).problem
            failed = self._persist(lambda: self._jobs.fail(run, problem))
            self._persist(lambda: self._jobs.tidy(run.job_id))
            if failed:
                log.warning(problem.detail)
            return "failed" if failed else "cancelled"
        return "succeeded"

    def _explained(self, run: Run, error: Exception) -> TruemapError:
        explained = error if isinstance(error, TruemapError) else TruemapError.unexpected(error)
        # A stopped job loses its inputs at once, so its errors mean nothing.
        if explained.status == 500 and self._persist(lambda: self._jobs.is_current(run)):
            log.error("Unexpected error", exc_info=error)
        return explained

    def _persist(self, record: Callable[[], T]) -> T:
        """Wait for the storage. A job whose end went unrecorded would seem to run for ever."""
        while True:
            try:
                return record()
            except (Unavailable, DiskFull) as error:
                log.warning("Waiting for the storage: %s", error)
                if self._site.stopping.wait(RETRY_SECONDS):
                    raise Suspended from None

    @contextmanager
    def _working_on(self, job_id: str) -> Iterator[None]:
        logs.about(job_id=job_id)
        with self._idle:
            if self._site.stopping.is_set():
                raise Suspended
            self.running += 1
        try:
            yield
        finally:
            with self._idle:
                self.running -= 1
                self._idle.notify_all()
