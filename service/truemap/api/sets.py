"""Routes for stored sets."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Discriminator, Tag, TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, upload_in
from truemap.api.context import ServicesDep
from truemap.api.exports import ExportDep, RowsFormat, TextsQuery
from truemap.api.parameters import Cursor, Limit, OnConflictQuery, SetPath
from truemap.contract.check_requests import FromCheck
from truemap.contract.sets import Replacement, Rows, SetChange, SetInfo, SetPage
from truemap.presentation.exports import MEDIA_TYPES
from truemap.tables.exports import Names, StreamedRows
from truemap.tables.table import Upload
from truemap.tasks.survivors import add_survivors

router = APIRouter(prefix="/v1/sets", tags=["Sets"])
REPLACEMENT = TypeAdapter(Replacement)
ADDITION: TypeAdapter[Rows | FromCheck] = TypeAdapter(
    Annotated[
        Annotated[Rows, Tag("[rows]")] | Annotated[FromCheck, Tag("[check]")],
        Discriminator(lambda fields: "[check]" if "from_check" in fields else "[rows]"),
    ]
)


@router.get("")
def list_sets(services: ServicesDep, cursor: Cursor = None, limit: Limit = 100) -> SetPage:
    """List the sets by name."""
    return services.store.set_records.page(cursor, limit)


@router.put("/{name}", openapi_extra=openapi.body(REPLACEMENT))
def put_set(name: SetPath, sent: Body, services: ServicesDep) -> SetChange:
    """Create a set, or replace all its rows. It keeps its metric and its model, unless others are given."""
    rows = sent.parse(REPLACEMENT)
    sets = services.store.sets
    upload = upload_in(rows)
    if rows.ids_from and not upload.has_ids:
        upload = upload.with_ids(sets.read(rows.ids_from)[1].ids)
    return _with_columns(sets.put(name, upload), upload)


@router.get("/{name}")
def describe_set(name: SetPath, services: ServicesDep) -> SetInfo:
    """Describe a set."""
    return SetInfo(**services.store.set_records.get(name).info())


@router.delete("/{name}", status_code=204)
def delete_set(name: SetPath, services: ServicesDep) -> None:
    """Delete a set with its meshes. Jobs that have been accepted still see it as it was."""
    services.store.sets.delete(name)


@router.post("/{name}/vectors", openapi_extra=openapi.body(ADDITION))
def append_rows(
    name: SetPath, sent: Body, services: ServicesDep, on_conflict: OnConflictQuery = "error"
) -> SetChange:
    """Add rows, creating the set if need be.

    A known id with the same content changes nothing. With other content it is a 409, and no row is added.
    `from_check` adds the rows that a check kept: once, and with a 409 if the set has changed since the check.
    """
    idempotency = sent.idempotency()
    rows = sent.parse(ADDITION, passing_over=["on_conflict"])
    if isinstance(rows, FromCheck):
        return add_survivors(services.store, name, rows.from_check)
    upload = upload_in(rows)
    return _with_columns(services.store.sets.append(name, upload, on_conflict, idempotency), upload)


@router.get("/{name}/vectors", response_model=Rows, responses=openapi.files(*MEDIA_TYPES.values()))
def read_rows(
    name: SetPath,
    services: ServicesDep,
    export: ExportDep,
    file_format: RowsFormat = "json",
    texts: TextsQuery = "arrays",
) -> Response:
    """Read the rows exactly as they were sent. Each format can be sent back as it is.

    A CSV has no place for the metric, the model or the recipe.
    """
    store = services.store
    stored = export.stack.enter_context(store.set_records.reading(name))
    stored.require_vectors()
    rows = StreamedRows(lambda: stored.pieces(store.blobs, with_other=True), stored.dim)
    return export.of_rows(rows, stored, file_format, Names(), texts)


@router.delete("/{name}/vectors")
def delete_rows(
    name: SetPath,
    ids: Annotated[list[str], Query(alias="id", description="An id to delete. Repeat it for several.")],
    services: ServicesDep,
) -> SetChange:
    """Delete rows by id. Ids that the set does not have are passed over."""
    return services.store.sets.delete_rows(name, ids)


def _with_columns(change: SetChange, upload: Upload) -> SetChange:
    return change.model_copy(update={"columns": upload.columns})
