"""What finished reports and checks keep, beside their result."""

import orjson

from truemap.contract.check_results import Excerpts
from truemap.contract.errors import Conflict, NotFound
from truemap.contract.jobs import Job
from truemap.storage.jobs import RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store
from truemap.tables.table import require_columns

ROWS = "rows.json"
"""The `Snapshot` that was analysed. The job holds its segments until it is deleted."""
REPORT = "report.json"
"""In a check, the report on its projection."""
EXCERPTS = "excerpts.json"
"""A job keeps these apart from its result, so that they leave only when they are asked for."""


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


def excerpts_output(store: Store, job_id: str) -> Excerpts:
    if not _other_columns(store, job_id):
        return Excerpts()
    return Excerpts.model_validate_json(store.jobs.output(job_id, EXCERPTS))


def shown_columns(store: Store, job_id: str, show: list[str] | None) -> list[str]:
    """The other columns that `show` names, of a finished report or check."""
    if not show:
        return []
    known = _other_columns(store, job_id)
    names = [name for entry in show for name in ([entry] if entry in known else entry.split(",")) if name]
    require_columns(names, known)
    return list(dict.fromkeys(names))


def rows_output(source: Snapshot) -> bytes:
    """A stored set has more fields than a `Snapshot`."""
    return source.model_dump_json(include=set(Snapshot.model_fields)).encode()


def _other_columns(store: Store, job_id: str) -> list[str]:
    if finished(store, job_id, "projection", "report", "check", "comparison").kind in ("check", "comparison"):
        return orjson.loads(store.jobs.output(job_id, RESULT)).get("other_columns", [])
    return report_rows(store, job_id).other_columns  # its result may hold megabytes of coordinates
