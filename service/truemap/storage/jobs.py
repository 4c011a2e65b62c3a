"""The database's record of each job, and its results."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from truemap.contract.errors import Conflict, NotFound, Problem, quoted
from truemap.contract.jobs import ACTIVE, Idempotency, Job, JobPage, JobProgress, Kind, Status
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database
from truemap.storage.holds import Collector, hold, release
from truemap.storage.schema import jobs

RESULT = "result.json"
DETAILS = "details.npz"
SUMMARY = [column for column in jobs.c if column.name != "task"]


def new_job_id() -> str:
    """Ids sort by age, which makes them their own cursor."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"


class JobStore:
    def __init__(self, database: Database, blobs: Blobs, collector: Collector) -> None:
        self._database, self._blobs, self._collector = database, blobs, collector

    def create(
        self,
        job_id: str,
        kind: Kind,
        task: str,
        inputs: Iterable[str],
        once: Idempotency | None,
        enqueue: Callable[[sa.Connection], object],
    ) -> str:
        """Record and enqueue a job in one transaction. Returns its id, or that of a twin that came first."""
        key, fingerprint = once or (None, None)
        fields = {
            "id": job_id,
            "kind": kind,
            "task": task,
            "idempotency_key": key,
            "fingerprint": fingerprint,
        }
        with self._database.writing() as connection:
            if twin := self.find(once):
                return twin
            start = {
                "status": "queued",
                "stage": "queued",
                "fraction": 0,
                "attempts": 0,
                "created_at": time.time(),
            }
            connection.execute(jobs.insert(), fields | start)
            hold(connection, job_id, inputs)
            enqueue(connection)
        return job_id

    def find(self, once: Idempotency | None) -> str | None:
        """The job that an earlier request with this key made."""
        if once is None:
            return None
        for row in self._database.read(sa.select(*SUMMARY).where(jobs.c.idempotency_key == once.key)):
            once.require_same(row.fingerprint)
            return row.id
        return None

    def get(self, job_id: str) -> Job:
        for row in self._database.read(sa.select(*SUMMARY).where(jobs.c.id == job_id)):
            return _job(row)
        raise NotFound(
            f"There is no job with the id {quoted(job_id)}. GET /v1/jobs lists those that there are."
        )

    def page(self, status: Status | None, cursor: str | None, limit: int) -> JobPage:
        query = sa.select(*SUMMARY).order_by(jobs.c.id.desc()).limit(limit + 1)
        query = query.where(jobs.c.id < cursor) if cursor else query
        rows = self._database.read(query.where(jobs.c.status == status) if status else query)
        found = [_job(row) for row in rows[:limit]]
        return JobPage(jobs=found, next_cursor=found[-1].id if len(rows) > limit else None)

    def count_by_status(self) -> dict[Status, int]:
        rows = self._database.read(sa.select(jobs.c.status, sa.func.count()).group_by(jobs.c.status))
        return dict(rows)

    def output(self, job_id: str, name: str) -> bytes:
        try:
            return self._blobs.get(output_key(job_id, name))
        except FileNotFoundError:
            raise NotFound(f"The job {job_id} has no such output, or has been deleted.") from None

    def start(self, job_id: str) -> tuple[str, int] | None:
        """Mark a job as running. Returns its task and how often it has started, or None if it has ended."""
        update = _while_active(job_id).values(
            status="running", stage="starting", attempts=jobs.c.attempts + 1
        )
        with self._database.writing() as connection:
            row = connection.execute(update.returning(jobs.c.task, jobs.c.attempts)).first()
        return (row.task, row.attempts) if row else None

    def advance(self, job_id: str, stage: str, fraction: float) -> None:
        with self._database.writing() as connection:
            connection.execute(_while_active(job_id).values(stage=stage, fraction=fraction))

    def requeue(self, job_id: str) -> None:
        """Put back a job that an orderly stop interrupted, without counting that against it."""
        with self._database.writing() as connection:
            connection.execute(
                _while_active(job_id).values(status="queued", stage="queued", attempts=jobs.c.attempts - 1)
            )

    def succeed(self, job_id: str, outputs: Mapping[str, bytes], keep: Iterable[str] = ()) -> None:
        """Publish a job's outputs and let go of its inputs, but for `keep`. A cancelled job stays so."""
        keys = [output_key(job_id, name) for name in outputs]
        for key, data in zip(keys, outputs.values(), strict=True):
            self._blobs.put(key, data)
        with self._database.writing() as connection:
            released = release(connection, job_id)
            if _end(connection, job_id, "succeeded", fraction=1.0):
                hold(connection, job_id, [*keys, *keep])
        self._collector.collect(released + keys)

    def stop(self, job_id: str, status: Status, error: Problem | None = None) -> None:
        """End a job without a result, unless it has ended already."""
        with self._database.writing() as connection:
            ended = _end(connection, job_id, status, error=error and error.model_dump())
            released = release(connection, job_id) if ended else []
        self._collector.collect(released)

    def delete(self, job_id: str) -> None:
        if (status := self.get(job_id).status) in ACTIVE:
            raise Conflict(f"The job is {status}. Cancel it before you delete it.")
        with self._database.writing() as connection:
            connection.execute(jobs.delete().where(jobs.c.id == job_id))
            released = release(connection, job_id)
        self._collector.collect(released)


def output_key(job_id: str, name: str) -> str:
    return f"results/{job_id}-{name}"


def _while_active(job_id: str) -> sa.Update:
    return jobs.update().where(jobs.c.id == job_id, jobs.c.status.in_(ACTIVE))


def _end(connection: sa.Connection, job_id: str, status: Status, **values: Any) -> bool:
    update = _while_active(job_id).values(status=status, stage=status, ended_at=time.time(), **values)
    return connection.execute(update).rowcount == 1


def _job(row: Any) -> Job:
    return Job(
        id=row.id,
        kind=row.kind,
        status=row.status,
        progress=JobProgress(stage=row.stage, fraction=row.fraction),
        created_at=row.created_at,
        ended_at=row.ended_at,
        error=row.error,
    )
