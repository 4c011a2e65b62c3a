"""The database's record of each job, and its results.

DBOS knows whether a job waits or runs, which worker has it and on which attempt, and we only read that. We
record how a job ended, because that has to share one transaction with its results.
"""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from truemap.contract.check_results import Verdict
from truemap.contract.errors import Conflict, Damaged, NotFound, Problem, QueueFull, quoted
from truemap.contract.jobs import (
    ACTIVE,
    EndedJobs,
    Idempotency,
    Job,
    JobPage,
    JobProgress,
    Kind,
    Queue,
    Status,
)
from truemap.storage.blob_refs import Collector, hold, release
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, as_bound, in_batches, storable
from truemap.storage.job_ids import JOB_ID
from truemap.storage.schema import jobs
from truemap.storage.worker_registry import WorkerRegistry

RESULT = "result.json"
ARRAYS = "details.npz"
JOBS_PER_DELETION = 100
"""Few, so that other writes get their turn, and the transaction fits on a disk that is nearly full."""
SECONDS_PER_DAY = 86_400
NO_WORKER = "no worker serves the {0} queue; start one with `truemap-service worker --queues {0}`"
LOST = Problem.of(500, "The service lost track of this job, most likely by a fault. Send it again.")


class JobOrder(NamedTuple):
    id: str
    kind: Kind
    queue: Queue
    task: str
    name: str | None = None


class Grant(NamedTuple):
    """DBOS's grant of a job to one worker. A later grant takes the job over, and this one records nothing."""

    job_id: str
    executor_id: str
    number: int
    """It counts from 1, and afresh after an orderly stop."""


