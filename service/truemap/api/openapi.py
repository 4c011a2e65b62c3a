"""The OpenAPI document, with the bodies that routes read for themselves."""

from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from truemap.api.errors import MEDIA_TYPE
from truemap.contract.errors import Problem
from truemap.contract.sets import NAME_PATTERN, FileOptions

REFERENCE = "#/components/schemas/{model}"
FILE = {"type": "string", "format": "binary"}
PORTABLE_NAME_PATTERN = r"^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$"
"""`NAME_PATTERN` for ASCII, and anything beyond it. Swagger UI and many other tools lack Unicode classes."""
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
        "multipart/form-data": form and _unfilled(form),
    }
    return {
        "requestBody": {
            "required": True,
            "content": {kind: {"schema": each} for kind, each in kinds.items() if each},
        }
    }


def _unfilled(form: dict[str, Any]) -> dict[str, Any]:
    """Without an example, Swagger UI fills each part with one such as "string", and sends that."""
    parts = {
        name: part | {"example": [] if part.get("type") == "array" else ""}
        for name, part in form["properties"].items()
    }
    return form | {"properties": parts}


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
    _use_portable_patterns(document)


def _use_portable_patterns(node: Any) -> None:
    if isinstance(node, dict) and node.get("pattern") == NAME_PATTERN:
        node["pattern"] = PORTABLE_NAME_PATTERN
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _use_portable_patterns(child)
