"""Requests for checks and calibrations."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from truemap.contract.entries import Entry, swept_options
from truemap.contract.methods import Seed
from truemap.contract.report_requests import K, ReportOptions, verdict_k
from truemap.contract.schema import Schema, example
from truemap.contract.scores import SCORES
from truemap.contract.sets import SetName, Source
from truemap.contract.shapes import Relation

RATES = ("duplicate_rate", "leak_rate", "review_rate", "failure_rate")
AUDIT_MEASURES = ("duplicate_recall", "duplicate_precision")
LAYOUT_MEASURES = (*(score.name for score in SCORES), "seed_drift", *AUDIT_MEASURES)
if TYPE_CHECKING:
    Measure = str
else:
    Measure = Literal[*RATES, *LAYOUT_MEASURES]
MESH_OPTIONS = ("match", "tolerance", "distinct")
Share = Annotated[float, Field(gt=0, le=1)]
RowId = Annotated[str, Field(coerce_numbers_to_str=True)]
LabelledPair = tuple[RowId, RowId, bool]
MAX_LABELLED_PAIRS = 500_000
HOW_TO_CHOOSE = (
    "This check needs a threshold. Give min_similarity (1 finds exact copies, and 0.98 is a fair start) or "
    "max_distance. Each result counts the pairs at other thresholds, so that you can adjust it."
)


class Threshold(Schema):
    """When two vectors are duplicates. Give one of the two."""

    model_config = example(min_similarity=0.98)

    min_similarity: float | None = Field(default=None, ge=-1, le=1)
    """At this cosine or above, whatever the set's metric."""
    max_distance: float | None = Field(default=None, ge=0, le=1e153)
    """At this distance or below, in the set's metric."""

    @model_validator(mode="after")
    def _one_at_most(self) -> Self:
        if self.min_similarity is not None and self.max_distance is not None:
            raise ValueError("give min_similarity or max_distance, not both")
        return self

    def threshold_or_none(self) -> "Threshold | None":
        if self.min_similarity is None and self.max_distance is None:
            return None
        return Threshold(min_similarity=self.min_similarity, max_distance=self.max_distance)