class JobStore:
    def __init__(
        self, database: Database, blobs: Blobs, collector: Collector, registry: WorkerRegistry | None
    ) -> None:
        self._database = database
        self._blobs = blobs
        self._collector = collector
        self._registry = registry
        self._workflows = workflows = sa.table(
            "workflow_status",
            *map(sa.column, ["workflow_uuid", "status", "executor_id", "recovery_attempts"]),
            schema="dbos" if database.engine.name == "postgresql" else None,
        )
        self._joined = jobs.outerjoin(workflows, workflows.c.workflow_uuid == jobs.c.id)
        # A workflow that has ended, or is gone, and left no outcome is a `LOST` job.
        in_dbos = sa.case(
            {"ENQUEUED": "queued", "PENDING": "running"}, value=workflows.c.status, else_="failed"
        )
        self._status = sa.func.coalesce(jobs.c.outcome, in_dbos).label("status")
        columns = [column for column in jobs.c if column.name != "task"]
        self._summaries = self._select(*columns, self._status)

    def create(
        self,
        job: JobOrder,
        inputs: Iterable[str],
        idempotency: Idempotency | None,
        max_queued: int,
        enqueue: Callable[[sa.Connection], object],
    ) -> str:
        """Record and enqueue a job in one transaction. Returns its id, or that of a twin that came first."""
        key, fingerprint = idempotency or (None, None)
        waiting = self._select(sa.func.count()).where(self._has_status("queued"), jobs.c.queue == job.queue)
        with self._database.writing() as connection:
            if twin := self.find(idempotency):
                return twin
            if connection.execute(waiting).scalar_one() >= max_queued:
                raise QueueFull(
                    f"The {job.queue} queue is at its limit of {max_queued:,} queued jobs. "
                    "Try again when some have ended, or cancel some."
                )
            connection.execute(
                jobs.insert().values(stage="starting", fraction=0),
                job._asdict()
                | {"idempotency_key": key, "fingerprint": fingerprint, "created_at": time.time()},
            )
            hold(connection, job.id, inputs)
            enqueue(connection)
        return job.id

    def find(self, idempotency: Idempotency | None) -> str | None:
        """The job that an earlier request with this key made."""
        if idempotency is None:
            return None
        for row in self._database.read(
            sa.select(jobs.c.id, jobs.c.fingerprint).where(jobs.c.idempotency_key == idempotency.key)
        ):
            idempotency.require_same(row.fingerprint)
            return row.id
        return None

    def get(self, job_id: str) -> Job:
        if storable(job_id) and (rows := self._database.read(self._summaries.where(jobs.c.id == job_id))):
            return self._described(rows)[0]
        raise NotFound(
            f"There is no job with the id {quoted(job_id)}. GET /v1/jobs lists those that there are."
        )

    def page(self, status: Status | None, cursor: str | None, limit: int) -> JobPage:
        query = self._summaries.order_by(jobs.c.id.desc()).limit(limit + 1)
        query = query.where(jobs.c.id < as_bound(cursor)) if cursor else query
        rows = self._database.read(query.where(self._has_status(status)) if status else query)
        found = self._described(rows[:limit])
        return JobPage(jobs=found, next_cursor=found[-1].id if len(rows) > limit else None)

    def count_by_status(self) -> dict[Status, int]:
        statuses = self._select(self._status).subquery()
        return dict(self._database.read(sa.select(statuses, sa.func.count()).group_by(statuses.c.status)))

    def count_queued(self) -> dict[Queue, int]:
        query = self._select(jobs.c.queue, sa.func.count()).where(self._has_status("queued"))
        return dict(self._database.read(query.group_by(jobs.c.queue)))

    def output(self, job_id: str, name: str) -> bytes:
        return read_output(self._blobs, job_id, name)

    def locked(self, job_id: str) -> AbstractContextManager[None]:
        """While this is held, nobody else ends the job."""
        return self._database.locked(f"job {job_id}")

    def granted_to(self, job_id: str, executor_id: str) -> tuple[Grant, JobOrder] | None:
        """The grant and its job, unless the job has ended or another worker has it."""
        query = self._select(self._workflows.c.recovery_attempts, *jobs.c[JobOrder._fields])
        for number, *order in self._database.read(query.where(self._runs_on(job_id, executor_id))):
            return Grant(job_id, executor_id, number), JobOrder(*order)
        return None

    def is_current(self, grant: Grant) -> bool:
        """False once the job has ended, or another grant has taken it over."""
        return bool(self._database.read(self._while_current(grant)))

    def advance(self, grant: Grant, stage: str, fraction: float) -> bool:
        """Record progress. Returns whether the grant is current."""
        update = jobs.update().where(jobs.c.id.in_(self._while_current(grant).correlate(None)))
        with self._database.transaction() as connection:
            return connection.execute(update.values(stage=stage, fraction=fraction)).rowcount == 1

    def succeed(
        self,
        job_id: str,
        outputs: Mapping[str, bytes],
        keep: Iterable[str] = (),
        write: Callable[[sa.Connection], list[str]] | None = None,
        verdict: Verdict | None = None,
    ) -> None:
        """Publish a job's outputs and let go of its inputs, but for `keep`. A cancelled job stays so.

        `write` changes a set in the same transaction, and returns the blobs that it lets go of.
        """
        keys = [output_key(job_id, name) for name in outputs]
        for key, data in zip(keys, outputs.values(), strict=True):
            self._blobs.put(key, data)
        with self._database.writing() as connection:
            released = release(connection, job_id)
            if _end(connection, job_id, "succeeded", fraction=1.0, verdict=verdict):
                hold(connection, job_id, [*keys, *keep])
                released += write(connection) if write else []
        self._collector.collect(released + keys)

    def fail(self, grant: Grant, error: Problem) -> bool:
        """Returns whether the grant was current, and so ended the job."""
        with self.locked(grant.job_id):
            return self.is_current(grant) and self._stop(grant.job_id, "failed", error=error.model_dump())

    def cancel(self, job_id: str) -> None:
        """A job that has ended stays as it is."""
        if self.get(job_id).status in ACTIVE:
            with self.locked(job_id):
                self._stop(job_id, "cancelled")

    def release_if_stopped(self, job_id: str) -> None:
        """Let go of what an attempt took hold of after its job had failed or been cancelled."""
        needs_its_blobs = jobs.c.outcome.is_(None) | (jobs.c.outcome == "succeeded")
        if not self._database.read(sa.select(jobs.c.id).where(jobs.c.id == job_id, needs_its_blobs)):
            self._collector.abandon(job_id)

    def delete(self, job_id: str) -> None:
        if (status := self.get(job_id).status) in ACTIVE:
            raise Conflict(f"The job is {status}. Cancel it before you delete it.")
        self._delete([job_id])

    def delete_ended(self, choice: EndedJobs) -> int:
        """Returns how many jobs it deleted."""
        ended_at = sa.func.coalesce(jobs.c.ended_at, jobs.c.created_at)  # a lost job has no end on record
        before = time.time() - choice.older_than_days * SECONDS_PER_DAY
        query = self._select(jobs.c.id).where(self._status.not_in(ACTIVE), ended_at <= before)
        if choice.status:
            query = query.where(self._status == choice.status)
        if choice.kind:
            query = query.where(jobs.c.kind == choice.kind)
        ids = [row.id for row in self._database.read(query)]
        return sum(self._delete(batch) for batch in in_batches(ids, JOBS_PER_DELETION))

    def record_queue(self, job_id: str, queue: Queue) -> None:
        with self._database.transaction() as connection:
            connection.execute(jobs.update().where(jobs.c.id == job_id).values(queue=queue))

    def _delete(self, ids: Sequence[str]) -> int:
        """Of jobs that have ended. Returns how many were still there."""
        with self._database.writing() as connection:  # two deletions side by side could deadlock
            n_deleted = connection.execute(jobs.delete().where(jobs.c.id.in_(ids))).rowcount
            released = [key for job_id in ids for key in release(connection, job_id)]
        self._collector.collect(released)
        self._database.shrink()
        return n_deleted

    def _select(self, *columns: Any) -> sa.Select[Any]:
        return sa.select(*columns).select_from(self._joined)

    def _has_status(self, status: Status) -> sa.ColumnElement[bool]:
        """The condition on the outcome says nothing more, but has an index."""
        may_have_it = jobs.c.outcome.is_(None) | (jobs.c.outcome == status)
        return may_have_it & (self._status == status)

    def _runs_on(self, job_id: str, executor_id: str) -> sa.ColumnElement[bool]:
        is_theirs = self._workflows.c.executor_id == executor_id
        return sa.and_(jobs.c.id == job_id, self._status == "running", is_theirs)

    def _while_current(self, grant: Grant) -> sa.Select[Any]:
        is_this_run = self._workflows.c.recovery_attempts == grant.number
        return self._select(jobs.c.id).where(self._runs_on(grant.job_id, grant.executor_id), is_this_run)

    def _stop(self, job_id: str, outcome: Status, **values: Any) -> bool:
        with self._database.transaction() as connection:
            ended = _end(connection, job_id, outcome, **values)
            released = release(connection, job_id) if ended else []
        self._collector.collect(released)
        return ended

    def _described(self, rows: Sequence[Any]) -> list[Job]:
        unserved = {row.queue for row in rows if row.status in ACTIVE} if self._registry else set()
        if self._registry and unserved:
            unserved = unserved.difference(*(worker.queues for worker in self._registry.living()))
        return [_job(row, has_no_worker=row.status in ACTIVE and row.queue in unserved) for row in rows]


