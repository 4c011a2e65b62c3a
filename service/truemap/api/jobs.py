"""Routes for jobs of every kind."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from truemap.api.context import ServicesDep
from truemap.api.parameters import Cursor, JobPath, Limit
from truemap.api.waiting import Prefer, job_response, wait_in
from truemap.contract.jobs import Deletion, EndedJobs, Job, JobPage, Status

router = APIRouter(prefix="/v1/jobs", tags=["Jobs"])


@router.get("")
def list_jobs(
    services: ServicesDep,
    status: Annotated[Status | None, Query(description="Only jobs with this status.")] = None,
    cursor: Cursor = None,
    limit: Limit = 100,
) -> JobPage:
    """List jobs, newest first, without their results."""
    return services.store.jobs.page(status, cursor, limit)


@router.delete("")
def delete_jobs(services: ServicesDep, choice: Annotated[EndedJobs, Query()]) -> Deletion:
    """Delete many jobs that have ended, with their results. Queued and running jobs stay."""
    return Deletion(deleted=services.store.jobs.delete_ended(choice))


@router.get("/{job_id}", response_model=Job)
async def read_job(job_id: JobPath, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Read a job. With `Prefer: wait=N` the answer comes as soon as the job ends."""
    return await job_response(services, await services.runner.wait(job_id, wait_in(prefer, 0.0)))


@router.post("/{job_id}/cancel", response_model=Job)
async def cancel_job(job_id: JobPath, services: ServicesDep) -> Response:
    """Cancel a job. One that has already ended stays as it is."""
    await run_in_threadpool(services.runner.cancel, job_id)
    return await read_job(job_id, services)


@router.delete("/{job_id}", status_code=204)
def delete_job(job_id: JobPath, services: ServicesDep) -> None:
    """Delete a job that has ended, with its results."""
    services.store.jobs.delete(job_id)
