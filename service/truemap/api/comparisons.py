"""The route for comparisons."""

from fastapi import APIRouter, Response
from pydantic import TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, RequestBody, source_in, upload_in
from truemap.api.context import ServicesDep
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.comparison_requests import ComparisonRequest
from truemap.contract.errors import InvalidInput
from truemap.contract.sets import Source
from truemap.jobs.inputs import Inputs
from truemap.tables.table import Upload
from truemap.tasks.comparisons import ComparisonTask

router = APIRouter(prefix="/v1", tags=["Comparisons"])
COMPARISON = TypeAdapter(ComparisonRequest)
SOURCE = TypeAdapter(Source)
OTHER_PARTS = {
    "other_file": {**openapi.FILE, "description": "The new or later vectors, read as `file` is."},
    "other_vector_columns": {
        "type": "string",
        "description": "The column of the other vectors: in `other_file`, or else in `file` itself.",
    },
}
FORM = openapi.VECTOR_FORM | {"properties": openapi.VECTOR_FORM["properties"] | OTHER_PARTS}


@router.post("/comparisons", **JOB_ROUTE, openapi_extra=openapi.body(COMPARISON, FORM))
async def create_comparison(sent: Body, services: ServicesDep, prefer: Prefer = "") -> Response:
    """Compare the same rows under two models, or different rows under one, and judge that by rules."""

    def plan(inputs: Inputs) -> ComparisonTask:
        request = sent.parse(COMPARISON, passing_over=OTHER_PARTS)
        return ComparisonTask.plan(inputs, source_in(request), _other_in(sent, request), request)

    return await start_job(services, sent, prefer, "comparison", plan)


def _other_in(sent: RequestBody, request: ComparisonRequest) -> str | Upload:
    given = sent.given()
    own = {part.removeprefix("other_"): given[part] for part in OTHER_PARTS if part in given}
    if bool(own) == (request.other is not None):
        raise InvalidInput(
            "Give the second set in one way: 'other' for a stored set, a multipart part 'other_file', or "
            "'other_vector_columns' for another column of 'file'."
        )
    return request.other or upload_in(sent.parse_file(SOURCE, given | own))
