"""Parameters that several routes take."""

from typing import Annotated

from fastapi import Path, Query

from truemap.contract.sets import NAME_PATTERN, OnConflict

SetPath = Annotated[
    str,
    Path(
        pattern=NAME_PATTERN, max_length=128, description="The set's name: letters, digits, spaces and `_.-`."
    ),
]
JobPath = Annotated[str, Path(description="The job's id.")]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most entries on the page.")]
OnConflictQuery = Annotated[
    OnConflict, Query(description="`replace` overwrites a row whose id is known and whose content differs.")
]
Show = Annotated[
    list[str] | None, Query(description="Other columns to include. Repeat it, or put commas between them.")
]
