"""Answering with a job, after waiting for it as long as the caller prefers."""

import re
from collections.abc import Callable
from typing import Annotated, Any

import orjson
from fastapi import Depends, Header, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from truemap.api.bodies import JOB_NAME, RequestBody
from truemap.api.context import Services
from truemap.contract.jobs import ACTIVE, Job, Kind
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import Task
from truemap.storage.jobs import RESULT

DEFAULT_WAIT = 10.0
MAX_WAIT = 3600.0


def _declare_job_name(
    _: Annotated[
        str | None, Query(alias=JOB_NAME, description="The job's name. The default is its files' or sets'.")
    ] = None,
) -> None:
    """For the OpenAPI document. `RequestBody` reads it."""


JOB_ROUTE: dict[str, Any] = {
    "dependencies": [Depends(_declare_job_name)],
    "status_code": 201,
    "response_model": Job,
    "response_description": "The job ended within the wait.",
    "responses": {202: {"model": Job, "description": "The job goes on. `Location` is where to ask for it."}},
}


async def _preferences(
    request: Request,
    prefer: Annotated[
        str,
        Header(description="`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default."),
    ] = "",
) -> str:
    """Several `Prefer` headers are one list (RFC 7240), and `prefer` is only the first of them."""
    return ", ".join(request.headers.getlist("prefer"))


Prefer = Annotated[str, Depends(_preferences)]


def wait_in(prefer: str, default: float) -> float:
    if wait := re.search(r'\bwait\s*=\s*"?([0-9]+(\.[0-9]+)?)', prefer, re.IGNORECASE):
        return min(float(wait[1]), MAX_WAIT)
    return 0.0 if "respond-async" in prefer else default


async def start_job(
    services: Services, sent: RequestBody, prefer: str, kind: Kind, plan: Callable[[Inputs], Task]
) -> Response:
    job_id = await run_in_threadpool(
        lambda: services.runner.submit(kind, plan, sent.idempotency(), sent.job_name)
    )
    job = await services.runner.wait(job_id, wait_in(prefer, DEFAULT_WAIT))
    response = await job_response(services, job)
    response.status_code = 202 if job.status in ACTIVE else 201
    response.headers["Location"] = f"/v1/jobs/{job_id}"
    return response


async def job_response(services: Services, job: Job) -> Response:
    fields = job.model_dump(mode="json")
    if job.status == "succeeded":  # the result is JSON already, and may be large
        fields["result"] = orjson.Fragment(
            await run_in_threadpool(services.store.jobs.output, job.id, RESULT)
        )
    return Response(orjson.dumps(fields), media_type="application/json")
