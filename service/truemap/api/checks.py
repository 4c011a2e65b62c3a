"""Routes for checks and calibrations."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, source_in
from truemap.api.context import ServicesDep
from truemap.api.exports import ExportDep, RowsFormat, TextsQuery
from truemap.api.parameters import JobPath, SetPath, Show
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.check_requests import CalibrationRequest, CheckRequest
from truemap.contract.check_results import Excerpts, PairListName
from truemap.contract.sets import Rows
from truemap.jobs.inputs import Inputs
from truemap.presentation.exports import MEDIA_TYPES
from truemap.tables.exports import Names, StreamedRows
from truemap.tables.labelled_pairs import read_labelled_pairs
from truemap.tables.pairs import PairTable
from truemap.tables.writing import csv_chunks
from truemap.tasks.calibrations import CalibrationTask, PairCalibrationTask
from truemap.tasks.checks import CheckTask
from truemap.tasks.outputs import excerpts_output, shown_columns
from truemap.tasks.survivors import surviving_rows

router = APIRouter(prefix="/v1", tags=["Checks"])
CHECK = TypeAdapter(CheckRequest)
CALIBRATION = TypeAdapter(CalibrationRequest)
PAIRS_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": {**openapi.FILE, "description": "A table with the columns a, b and duplicate."}},
}


@router.post("/checks", **JOB_ROUTE, openapi_extra=openapi.body(CHECK))
async def create_check(sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Find a batch's duplicates and leaks, audit a copy of it, and judge it by rules."""

    def plan(inputs: Inputs) -> CheckTask:
        request = sent.parse(CHECK)
        return CheckTask.plan(inputs, source_in(request), request)

    return await start_job(services, sent, prefer, "check", plan)


@router.get("/jobs/{job_id}/pairs/{name}.csv", response_class=Response, responses=openapi.files("text/csv"))
def read_pair_list(
    job_id: JobPath,
    name: Annotated[PairListName, Path(description="The list.")],
    services: ServicesDep,
    export: ExportDep,
) -> Response:
    """The whole of one of a check's lists of pairs, closest first."""
    pairs = PairTable.from_bytes(services.store.jobs.output(job_id, name))
    return export.of_chunks(csv_chunks(["a", "b", "similarity", "distance"], pairs), MEDIA_TYPES["csv"])


@router.get("/jobs/{job_id}/excerpts")
def read_excerpts(job_id: JobPath, services: ServicesDep, show: Show = None) -> Excerpts:
    """The other columns of the rows that a result lists first. Without `show`, all of them."""
    excerpts = excerpts_output(services.store, job_id)
    return excerpts.only(shown_columns(services.store, job_id, show)) if show else excerpts


@router.get("/jobs/{job_id}/kept", response_model=Rows, responses=openapi.files(*MEDIA_TYPES.values()))
def read_kept_rows(
    job_id: JobPath,
    services: ServicesDep,
    export: ExportDep,
    file_format: RowsFormat = "json",
    texts: TextsQuery = "arrays",
) -> Response:
    """A check's batch without the rows to drop. In CSV and Parquet, the columns keep their names."""
    source, read_pieces = export.stack.enter_context(surviving_rows(services.store, job_id))
    rows = StreamedRows(read_pieces, source.dim)
    return export.of_rows(rows, source, file_format, Names.as_read(source.columns), texts)


@router.post("/sets/{name}/calibrations", **JOB_ROUTE, openapi_extra=openapi.body(CALIBRATION, PAIRS_FORM))
async def calibrate_set(name: SetPath, sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Measure which cosine finds labelled duplicates, or changed copies of a set's meshes.

    Checks of vectors against the set then default to it.
    """

    def plan(inputs: Inputs) -> CalibrationTask | PairCalibrationTask:
        request = sent.parse(CALIBRATION, reader=read_labelled_pairs)
        if request.pairs is None:
            return CalibrationTask.plan(inputs, name, request)
        return PairCalibrationTask.plan(inputs, name, request.pairs)

    return await start_job(services, sent, prefer, "calibration", plan)
