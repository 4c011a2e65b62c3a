"""What finished reports and checks keep, beside their result."""

from truemap.contract.errors import Conflict, NotFound
from truemap.contract.jobs import Job
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store

ROWS = "rows.json"
"""The `Snapshot` that was analysed. The job holds its segments until it is deleted."""
REPORT = "report.json"
"""In a check, the report on its projection."""


def pair_list_path(job_id: str, name: str) -> str:
    return f"/v1/jobs/{job_id}/pairs/{name}.csv"


def finished(store: Store, job_id: str, *kinds: str) -> Job:
    job = store.jobs.get(job_id)
    if job.kind not in kinds:
        raise NotFound(f"Only {' and '.join(kinds)} jobs have that, and this is a {job.kind} job.")
    if job.status != "succeeded":
        raise Conflict(f"The job's status is {job.status}. Only a job that has succeeded has that.")
    return job


def report_output(store: Store, job_id: str, name: str) -> bytes:
    finished(store, job_id, "projection", "report")
    return store.jobs.output(job_id, name)


def report_rows(store: Store, job_id: str) -> Snapshot:
    return Snapshot.model_validate_json(report_output(store, job_id, ROWS))


def rows_output(source: Snapshot) -> bytes:
    """A stored set has more fields than a `Snapshot`."""
    return source.model_dump_json(include=set(Snapshot.model_fields)).encode()
