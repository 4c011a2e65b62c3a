"""Jobs."""

from datetime import datetime
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from truemap.contract.check_results import Calibration, Check, PairCalibration, Verdict
from truemap.contract.comparison_results import Comparison
from truemap.contract.errors import InvalidInput, Problem, quoted
from truemap.contract.meshes import Embedding
from truemap.contract.points import Placement
from truemap.contract.report_results import Report
from truemap.contract.schema import Schema, example, part

Kind = Literal["projection", "report", "meshes", "check", "comparison", "calibration", "placement"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ACTIVE: tuple[Status, ...] = ("queued", "running")
Queue = Literal["quick", "long", "mesh"]
"""Each has its own processes, so that a small request never waits behind a long one."""
QUEUES: tuple[Queue, ...] = get_args(Queue)


class Idempotency(NamedTuple):
    """A request's `Idempotency-Key`, and a hash of the rest of it."""

    key: str
    fingerprint: str

    def require_same(self, fingerprint: str) -> None:
        if fingerprint != self.fingerprint:
            raise InvalidInput(
                f"The Idempotency-Key {quoted(self.key)} was used for a different request. Use a new key."
            )


class JobProgress(Schema):
    """How far a job has come."""

    model_config = example(stage="tsne", fraction=0.4)

    stage: str
    """What it is doing, or that no worker can take it."""
    fraction: float
    """The share done, from 0 to 1."""
    code: Literal["no_worker"] | None = None
    """Why the job does not move, for programs. `no_worker` means that no worker serves its queue."""


class Job(Schema):
    """A piece of work, which survives a restart of the service."""

    model_config = example(
        id="0194269c7d2a3f6b8e1c5a90d4b7e213",
        kind="report",
        status="running",
        progress=part(JobProgress),
        created_at="2027-01-02T10:00:00Z",
    )

    id: str
    """The job's id."""
    kind: Kind
    """What it computes."""
    name: str | None = None
    """The files or sets that it works on, such as `new.csv against catalog`."""
    status: Status
    """Where it stands. A check that finds faults has still `succeeded`."""
    verdict: Verdict | None = None
    """That of a check or a comparison that has succeeded."""
    progress: JobProgress
    """How far it has come."""
    created_at: datetime
    """When it was accepted."""
    ended_at: datetime | None = None
    """When it ended."""
    error: Problem | None = None
    """Why it failed."""
    result: Report | Embedding | Check | Comparison | Calibration | PairCalibration | Placement | None = None
    """Its answer, once it has succeeded. Lists of jobs leave it out."""


class JobPage(Schema):
    """Jobs, newest first."""

    model_config = example(jobs=[part(Job)], next_cursor=part(Job)["id"])

    jobs: list[Job]
    """This page's jobs."""
    next_cursor: str | None
    """The `cursor` for the next page, or null on the last."""


class EndedJobs(Schema):
    """A choice among the jobs that have ended."""

    older_than_days: float = Field(ge=0)
    """Those that ended over this many days ago. 0 means all."""
    status: Literal["succeeded", "failed", "cancelled"] | None = None
    """Only those with this status."""
    kind: Kind | None = None
    """Only those of this kind."""


class Deletion(Schema):
    """What a deletion of many jobs did."""

    model_config = example(deleted=300)

    deleted: int
    """The number of jobs."""
