"""The results of comparisons."""

from typing import Literal

from pydantic import Field

from truemap.contract.check_results import Agreement, Rule, Verdict
from truemap.contract.comparison_requests import ComparisonKind
from truemap.contract.diagnoses import DataWarning
from truemap.contract.schema import Schema, example, part
from truemap.contract.scores import Estimate


class Side(Schema):
    """One of the two sets."""

    model_config = example(name="old-model", n=3000, dim=384, warnings=[])

    name: str | None
    """The stored set, or null for vectors sent along."""
    n: int
    """Rows."""
    dim: int
    """Numbers in each vector."""
    warnings: list[DataWarning]
    """What about its vectors will mislead."""


class AccuracyChange(Estimate):
    """The change in the share of the rows whose nearest has their label. Below 0, the other is worse."""

    model_config = example(value=-0.026, interval=[-0.04, -0.012], before=0.885, after=0.859, rows=3000)

    before: float
    """The accuracy in the first set."""
    after: float
    """The accuracy in the other."""
    rows: int
    """The distinct labelled rows that this rests on."""


class ClassChange(AccuracyChange):
    """The change in one class's accuracy."""

    model_config = example(**part(AccuracyChange), label="cup")

    label: str
    """The class."""


class MovedRow(Schema):
    """A row whose surroundings changed."""

    model_config = example(id="q17", neighbors_kept=0.0, score=0.9)

    id: str
    """The row."""
    neighbors_kept: float
    """The share of its ten nearest that it keeps."""
    score: float
    """The median rank in the other set of its ten nearest in the first, over the number of rows."""


class ModelChange(Schema):
    """The same rows under two models."""

    model_config = example(n=3000, neighbors_kept=part(Estimate), moved=[part(MovedRow)])

    n: int
    """The rows that both sets have."""
    neighbors_kept: Estimate
    """The share of a row's ten nearest that are the same in both."""
    moved: list[MovedRow]
    """Up to 100 rows that moved most. Above 20,000 rows, they are from a sample."""
    accuracy_change: AccuracyChange | None = None
    """Null without two classes of two rows."""
    by_class: list[ClassChange] = Field(default_factory=list)
    """The same for each class, the greatest loss first."""
    worse: list[str] = Field(default_factory=list)
    """The classes whose whole interval is below 0."""
    better: list[str] = Field(default_factory=list)
    """The classes whose whole interval is above 0."""
    matching_threshold: Agreement | None = None
    """The threshold in the other set that best finds the pairs that the request's finds in the first."""


class LabelShare(Schema):
    """The share of each set that has one label and lies in one region."""

    model_config = example(label="card", before=0.05, after=0.2)

    label: str
    """The label."""
    before: float
    """In the first set."""
    after: float
    """In the other."""


class Region(Schema):
    """A part of the space whose share of the rows changed by more than chance would."""

    model_config = example(
        change="grew", before=0.14, after=0.34, p_value=0.0005, labels=[part(LabelShare)], examples=["q17"]
    )

    change: Literal["grew", "shrank", "new"]
    """It is `new` if the first set has next to nothing there."""
    before: float
    """Its share of the first set."""
    after: float
    """Its share of the other."""
    p_value: float
    """The chance of so large a change in any region, if nothing had changed."""
    labels: list[LabelShare]
    """The labels that account for most of the change, if both sets have labels."""
    examples: list[str]
    """The ids of rows near its middle: of the first set if it shrank, and else of the other."""


class Shift(Schema):
    """Whether different rows under one model come from one distribution."""

    model_config = example(p_value=0.0005, effect_size=part(Estimate), regions=[part(Region)], sampled=False)

    p_value: float
    """The chance of so large a difference, if the rows had been dealt to the two sets at random."""
    effect_size: Estimate
    """How well a row's place tells its set: 0 if not at all, and 1 if always. It is 2 * AUC - 1."""
    regions: list[Region]
    """Where the shares changed, the greatest change first."""
    sampled: bool
    """Whether a set had over 2,500 rows, so that this rests on a sample."""


class Picture(Schema):
    """Some of one set's rows, drawn so that the two sets' pictures can be laid side by side."""

    model_config = example(ids=["a"], labels=["cup"], coordinates=[[0.1, 2.3]], marks=[0])

    ids: list[str]
    """The rows."""
    labels: list[str | None]
    """Their labels."""
    coordinates: list[list[float]]
    """Their places in a UMAP layout."""
    marks: list[int]
    """For each, its place among `shift.regions` or among `model_change.worse`, or -1."""


class Comparison(Schema):
    """The result of a comparison."""

    model_config = example(
        verdict="fail",
        rules=[part(Rule)],
        kind="different_rows",
        summary=["The two sets differ (p = 0.0005)."],
        set=part(Side),
        other=part(Side),
        shift=part(Shift),
        layouts=[part(Picture), part(Picture)],
    )

    verdict: Verdict
    """`fail` if any rule fails, else `inconclusive` if any is, else `pass`."""
    rules: list[Rule]
    """Each rule and its outcome."""
    kind: ComparisonKind
    """What the two sets were taken for."""
    summary: list[str]
    """The findings in plain sentences."""
    set: Side
    """The old or earlier set."""
    other: Side
    """The new or later one."""
    model_change: ModelChange | None = None
    """For the same rows."""
    shift: Shift | None = None
    """For different rows."""
    layouts: list[Picture]
    """Of the first set and of the other, with up to 2,500 rows each."""
    other_columns: list[str] = Field(default_factory=list)
    """The other columns of the two sets. Their values for the rows named here are in the job's `excerpts`."""
