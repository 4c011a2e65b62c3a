"""What a report says about the vectors themselves."""

from typing import Literal

from pydantic import Field

from truemap.contract.schema import Schema, example, part
from truemap.contract.scores import Estimate

MAX_LISTED_ROWS = 10_000


class Spread(Schema):
    """The range of a measure, without its extremes."""

    model_config = example(low=0.02, median=0.25, high=0.55)

    low: float
    """The 5th percentile."""
    median: float
    """The middle value."""
    high: float
    """The 95th percentile."""


class DataWarning(Schema):
    """Something about the vectors that will mislead."""

    model_config = example(code="collapsed", message="The vectors have collapsed: ...")

    code: Literal["collapsed", "dominant_column", "offset", "norms"]
    """Which fault it is, for programs."""
    message: str
    """What is wrong, and what to do."""


class Health(Schema):
    """The shape of the vectors as a whole, from up to 500 distinct ones."""

    model_config = example(
        effective_rank=31.5,
        random_similarity=part(Spread),
        neighbor_similarity=part(Spread),
        norms=part(Spread),
        hubness=0.8,
        warnings=[],
    )

    effective_rank: float
    """How many directions of equal variance would spread the vectors as evenly (the participation ratio)."""
    random_similarity: Spread | None
    """The cosine of random pairs. Null with fewer than two vectors that are distinct and not zero."""
    neighbor_similarity: Spread | None
    """The cosine of a vector and its nearest other."""
    norms: Spread
    """The vectors' lengths."""
    hubness: float | None
    """The skewness of how often a vector is among others' ten nearest. Above 3, a few are near to many."""
    warnings: list[DataWarning]
    """What will mislead."""


class Outlier(Schema):
    """A row that stands apart from all the others."""

    model_config = example(id="q17", score=2.1)

    id: str
    """The row."""
    score: float
    """Its distance to the nearest ordinary rows, over that distance for a typical row."""


class SuspectLabel(Schema):
    """A row whose label is probably wrong."""

    model_config = example(id="q17", label="cup", suggested="bowl", score=0.86)

    id: str
    """The row."""
    label: str
    """The label that it has."""
    suggested: str
    """The label that its neighbours have."""
    score: float
    """The share of its neighbours' votes that go to `suggested`, less the share for `label`."""


class ClassAccuracy(Estimate):
    """The share of a class's rows whose nearest labelled row has their label."""

    model_config = example(label="cup", rows=40, value=0.9, interval=[0.77, 0.96])

    label: str
    """The class."""
    rows: int
    """Its size."""


class Confusion(Schema):
    """Two classes whose rows are often each other's nearest."""

    model_config = example(a="bowl", b="cup", rows=9)

    a: str
    """One label."""
    b: str
    """The other."""
    rows: int
    """The rows of either whose nearest has the other label."""


class Data(Schema):
    """The vectors themselves, whatever the plots show."""

    model_config = example(
        summary=["No row stands out from the others."], health=part(Health), outliers=[], n_outliers=0
    )

    summary: list[str]
    """The findings in plain sentences, with the warnings first."""
    health: Health
    """Their shape as a whole."""
    outliers: list[Outlier]
    """The rows that really stand out, the worst first, up to 10,000."""
    n_outliers: int
    """How many there are."""
    accuracy: Estimate | None = None
    """The share of the labelled rows whose nearest has their label. Null without two classes of two rows."""
    by_class: list[ClassAccuracy] = Field(default_factory=list)
    """The same for each class of two or more rows, the worst first, up to 10,000."""
    confused: list[Confusion] = Field(default_factory=list)
    """The ten pairs of classes that are most often confused."""
    suspect_labels: list[SuspectLabel] = Field(default_factory=list)
    """The rows whose label is probably wrong, the surest first, up to 10,000."""
    n_suspect_labels: int = 0
    """How many there are."""
