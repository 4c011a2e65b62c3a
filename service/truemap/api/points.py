"""Routes for single points of a finished layout, known and new."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, source_in
from truemap.api.context import VIEW, ServicesDep
from truemap.api.parameters import JobPath
from truemap.api.reports import LayoutPath
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.points import PlacementRequest, Point
from truemap.jobs.inputs import Inputs
from truemap.tasks.outputs import report_rows
from truemap.tasks.placements import PlacementTask
from truemap.tasks.points import point

router = APIRouter(prefix="/v1/jobs/{job_id}/projections/{name}", tags=["Reports"])

PLACEMENT = TypeAdapter(PlacementRequest)


@router.get("/points", response_model=Point, dependencies=VIEW)
def read_point(
    job_id: JobPath,
    name: LayoutPath,
    row_id: Annotated[str, Query(alias="id", description="The row's id.")],
    services: ServicesDep,
    k: Annotated[
        int | None, Query(ge=1, le=1000, description="The neighbourhood size; by default 10.")
    ] = None,
) -> Response:
    """One row's scores in a layout, with its true, false and missed neighbours."""
    store = services.store
    rows = report_rows(store, job_id)
    answer = services.pools.presenter.call(partial(point, store.blobs, job_id, rows, name, row_id, k))
    return Response(answer, media_type="application/json")


@router.post("/placements", **JOB_ROUTE, openapi_extra=openapi.body(PLACEMENT))
async def place_points(
    job_id: JobPath, name: LayoutPath, sent: Body, services: ServicesDep, prefer: Prefer = ""
) -> Response:
    """Place new vectors on a layout, each with a measure of how well it fits. The layout does not change."""

    def plan(inputs: Inputs) -> PlacementTask:
        return PlacementTask.plan(inputs, job_id, name, source_in(sent.parse(PLACEMENT)))

    return await start_job(services, sent, prefer, "placement", plan)
