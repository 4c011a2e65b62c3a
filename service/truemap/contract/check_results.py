"""The results of checks and calibrations."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field

from truemap.contract.check_requests import Measure, Threshold
from truemap.contract.comparison_requests import ComparisonMeasure
from truemap.contract.diagnoses import DataWarning
from truemap.contract.meshes import Change, FailedMesh
from truemap.contract.report_results import Projection
from truemap.contract.schema import Schema, example, part
from truemap.contract.scores import Estimate
from truemap.contract.sets import ColumnsRead, Metric
from truemap.contract.shapes import MeshComparison, Review

Verdict = Literal["pass", "fail", "inconclusive"]
PairListName = Literal["duplicates", "leaks", "lost", "invented"]
PAIRS_IN_JSON = 1000


class Rule(Estimate):
    """One rule and its outcome."""

    model_config = example(
        measure="duplicate_rate",
        value=0.02,
        max=0.01,
        verdict="fail",
        detail="2 of 100 rows are duplicates (0.02), and the rule allows at most 0.01.",
    )

    measure: Measure | ComparisonMeasure
    """What was measured."""
    min: float | None = None
    """The least allowed."""
    max: float | None = None
    """The most allowed."""
    verdict: Verdict
    """`inconclusive` if the value is undefined or its interval straddles a bound."""
    detail: str
    """The reason, in words."""


class Pair(Schema):
    """Two rows. `a` is the earlier one, or in a leak the batch's."""

    model_config = example(a="a", b="b", similarity=0.99, distance=0.14)

    a: str
    """One id."""
    b: str
    """The other id."""
    similarity: float | None
    """Their cosine, or null if either vector is zero or the check used no vectors."""
    distance: float | None
    """Their distance, in the set's metric, or null if the check used no vectors."""


class PairList(Schema):
    """Pairs, closest first."""

    model_config = example(n_pairs=1, pairs=[part(Pair)], all_pairs="/v1/jobs/0194269c/pairs/duplicates.csv")

    n_pairs: int
    """How many there are, exactly."""
    pairs: list[Pair]
    """The first 1,000."""
    all_pairs: str
    """Where the whole list is, as CSV. It ends after 5,000,000 pairs of distinct vectors."""


class PairCount(Threshold):
    """How many pairs another threshold would give."""

    model_config = example(min_similarity=0.97, n_pairs=4)

    n_pairs: int
    """Pairs within it."""


class Matches(PairList):
    """The pairs within the threshold, and what lies around it. For meshes, each matched row and its match."""

    model_config = example(
        **part(PairList), by_threshold=[part(PairCount)], just_inside=[part(Pair)], just_outside=[]
    )

    by_threshold: list[PairCount]
    """Pair counts over a range of thresholds, tightest first."""
    just_inside: list[Pair]
    """The matches nearest to the threshold."""
    just_outside: list[Pair]
    """The nearest pairs that do not match. In a large check, only those within `by_threshold`'s range."""


class Group(Schema):
    """Rows that are linked by matches, directly or through others."""

    model_config = example(ids=["a", "b"], weakest_similarity=0.99, weakest_pair=part(Pair))

    ids: list[str]
    """The rows, in the set's order."""
    weakest_similarity: float | None
    """The cosine of `weakest_pair`. Below the threshold, it shows that the group is a chain."""
    weakest_pair: Pair
    """The two rows that are least alike."""


class Duplicates(Matches):
    """Matches within the batch."""

    model_config = example(**part(Matches), groups=[part(Group)])

    groups: list[Group]
    """Every group, by its first row."""


class Dropped(MeshComparison):
    """A row to drop. Of two meshes, its match is the first and it is the second."""

    model_config = example(id="b", reason="duplicate", matched="a", similarity=0.99, distance=0.14)

    id: str
    """The row."""
    reason: Literal["leak", "duplicate"]
    """Whether it matches a row of the catalogue or a kept row."""
    matched: str
    """That row."""
    similarity: float | None
    """Their cosine, or null if either vector is zero or the check used no vectors."""
    distance: float | None
    """Their distance, in the set's metric, or null if the check used no vectors."""
    label: str | None = None
    """The row's label."""
    matched_label: str | None = None
    """The label of the row that it matches."""

    @property
    def has_label_conflict(self) -> bool:
        return bool(self.label and self.matched_label and self.label != self.matched_label)


class Agreement(Schema):
    """How a copy's pairs at one threshold agree with the true duplicate pairs."""

    model_config = example(threshold=part(Threshold), recall=part(Estimate), precision=part(Estimate))

    threshold: Threshold
    """The threshold in the copy."""
    recall: Estimate
    """The share of the true pairs that the copy finds."""
    precision: Estimate
    """The share of the copy's pairs that are true."""


class Audit(Agreement):
    """Whether a layout or a reduced copy keeps the duplicates, at the threshold that the rules use."""

    model_config = example(
        **part(Agreement), n_true_pairs=1, best=part(Agreement), lost=part(PairList), invented=part(PairList)
    )

    n_true_pairs: int
    """Duplicate pairs among the original vectors."""
    best: Agreement | None
    """The same at the threshold with the highest F1. Null if there are no true pairs."""
    lost: PairList
    """True pairs that the copy misses, with their original similarity."""
    invented: PairList
    """The copy's pairs that are not true, with their original similarity."""


class Reduction(Agreement):
    """The smallest PCA that meets the goal, and the threshold to use with it."""

    model_config = example(**part(Agreement), dimensions=48)

    dimensions: int
    """The fewest principal components."""


