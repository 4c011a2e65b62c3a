"""Sets of vectors."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    InstanceOf,
    SkipValidation,
    StrictInt,
    StrictStr,
    StringConstraints,
)
from pydantic.json_schema import SkipJsonSchema

from truemap.contract.meshes import FailedMesh, Recipe, RecipeOptions
from truemap.contract.schema import Schema, example, part

Metric = Literal["euclidean", "cosine"]
OnConflict = Literal["error", "replace"]
NAME_PATTERN = r"^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$"
SetName = Annotated[str, Field(pattern=NAME_PATTERN, max_length=128)]
ModelLabel = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256, pattern=r"^[^\x00-\x1f]*$")
]

# `tables` checks these in bulk, which is far quicker and names the row and the column at fault.
Matrix = SkipValidation[list[list[float]]]
Ids = SkipValidation[list[StrictStr | StrictInt]]
Labels = SkipValidation[list[StrictStr | StrictInt | None]]

SET_FIELDS = {"metric", "recipe", "model"}
"""What an export keeps of the set, beside its rows."""

EXAMPLE_ROWS: dict[str, Any] = {
    "vectors": [[0.0, 0.1, 0.9], [0.1, 0.0, 1.0], [0.9, 0.2, 0.1], [1.0, 0.1, 0.0]],
    "ids": ["a", "b", "c", "d"],
    "labels": ["cup", "cup", "bed", "bed"],
}

# A form's `0` arrives as a number, and it is the first column's name where there is no header.
ColumnName = Annotated[str, Field(coerce_numbers_to_str=True)]
NameOrNone = Annotated[
    str | Literal[False], BeforeValidator(lambda name: str(name) if type(name) is int else name)
]


class FileOptions(Schema):
    """How to read a table that is sent as the part `file`. Without a header, columns are named 0, 1, 2..."""

    id_column: NameOrNone | None = None
    """The column of ids, or false if there is none. The default is `id`, a saved index or a key column."""
    label_column: NameOrNone | None = None
    """The column of labels, or false if there is none. The default is one named `label` or `class`."""
    vector_columns: ColumnName | Annotated[list[ColumnName], Field(min_length=1)] | None = None
    """One column of lists, or a column for each dimension. `first:last` stands for a run of columns."""
    keep_columns: Literal[False] | ColumnName | list[ColumnName] | None = None
    """The other columns to store with the rows, or false for none. The default is all that fit."""
    sheet: ColumnName | None = None
    """The sheet of a workbook that has several with numbers."""
    header: bool | None = None
    """Whether a row names the columns, for a file that leaves this unclear."""
    delimiter: Literal[",", ";", "\t", "|", " "] | None = None
    """What separates the cells, for a file that leaves this unclear."""
    encoding: str | None = Field(default=None, pattern=r"^[\w-]+$", max_length=32)
    """The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`."""


class ColumnsRead(Schema):
    """Which of a file's columns were read as what. A long run of columns is written `first:last`."""

    model_config = example(id="id", label="label", vector=["e0:e767"], other=["text"], ignored=[])

    id: str | None
    """The column of ids, or null if they did not come from a column."""
    label: str | None
    """The column of labels, or null if they did not come from a column."""
    vector: list[str]
    """The column of lists, or the dimensions in order."""
    other: list[str] = Field(default_factory=list)
    """The other columns that were stored with the rows."""
    ignored: list[str]
    """The columns that were not kept."""
    encoding: str | None = Field(default=None, exclude_if=lambda encoding: encoding is None)
    """For text that is not Unicode, the encoding that it was taken to be in."""

    def without(self, roles: Sequence[str]) -> Self:
        """For a request that brings ids or labels of its own, in place of the file's."""
        unread = [name for role in roles if (name := getattr(self, role)) is not None]
        return self.model_copy(update={**dict.fromkeys(roles), "ignored": [*unread, *self.ignored]})


class Columns(Schema):
    """What may come with vectors."""

    ids: Ids | None = None
    """One distinct id for each row, kept as text. Without them, ids count up from 0."""
    labels: Labels | None = None
    """A class for each row, kept as text, or null."""
    metric: Metric | None = None
    """`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`."""
    recipe: Recipe | None = None
    """For vectors of meshes, how they were made."""
    model: ModelLabel | None = None
    """Your name for the model that made the vectors. Vectors of different models are never compared."""
    other_columns: SkipValidation[dict[str, list[Any]]] | None = None
    """More about each row, such as its text or its date: a list for each column."""
    columns: SkipJsonSchema[InstanceOf[ColumnsRead] | None] = None
    """Set by the reader of a file. A request cannot give it."""


class Rows(Columns):
    """Rows of a set."""

    model_config = example(**EXAMPLE_ROWS)

    vectors: Matrix
    """One list of finite numbers for each row, all of one length."""


class Replacement(Rows):
    """All the rows of a set."""

    ids_from: SetName | None = None
    """The set that these rows are a copy of. If they come without ids, they take its ids in its order."""


class Source(Columns):
    """The vectors that a job works on: a stored set, or vectors sent along."""

    set: SetName | None = None
    """The name of a stored set."""
    vectors: Matrix | None = None
    """Vectors for this job alone, in place of `set`."""


class MeshOptions(RecipeOptions):
    """How uploaded meshes become rows."""

    on_conflict: OnConflict = "error"
    """`replace` overwrites a row whose id is known and whose content differs."""
    id_prefix: str = Field("", max_length=256)
    """Put before every id, to tell one batch's `model.glb` from another's."""
    encode: bool = True
    """False stores the files and runs no encoder. Such a set has no vectors, and can only be checked."""


class SetInfo(Schema):
    """A stored set."""

    model_config = example(
        name="chairs", n=4, dim=3, metric="euclidean", revision=1, updated_at="2027-01-02T10:00:00Z"
    )

    name: str
    """The set's name."""
    n: int
    """Rows."""
    dim: int
    """Numbers in each vector."""
    metric: Metric
    """How distances are measured."""
    revision: int
    """Goes up by one with each write that changes the set."""
    updated_at: datetime
    """When the set last changed."""
    recipe: Recipe | None = None
    """For a mesh set, how its vectors were made."""
    model: str | None = None
    """The model that made its vectors, if one was named."""
    other_columns: list[str] = Field(default_factory=list)
    """The names of the other columns that rows have been stored with."""
    calibrated_similarity: float | None = None
    """The threshold that its last calibration recommended."""
    failed: list[FailedMesh] = Field(default_factory=list)
    """Meshes that were sent but gave no row. Each stays until its id embeds, or the list is emptied."""


class SetChange(SetInfo):
    """A set after a write, and what the write did."""

    model_config = example(
        name="chairs", n=6, dim=3, metric="euclidean", revision=2, updated_at="2027-01-02T10:00:00Z", added=2
    )

    added: int = 0
    """New rows."""
    unchanged: int = 0
    """Rows that were already there with the same content."""
    replaced: int = 0
    """Rows that were overwritten."""
    deleted: int = 0
    """Rows that were removed."""
    columns: ColumnsRead | None = None
    """For a file with columns, how it was read."""


class SetPage(Schema):
    """Sets, by name."""

    model_config = example(sets=[part(SetInfo)], next_cursor="chairs")

    sets: list[SetInfo]
    """This page's sets."""
    next_cursor: str | None
    """The `cursor` for the next page, or null on the last."""


class Origin(Schema):
    """What computation needs to know of where its rows came from."""

    name: str | None = None
    revision: int | None = None
    metric: Metric = "euclidean"
    recipe: Recipe | None = None
    model: str | None = None
    failed: list[FailedMesh] = Field(default_factory=list)
    other_columns: list[str] = Field(default_factory=list)
    # Left out when None, since a stored set is an Origin too and its record has no such field.
    columns: ColumnsRead | None = Field(default=None, exclude_if=lambda columns: columns is None)