class Bounds(Schema):
    """What a measure must be."""

    model_config = example(max=0.01)

    min: float | None = None
    """At least this."""
    max: float | None = None
    """At most this."""

    @model_validator(mode="after")
    def _bounds_something(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max, so nothing could pass")
        return self


class ReductionGoal(Schema):
    """What a PCA-reduced copy of the vectors must keep of the duplicate pairs."""

    model_config = example(recall=0.95, precision=0.95)

    recall: Share = 0.95
    """The share of the true pairs that it must find."""
    precision: Share = 0.95
    """The share of the pairs that it finds that must be true."""


class CheckOptions(Threshold):
    """What to check. Meshes need no threshold. Vectors with none take that of a calibrated `against`."""

    against: SetName | None = None
    """A catalogue set. Rows that match one of its rows are leaks."""
    create_against: bool = False
    """Take `against` for empty if it does not exist yet, as on a pipeline's first run."""
    id_prefix: str = Field(default="", max_length=256)
    """Put before every id of the batch, in the result and in the catalogue."""
    same_id: Literal["keep", "update", "drop"] | None = None
    """What a row is that matches the catalogue's row of the same id: the very same item (`keep`), or a leak
    (`drop`). Until you say, such a row counts as a leak, and is in `undecided` and not in `drop`. `update`
    is as `keep`, and a row with a changed vector also replaces the catalogue's when survivors are added."""
    allow_rerun: bool = False
    """Do not count as leaks the rows that an earlier run of this same batch added to the catalogue."""
    folder: str | None = Field(default=None, max_length=4096)
    """For meshes, the folder that their ids are paths in. It shows that `a.stl` in `parts/chair` has the
    same id as the catalogue's `chair/a.stl`."""
    match: Annotated[list[Relation], Field(min_length=1)] | Literal["all"] | None = None
    """For meshes, the relations that make a duplicate or a leak. The default is `same` alone."""
    tolerance: float | None = Field(default=None, ge=1e-4, le=0.05)
    """For meshes, how far apart the same surfaces may be, over their diameter. The default is 0.0025."""
    prefer: str = Field(default="best", max_length=1024)
    """Which of two matching rows is kept. `date:max` or `date:min` goes by one of the other columns. `first`
    goes by the rows' order. So does `best`, except that it keeps the mesh with colours or more faces."""
    distinct: list[tuple[str, str]] | None = Field(default=None, max_length=100_000)
    """Pairs of meshes, by their ids or paths, that are neither matched nor listed for review."""
    projection: Entry | None = None
    """A layout or another set to score, and to audit for the duplicates that it loses and invents."""
    copy_threshold: Threshold | None = None
    """Where to judge `projection`. By default, a set at the check's threshold and a plot at its best."""
    k: K | None = None
    """The neighbourhood size for the projection's scores. The default is 10, or less for a small set."""
    reduction: ReductionGoal | None = None
    """Also find the fewest PCA dimensions that keep the duplicates this well."""
    require: dict[Measure, Bounds] = Field(default_factory=dict)
    """The rules. By default there must be no duplicates and no leaks, and a rule replaces the default for its
    own measure alone. If all the rules are about `projection`, the batch's duplicates are not judged."""

    @field_validator("match", mode="before")
    @classmethod
    def _with_commas(cls, match: object) -> object:
        """As a form or the command has it."""
        names = [name.strip() for name in match.split(",")] if isinstance(match, str) else match
        return "all" if names == ["all"] else names

    @field_validator("prefer")
    @classmethod
    def _names_an_order(cls, prefer: str) -> str:
        if prefer not in ("best", "first") and not re.fullmatch(r".+:(max|min)", prefer):
            raise ValueError("give best, first, COLUMN:max or COLUMN:min")
        return prefer

    def preferred_column(self) -> str | None:
        return self.prefer.rpartition(":")[0] or None

    def same_id_is_same_item(self) -> bool:
        return self.same_id in ("keep", "update")

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if self.projection and (swept := swept_options(self.projection)):
            raise ValueError(f"a check judges one layout, so give one value of {min(swept)}")
        return self

    def rules(self) -> dict[Measure, Bounds]:
        defaults: dict[Measure, Bounds] = {}
        only_about_the_projection = self.require and set(self.require) <= set(LAYOUT_MEASURES)
        if not only_about_the_projection:
            defaults["duplicate_rate"] = Bounds(max=0)
        if self.against:
            defaults["leak_rate"] = Bounds(max=0)
        return defaults | self.require

    def needs_a_threshold(self, by_shape: bool) -> bool:
        needy = {*AUDIT_MEASURES} if by_shape else {"duplicate_rate", "leak_rate", *AUDIT_MEASURES}
        return bool(needy & self.rules().keys() or self.reduction)

    def matching_relations(self) -> Collection[Relation]:
        return get_args(Relation) if self.match == "all" else self.match or ["same"]

    def report_options(self, n: int) -> ReportOptions | None:
        """The report that scores `projection`, for `n` distinct vectors. A plan knows only the rows."""
        if self.projection is None:
            return None
        seeds = 5 if "seed_drift" in self.require else 1
        k = self.k or max(1, verdict_k(n))
        return ReportOptions(
            projections=[self.projection], k=k, seeds=seeds, coordinates=False, baseline=False, data=False
        )


class CheckRequest(CheckOptions, Source):
    """A batch to check for duplicates and leaks, and the rules that it must meet."""

    model_config = example(
        set="incoming", against="catalog", min_similarity=0.98, require={"duplicate_rate": {"max": 0.01}}
    )


class FromCheck(Schema):
    """The rows that a check kept, to be added to the catalogue that it ran against."""

    model_config = example(from_check="0194269c7d2a3f6b8e1c5a90d4b7e213")

    from_check: str
    """The check's job id."""


class CalibrationRequest(Schema):
    """How to calibrate a set's threshold: from `pairs` that you have labelled, or else from its meshes."""

    model_config = example(sample=40, seed=0)

    sample: int = Field(default=40, ge=1, le=2000)
    """How many meshes to change. Each is embedded five more times."""
    seed: Seed = 0
    """Seeds the sample and the changes."""
    pairs: list[LabelledPair] | None = Field(default=None, max_length=MAX_LABELLED_PAIRS)
    """For each pair, two ids of the set and whether the rows are duplicates."""
