"""The base of every request and response."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Schema(BaseModel):
    """A misspelt field is an error, and a field's docstring is its description in OpenAPI."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


def example(**fields: Any) -> ConfigDict:
    """The `model_config` that shows these fields as a schema's example."""
    return ConfigDict(json_schema_extra={"examples": [fields]})


def part(schema: type[Schema]) -> Any:
    """A schema's example, for use within another's."""
    extra: Any = schema.model_config["json_schema_extra"]
    return extra["examples"][0]
