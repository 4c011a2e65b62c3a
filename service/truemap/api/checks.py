"""Routes for checks and calibrations."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import StreamingResponse
from pydantic import TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, source_in
from truemap.api.context import ServicesDep
from truemap.api.parameters import JobPath, SetPath
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.check_requests import CalibrationRequest, CheckRequest
from truemap.contract.check_results import PairListName
from truemap.jobs.inputs import Inputs
from truemap.tables.pairs import PairTable
from truemap.tables.writing import csv_chunks
from truemap.tasks.calibrations import CalibrationTask
from truemap.tasks.checks import CheckTask

router = APIRouter(prefix="/v1", tags=["Checks"])
CHECK = TypeAdapter(CheckRequest)
CALIBRATION = TypeAdapter(CalibrationRequest)


@router.post("/checks", **JOB_ROUTE, openapi_extra=openapi.body(CHECK))
async def create_check(sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Find a batch's duplicates and leaks, audit a copy of it, and judge it by rules."""

    def plan(inputs: Inputs) -> CheckTask:
        request = sent.parse(CHECK)
        return CheckTask.plan(inputs, source_in(request), request)

    return await start_job(services, sent, prefer, "check", plan)


@router.get("/jobs/{job_id}/pairs/{name}.csv", response_class=Response, responses=openapi.files("text/csv"))
def read_pair_list(
    job_id: JobPath, name: Annotated[PairListName, Path(description="The list.")], services: ServicesDep
) -> Response:
    """The whole of one of a check's lists of pairs, closest first."""
    pairs = PairTable.from_bytes(services.store.jobs.output(job_id, name))
    return StreamingResponse(csv_chunks(["a", "b", "similarity", "distance"], pairs), media_type="text/csv")


@router.post("/sets/{name}/calibrations", **JOB_ROUTE, openapi_extra=openapi.body(CALIBRATION, form=None))
async def calibrate_set(name: SetPath, sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Measure which cosine finds changed copies of a set's meshes. Checks of vectors then default to it."""
    return await start_job(
        services,
        sent,
        prefer,
        "calibration",
        lambda inputs: CalibrationTask.plan(inputs, name, sent.parse(CALIBRATION)),
    )
