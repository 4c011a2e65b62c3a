"""Routes for stored sets."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Discriminator, Tag, TypeAdapter

from truemap.api import openapi
from truemap.api.bodies import Body, upload_in
from truemap.api.context import Context
from truemap.api.parameters import Cursor, Limit, OnConflictQuery, SetPath
from truemap.contract.checks import FromCheck
from truemap.contract.sets import Rows, SetChange, SetInfo, SetPage
from truemap.jobs.checks import add_survivors
from truemap.tables.writing import set_as_json, set_as_npz

router = APIRouter(prefix="/v1/sets", tags=["Sets"])
ROWS = TypeAdapter(Rows)
ADDITION: TypeAdapter[Rows | FromCheck] = TypeAdapter(
    Annotated[
        Annotated[Rows, Tag("[rows]")] | Annotated[FromCheck, Tag("[check]")],
        Discriminator(lambda fields: "[check]" if "from_check" in fields else "[rows]"),
    ]
)


@router.get("")
def list_sets(services: Context, cursor: Cursor = None, limit: Limit = 100) -> SetPage:
    """List the sets by name."""
    return services.store.catalog.page(cursor, limit)


@router.put("/{name}", openapi_extra=openapi.body(ROWS))
def put_set(name: SetPath, sent: Body, services: Context) -> SetChange:
    """Create a set, or replace it whole."""
    return services.store.sets.put(name, upload_in(sent.parse(ROWS)))


@router.get("/{name}")
def describe_set(name: SetPath, services: Context) -> SetInfo:
    """Describe a set."""
    return SetInfo(**services.store.catalog.get(name).info())


@router.delete("/{name}", status_code=204)
def delete_set(name: SetPath, services: Context) -> None:
    """Delete a set with its meshes. Jobs that have been accepted still see it as it was."""
    services.store.sets.delete(name)


@router.post("/{name}/vectors", openapi_extra=openapi.body(ADDITION))
def append_rows(
    name: SetPath, sent: Body, services: Context, on_conflict: OnConflictQuery = "error"
) -> SetChange:
    """Add rows, creating the set if need be.

    A known id with the same content changes nothing. With other content it is a 409, and no row is added.
    `from_check` adds the rows that a check kept: once, and with a 409 if the set has changed since the check.
    """
    once = sent.once()
    rows = sent.parse(ADDITION, passing_over=["on_conflict"])
    if isinstance(rows, FromCheck):
        return add_survivors(services.store, name, rows.from_check)
    return services.store.sets.append(name, upload_in(rows), on_conflict, once)


@router.get("/{name}/vectors", response_model=Rows, responses=openapi.files("application/octet-stream"))
def read_rows(
    name: SetPath,
    services: Context,
    file_format: Annotated[Literal["json", "npz"], Query(alias="format", description="The format.")] = "json",
) -> Response:
    """Read the rows exactly as they were sent. Either format can be sent back as it is."""
    stored, table = services.store.sets.read(name)
    if file_format == "npz":
        return Response(
            set_as_npz(table, stored.metric, stored.recipe), media_type="application/octet-stream"
        )
    return Response(set_as_json(table, stored.metric, stored.recipe), media_type="application/json")


@router.delete("/{name}/vectors")
def delete_rows(
    name: SetPath,
    ids: Annotated[list[str], Query(alias="id", description="An id to delete. Repeat it for several.")],
    services: Context,
) -> SetChange:
    """Delete rows by id. Ids that the set does not have are passed over."""
    return services.store.sets.delete_rows(name, ids)
