"""Answering with rows as a file."""

from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from truemap.contract.sets import Origin
from truemap.presentation.exports import MEDIA_TYPES
from truemap.tables.exports import Names, set_as_csv, set_as_json, set_as_npz, set_as_parquet
from truemap.tables.table import Table

RowsFormat = Annotated[
    Literal["json", "npz", "csv", "parquet"], Query(alias="format", description="The format.")
]


def rows_response(table: Table, origin: Origin, file_format: str, names: Names) -> Response:
    if file_format == "json":
        return StreamingResponse(set_as_json(table, origin), media_type="application/json")
    if file_format == "csv":
        return StreamingResponse(set_as_csv(table, names), media_type=MEDIA_TYPES["csv"])
    content = set_as_npz(table, origin) if file_format == "npz" else set_as_parquet(table, origin, names)
    return Response(content, media_type=MEDIA_TYPES[file_format])
