"""The database's record of each job, and its results."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from truemap.contract.errors import Conflict, Damaged, NotFound, Problem, QueueFull, quoted
from truemap.contract.jobs import ACTIVE, Idempotency, Job, JobPage, JobProgress, Kind, Queue, Status
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, as_bound, storable
from truemap.storage.holds import Collector, hold, release
from truemap.storage.job_ids import JOB_ID
from truemap.storage.roster import Roster
from truemap.storage.schema import jobs

RESULT = "result.json"
DETAILS = "details.npz"
SUMMARY = [column for column in jobs.c if column.name != "task"]
NO_WORKER = "no worker serves the {0} queue; start one with `truemap-service worker --queues {0}`"


class JobOrder(NamedTuple):
    id: str
    kind: Kind
    queue: Queue
    task: str


class Run(NamedTuple):
    """One start of a job. A later start takes the job over, and this one may then record nothing."""

    job_id: str
    number: int


class JobStore:
    def __init__(self, database: Database, blobs: Blobs, collector: Collector, roster: Roster | None) -> None:
        self._database, self._blobs, self._collector, self._roster = database, blobs, collector, roster

    def create(
        self,
        job: JobOrder,
        inputs: Iterable[str],
        once: Idempotency | None,
        most_queued: int,
        enqueue: Callable[[sa.Connection], object],
    ) -> str:
        """Record and enqueue a job in one transaction. Returns its id, or that of a twin that came first."""
        key, fingerprint = once or (None, None)
        waiting = sa.select(sa.func.count()).where(jobs.c.status == "queued", jobs.c.queue == job.queue)
        with self._database.writing() as connection:
            if twin := self.find(once):
                return twin
            if connection.execute(waiting).scalar_one() >= most_queued:
                raise QueueFull(
                    f"The {job.queue} queue is at its limit of {most_queued:,} queued jobs. "
                    "Try again when some have ended, or cancel some."
                )
            connection.execute(
                jobs.insert().values(status="queued", stage="queued", fraction=0, attempts=0),
                job._asdict()
                | {"idempotency_key": key, "fingerprint": fingerprint, "created_at": time.time()},
            )
            hold(connection, job.id, inputs)
            enqueue(connection)
        return job.id

    def find(self, once: Idempotency | None) -> str | None:
        """The job that an earlier request with this key made."""
        if once is None:
            return None
        for row in self._database.read(sa.select(*SUMMARY).where(jobs.c.idempotency_key == once.key)):
            once.require_same(row.fingerprint)
            return row.id
        return None

    def get(self, job_id: str) -> Job:
        if storable(job_id) and (rows := self._database.read(sa.select(*SUMMARY).where(jobs.c.id == job_id))):
            return self._described(rows)[0]
        raise NotFound(
            f"There is no job with the id {quoted(job_id)}. GET /v1/jobs lists those that there are."
        )

    def page(self, status: Status | None, cursor: str | None, limit: int) -> JobPage:
        query = sa.select(*SUMMARY).order_by(jobs.c.id.desc()).limit(limit + 1)
        query = query.where(jobs.c.id < as_bound(cursor)) if cursor else query
        rows = self._database.read(query.where(jobs.c.status == status) if status else query)
        found = self._described(rows[:limit])
        return JobPage(jobs=found, next_cursor=found[-1].id if len(rows) > limit else None)

    def count_by_status(self) -> dict[Status, int]:
        rows = self._database.read(sa.select(jobs.c.status, sa.func.count()).group_by(jobs.c.status))
        return dict(rows)

    def count_queued(self) -> dict[Queue, int]:
        query = sa.select(jobs.c.queue, sa.func.count()).where(jobs.c.status == "queued")
        return dict(self._database.read(query.group_by(jobs.c.queue)))

    def output(self, job_id: str, name: str) -> bytes:
        if JOB_ID.fullmatch(job_id):  # it becomes part of a path
            with suppress(FileNotFoundError):
                return _verified(job_id, name, self._blobs.get(output_key(job_id, name)))
        raise NotFound(f"The job {quoted(job_id)} has no such output, or has been deleted.")

    def locked(self, job_id: str) -> AbstractContextManager[None]:
        """While this is held, nobody else starts or stops the job."""
        return self._database.locked(f"job {job_id}")

    def start(self, job_id: str) -> tuple[Run, JobOrder] | None:
        """Mark a job as running. Returns the run and the job, or None if it has ended."""
        update = jobs.update().where(_active(job_id))
        update = update.values(status="running", stage="starting", attempts=jobs.c.attempts + 1)
        with self.locked(job_id), self._database.transaction() as connection:
            row = connection.execute(update.returning(jobs.c.attempts, *jobs.c[JobOrder._fields])).first()
        return (Run(job_id, row.attempts), JobOrder(*row[1:])) if row else None

    def is_current(self, run: Run) -> bool:
        """False once the job has ended, or another run has taken it over."""
        return bool(self._database.read(sa.select(jobs.c.id).where(_current(run))))

    def advance(self, run: Run, stage: str, fraction: float) -> bool:
        """Record progress. Returns whether the run is current."""
        return self._update(run, stage=stage, fraction=fraction)

    def requeue(self, run: Run) -> None:
        """Put back a job that an orderly stop interrupted, without counting that against it."""
        self._update(run, status="queued", stage="queued", attempts=run.number - 1)

    def succeed(
        self,
        job_id: str,
        outputs: Mapping[str, bytes],
        keep: Iterable[str] = (),
        write: Callable[[sa.Connection], list[str]] | None = None,
    ) -> None:
        """Publish a job's outputs and let go of its inputs, but for `keep`. A cancelled job stays so.

        `write` changes a set in the same transaction, and returns the blobs that it lets go of.
        """
        keys = [output_key(job_id, name) for name in outputs]
        for key, data in zip(keys, outputs.values(), strict=True):
            self._blobs.put(key, data)
        with self._database.writing() as connection:
            released = release(connection, job_id)
            if _end(connection, _active(job_id), "succeeded", fraction=1.0):
                hold(connection, job_id, [*keys, *keep])
                released += write(connection) if write else []
        self._collector.collect(released + keys)

    def fail(self, run: Run, error: Problem) -> bool:
        """Returns whether the run was current, and so ended the job."""
        return self._stop(run.job_id, _current(run), "failed", error=error.model_dump())

    def fail_if_active(self, ids: Sequence[str]) -> None:
        """For jobs that their queue is done with, in case a fault kept their end from being recorded."""
        error = Problem.of(500, "The service lost track of this job, most likely by a fault. Send it again.")
        for row in self._database.read(
            sa.select(jobs.c.id).where(jobs.c.id.in_(ids), jobs.c.status.in_(ACTIVE))
        ):
            self._stop(row.id, _active(row.id), "failed", error=error.model_dump())

    def cancel(self, job_id: str) -> None:
        """A job that has ended stays as it is."""
        if self.get(job_id).status in ACTIVE:
            self._stop(job_id, _active(job_id), "cancelled")

    def tidy(self, job_id: str) -> None:
        """Let go of what a run took hold of after its job had been stopped."""
        unstopped = sa.select(jobs.c.id).where(jobs.c.id == job_id, jobs.c.status.in_([*ACTIVE, "succeeded"]))
        if not self._database.read(unstopped):
            self._collector.abandon(job_id)

    def delete(self, job_id: str) -> None:
        if (status := self.get(job_id).status) in ACTIVE:
            raise Conflict(f"The job is {status}. Cancel it before you delete it.")
        with self._database.transaction() as connection:
            connection.execute(jobs.delete().where(jobs.c.id == job_id))
            released = release(connection, job_id)
        self._collector.collect(released)
        self._database.shrink()

    def _update(self, run: Run, **values: Any) -> bool:
        with self._database.transaction() as connection:
            return connection.execute(jobs.update().where(_current(run)).values(values)).rowcount == 1

    def _stop(self, job_id: str, condition: sa.ColumnElement[bool], status: Status, **values: Any) -> bool:
        with self.locked(job_id), self._database.transaction() as connection:
            ended = _end(connection, condition, status, **values)
            released = release(connection, job_id) if ended else []
        self._collector.collect(released)
        return ended

    def _described(self, rows: Sequence[Any]) -> list[Job]:
        unserved = {row.queue for row in rows if row.status in ACTIVE} if self._roster else set()
        if self._roster and unserved:
            unserved = unserved.difference(*(worker.queues for worker in self._roster.living()))
        return [_job(row, stranded=row.status in ACTIVE and row.queue in unserved) for row in rows]


def output_key(job_id: str, name: str) -> str:
    return f"results/{job_id}-{name}"


def _verified(job_id: str, name: str, data: bytes) -> bytes:
    """JSON is sent on as it is stored, and unlike the other outputs has no checksum."""
    if name.endswith(".json"):
        try:
            orjson.loads(data)
        except ValueError as error:
            raise Damaged.of(f"The result of the job {job_id}", "run the job again") from error
    return data


def _active(job_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.id == job_id, jobs.c.status.in_(ACTIVE))


def _current(run: Run) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.id == run.job_id, jobs.c.status == "running", jobs.c.attempts == run.number)


def _end(connection: sa.Connection, condition: sa.ColumnElement[bool], status: Status, **values: Any) -> bool:
    update = (
        jobs.update().where(condition).values(status=status, stage=status, ended_at=time.time(), **values)
    )
    return connection.execute(update).rowcount == 1


def _job(row: Any, stranded: bool) -> Job:
    status, stage = ("queued", NO_WORKER.format(row.queue)) if stranded else (row.status, row.stage)
    return Job(
        id=row.id,
        kind=row.kind,
        status=status,
        progress=JobProgress(stage=stage, fraction=row.fraction),
        created_at=row.created_at,
        ended_at=row.ended_at,
        error=row.error,
    )