def output_key(job_id: str, name: str) -> str:
    return f"results/{job_id}-{name}"


def read_output(blobs: Blobs, job_id: str, name: str) -> bytes:
    if JOB_ID.fullmatch(job_id):  # it becomes part of a path
        with suppress(FileNotFoundError):
            return _verified(job_id, name, blobs.get(output_key(job_id, name)))
    raise NotFound(f"The job {quoted(job_id)} has no such output, or has been deleted.")


def _verified(job_id: str, name: str, data: bytes) -> bytes:
    """JSON is sent on as it is stored, and unlike the other outputs has no checksum."""
    if name.endswith(".json"):
        try:
            orjson.loads(data)
        except ValueError as error:
            raise Damaged.of(f"The result of the job {job_id}", "run the job again") from error
    return data


def _end(connection: sa.Connection, job_id: str, outcome: Status, **values: Any) -> bool:
    """Returns False if the job has ended before."""
    update = jobs.update().where(jobs.c.id == job_id, jobs.c.outcome.is_(None))
    return connection.execute(update.values(outcome=outcome, ended_at=time.time(), **values)).rowcount == 1


def _job(row: Any, has_no_worker: bool) -> Job:
    if has_no_worker:
        status = "queued"
        progress = JobProgress(stage=NO_WORKER.format(row.queue), fraction=row.fraction, code="no_worker")
    else:
        status = row.status
        progress = JobProgress(stage=row.stage if status == "running" else status, fraction=row.fraction)
    return Job(
        id=row.id,
        kind=row.kind,
        name=row.name,
        status=status,
        verdict=row.verdict,
        progress=progress,
        created_at=row.created_at,
        ended_at=row.ended_at,
        error=(row.error or LOST) if status == "failed" else None,
    )
