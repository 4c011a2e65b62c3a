"""The OpenAPI document, with the bodies that routes read for themselves."""

from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from truemap.api.errors import MEDIA_TYPE
from truemap.contract.errors import Problem
from truemap.contract.sets import FileOptions

REFERENCE = "#/components/schemas/{model}"
FILE = {"type": "string", "format": "binary"}
VECTOR_FORM: dict[str, Any] = {
    "type": "object",
    "description": "Any other field of the JSON body can be a further part, or a query parameter.",
    "required": ["file"],
    "properties": {
        "file": {
            **FILE,
            "description": "A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.",
        },
        "metadata": {**FILE, "description": "Ids and labels, as in the metadata of TensorBoard's Projector."},
        **FileOptions.model_json_schema()["properties"],
    },
}


def body(schema: TypeAdapter[Any] | None, form: dict[str, Any] | None = VECTOR_FORM) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes this JSON or this multipart form."""
    kinds = {
        "application/json": schema and schema.json_schema(ref_template=REFERENCE),
        "multipart/form-data": form,
    }
    return {
        "requestBody": {
            "required": True,
            "content": {kind: {"schema": each} for kind, each in kinds.items() if each},
        }
    }


def files(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers with a file."""
    return {200: {"description": "The file.", "content": {kind: {"schema": FILE} for kind in media_types}}}


def complete(app: FastAPI) -> None:
    """Gather the bodies' definitions among the components, and put our errors in place of FastAPI's."""
    document = app.openapi()
    schemas = document["components"]["schemas"]
    error = {
        "description": "An error. Its `detail` names the cause and the way out.",
        "content": {MEDIA_TYPE: {"schema": {"$ref": REFERENCE.format(model=Problem.__name__)}}},
    }
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        operation["responses"].pop("422", None)
        operation["responses"]["default"] = error
        for content in operation.get("requestBody", {}).get("content", {}).values():
            schemas.update(content["schema"].pop("$defs", {}))
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    document["components"]["schemas"] = dict(sorted(schemas.items()))
