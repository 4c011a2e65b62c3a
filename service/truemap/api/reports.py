"""Routes for projections and reports, and the files that come of them."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, source_in
from truemap.api.context import VIEW, ServicesDep
from truemap.api.exports import ExportDep, TextsQuery
from truemap.api.parameters import JobPath, Show
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.methods import MethodInfo, methods
from truemap.contract.report_requests import ProjectionRequest, ReportRequest, as_report
from truemap.contract.report_results import Coloring, FigureFormat, FigureName
from truemap.jobs.inputs import Inputs
from truemap.presentation.exports import MEDIA_TYPES, ExportFormat, export_layout, export_pairs
from truemap.reports.arrays import ReportArrays
from truemap.storage.jobs import ARRAYS, RESULT
from truemap.tables import other_columns
from truemap.tables.exports import without_vectors
from truemap.tasks import views
from truemap.tasks.outputs import report_output, report_rows, shown_columns
from truemap.tasks.reports import ReportTask

router = APIRouter(prefix="/v1", tags=["Reports"])
PROJECTION: TypeAdapter[ProjectionRequest] = TypeAdapter(ProjectionRequest)
REPORT = TypeAdapter(ReportRequest)
LayoutPath = Annotated[str, Path(description="The layout's name.")]
IMAGE_TYPES = {"png": "image/png", "svg": "image/svg+xml"}


@router.get("/methods")
def list_methods() -> list[MethodInfo]:
    """The projection methods, with the options that each can sweep."""
    return [
        MethodInfo(name=name, title=method.title, sweepable=list(method.sweepable))
        for name, method in methods().items()
    ]


@router.post("/projections", **JOB_ROUTE, openapi_extra=openapi.body(PROJECTION))
async def create_projection(sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Draw one layout and score it."""
    return await start_job(
        services, sent, prefer, "projection", lambda inputs: _plan(inputs, as_report(sent.parse(PROJECTION)))
    )


@router.post("/reports", **JOB_ROUTE, openapi_extra=openapi.body(REPORT))
async def create_report(sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Draw several layouts, score them and any made elsewhere, and measure their seed drift."""
    return await start_job(services, sent, prefer, "report", lambda inputs: _plan(inputs, sent.parse(REPORT)))


@router.get(
    "/jobs/{job_id}/projections/{name}",
    response_class=Response,
    responses=openapi.files(*MEDIA_TYPES.values()),
)
def read_layout(
    job_id: JobPath,
    name: LayoutPath,
    services: ServicesDep,
    export: ExportDep,
    file_format: Annotated[ExportFormat, Query(alias="format", description="The format.")] = "npz",
    show: Show = None,
    texts: TextsQuery = "arrays",
) -> Response:
    """A layout's ids, labels, coordinates and per-point scores, which rows outside a sample lack."""
    store = services.store
    arrays = ReportArrays.from_bytes(report_output(store, job_id, ARRAYS))
    other = {}
    if columns := shown_columns(store, job_id, show):
        rows = without_vectors(report_rows(store, job_id).pieces(store.blobs, with_other=True))
        other = {name: other_columns.texts(rows.other[name]) for name in columns if name in rows.other_names}
    return export.of_chunks(export_layout(arrays, name, file_format, other, texts), MEDIA_TYPES[file_format])


@router.get("/jobs/{job_id}/pairs", response_class=Response, responses=openapi.files(MEDIA_TYPES["npz"]))
def read_pairs(job_id: JobPath, services: ServicesDep, export: ExportDep) -> Response:
    """An .npz of 1,000 seeded pairs: their ids, and their distances in the original and in each layout."""
    arrays = ReportArrays.from_bytes(report_output(services.store, job_id, ARRAYS))
    return export.of_chunks(export_pairs(arrays), MEDIA_TYPES["npz"])


@router.get(
    "/jobs/{job_id}/figures/{name}.{file_format}",
    response_class=Response,
    responses=openapi.files(*IMAGE_TYPES.values()),
    dependencies=VIEW,
)
def read_figure(
    job_id: JobPath,
    name: Annotated[FigureName, Path(description="The figure.")],
    file_format: Annotated[FigureFormat, Path(description="The format.")],
    services: ServicesDep,
    color: Annotated[
        Coloring | None,
        Query(
            description="For `layouts`. By default `class` if there are labels, and else the real `group`."
        ),
    ] = None,
    layout: Annotated[
        str | None, Query(description="For `layouts`. It draws only the layout of this name, as a slide.")
    ] = None,
) -> Response:
    """Draw one of a report's figures."""
    store = services.store
    stored = views.StoredReport(report_output(store, job_id, RESULT), report_output(store, job_id, ARRAYS))
    image = services.pools.presenter.call(partial(views.figure, name, stored, file_format, color, layout))
    return Response(image, media_type=IMAGE_TYPES[file_format])


def _plan(inputs: Inputs, request: ReportRequest) -> ReportTask:
    return ReportTask.plan(inputs, source_in(request), request)