class Check(Schema):
    """The result of a check."""

    model_config = example(
        verdict="fail",
        rules=[part(Rule)],
        n=2,
        metric="cosine",
        threshold=part(Threshold),
        keep=["a"],
        drop=[part(Dropped)],
        already_present=[],
        failed=[],
        duplicates=part(Duplicates),
        notes=[],
    )

    verdict: Verdict
    """`fail` if any rule fails, else `inconclusive` if any is, else `pass`."""
    rules: list[Rule]
    """Each rule and its outcome."""
    n: int
    """Rows in the batch."""
    metric: Metric
    """The batch's metric."""
    columns: ColumnsRead | None = None
    """For a file with columns, how it was read."""
    threshold: Threshold | None = None
    """The threshold used. If this and `tolerance` are both null, nothing was searched or dropped."""
    tolerance: float | None = None
    """For meshes, which are matched by their surfaces, the tolerance used."""
    id_prefix: str = ""
    """What was put before each of the batch's ids here."""
    keep: list[str]
    """Rows that match neither the catalogue nor a kept row before them."""
    drop: list[Dropped]
    """Rows that do."""
    review: list[Review] = Field(default_factory=list)
    """Pairs of meshes that are related but do not match, the closest relation first."""
    already_present: list[str]
    """Rows that are themselves in the catalogue, or may be. They are not dropped, and not added again."""
    rerun: bool = False
    """Whether an earlier run of this same batch added rows to the catalogue, under any `id_prefix`."""
    undecided: list[str] = Field(default_factory=list)
    """Those of `already_present` that could also be leaks. The request's `same_id` says which they are."""
    updates: list[str] = Field(default_factory=list)
    """Rows whose id the catalogue has with another vector. With `same_id=update`, kept ones replace it."""
    other_columns: list[str] = Field(default_factory=list)
    """The other columns of the batch and the catalogue. Their values are in the job's `excerpts`."""
    label_conflicts: int = 0
    """How many rows in `drop` have another label than the row that they match."""
    comparable: bool = True
    """False if the batch evidently comes from another model than the catalogue, so no leak could show."""
    failed: list[FailedMesh]
    """Meshes of the batch that could not be read."""
    duplicates: Duplicates | None = None
    """Matches within the batch."""
    leaks: Matches | None = None
    """Matches with the catalogue."""
    projection: Projection | None = None
    """The projection's scores."""
    audit: Audit | None = None
    """What the projection does to the duplicates."""
    reduction: Reduction | None = None
    """The answer to the request's `reduction`."""
    warnings: list[DataWarning] = Field(default_factory=list)
    """What about the batch's vectors will mislead, as in a report's `data`."""
    notes: list[str]
    """Where the threshold came from, and why a part is null."""


Excerpt = dict[str, str]
"""The beginning of each of a row's other columns, by the column's name."""


class Excerpts(Schema):
    """The other columns of the rows that a check lists first, by id, cut to 300 characters."""

    model_config = example(batch={"a": {"text": "A chair"}}, catalogue={})

    batch: dict[str, Excerpt] = Field(default_factory=dict)
    """For rows of the batch."""
    catalogue: dict[str, Excerpt] = Field(default_factory=dict)
    """For rows of the catalogue."""

    def only(self, columns: Collection[str]) -> "Excerpts":
        def narrowed(rows: dict[str, Excerpt]) -> dict[str, Excerpt]:
            return {
                row_id: {name: row[name] for name in columns if name in row} for row_id, row in rows.items()
            }

        return Excerpts(batch=narrowed(self.batch), catalogue=narrowed(self.catalogue))


class PairCalibrationStep(Schema):
    """What one threshold would do to the labelled pairs."""

    model_config = example(min_similarity=0.98, precision=part(Estimate), recall=part(Estimate))

    min_similarity: float
    """The threshold."""
    precision: Estimate
    """The share of the pairs that match that are labelled as duplicates."""
    recall: Estimate
    """The share of the pairs labelled as duplicates that match."""


class PairCalibration(Schema):
    """The result of a calibration from labelled pairs."""

    model_config = example(
        recommended=0.98, n_duplicates=40, n_distinct=60, thresholds=[part(PairCalibrationStep)]
    )

    recommended: float | None
    """The `min_similarity` that checks against this set now use when they give none. Null if every
    threshold does more harm than good, and then the set keeps the one that it had."""
    n_duplicates: int
    """Pairs labelled as duplicates."""
    n_distinct: int
    """Pairs labelled as not."""
    thresholds: list[PairCalibrationStep]
    """Tightest first. The recommended one is among them."""


class CalibrationStep(Schema):
    """What one threshold would do."""

    model_config = example(
        min_similarity=0.98, recall={"rotated": part(Estimate)}, merged_pairs=12, merged_share=0.04
    )

    min_similarity: float
    """The threshold."""
    recall: dict[Change, Estimate]
    """By kind of change, the share of the changed copies that match their original."""
    merged_pairs: int
    """Pairs of distinct vectors in the set that would match."""
    merged_share: float
    """The share of the set's distinct vectors that would match an earlier one."""


class Calibration(Schema):
    """The result of a calibration."""

    model_config = example(recommended=0.98, sample=40, thresholds=[part(CalibrationStep)], failed=[])

    recommended: float
    """The `min_similarity` that checks of vectors against this set now use when they give none."""
    sample: int
    """How many meshes were changed."""
    thresholds: list[CalibrationStep]
    """Each threshold tried, tightest first."""
    failed: list[FailedMesh]
    """Changed copies that could not be rendered. They are left out of the recall."""
