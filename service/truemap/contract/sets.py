"""Sets of vectors."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, SkipValidation, StrictInt, StrictStr

from truemap.contract.meshes import FailedMesh, Recipe, RecipeOptions
from truemap.contract.schema import Schema, example, part

Metric = Literal["euclidean", "cosine"]
OnConflict = Literal["error", "replace"]
NAME_PATTERN = r"^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$"
SetName = Annotated[str, Field(pattern=NAME_PATTERN, max_length=128)]

# `tables` checks these in bulk, which is far quicker and names the row and the column at fault.
Matrix = SkipValidation[list[list[float]]]
Ids = SkipValidation[list[StrictStr | StrictInt]]
Labels = SkipValidation[list[StrictStr | StrictInt | None]]

EXAMPLE_ROWS: dict[str, Any] = {
    "vectors": [[0.0, 0.1, 0.9], [0.1, 0.0, 1.0], [0.9, 0.2, 0.1], [1.0, 0.1, 0.0]],
    "ids": ["a", "b", "c", "d"],
    "labels": ["cup", "cup", "bed", "bed"],
}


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


class Rows(Columns):
    """Rows of a set."""

    model_config = example(**EXAMPLE_ROWS)

    vectors: Matrix
    """One list of finite numbers for each row, all of one length."""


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
    failed: list[FailedMesh] = Field(default_factory=list)
