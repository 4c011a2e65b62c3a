"""A request's JSON body, whose rows are arrays by the time that a reader hands them over."""

import codecs
from typing import Any

from pydantic_core import from_json

from truemap.contract.errors import InvalidInput
from truemap.tables.formats.records import table_of_columns
from truemap.tables.other_columns import within_limits
from truemap.tables.raw import NamedFile, require_distinct
from truemap.tables.validation import from_lists


def read_body(body: NamedFile) -> dict[str, Any]:
    try:
        fields = from_json(body.data.to_pybytes().removeprefix(codecs.BOM_UTF8) or b"{}")
    except ValueError as error:
        raise InvalidInput(
            f"The body is not valid JSON: {error}. Send a file as the multipart part 'file'."
        ) from None
    if not isinstance(fields, dict):
        raise InvalidInput('The body must be a JSON object, such as {"vectors": [[1, 2], [3, 4]]}.')
    if fields.get("vectors") is not None:
        fields["vectors"] = from_lists(fields["vectors"], "vectors")
    if fields.get("other_columns") is not None:
        fields["other_columns"] = other_columns_in(fields["other_columns"])
    return fields


def other_columns_in(columns: Any) -> Any:
    """The field `other_columns` as an Arrow table, or None if it has no column."""
    is_sound = isinstance(columns, dict) and all(isinstance(cells, list) for cells in columns.values())
    if not is_sound or len(set(map(len, columns.values()))) > 1:
        raise InvalidInput("other_columns must have a list for each column, with one entry for each row.")
    table = table_of_columns(columns)
    require_distinct(table.column_names)
    return within_limits(table, may_leave_out=False) if table.num_columns else None
