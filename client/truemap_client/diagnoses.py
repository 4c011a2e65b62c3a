"""A report's `data` as typed objects. The service's `/docs` describe every field."""

from dataclasses import dataclass

from truemap_client.results import Estimate
from truemap_client.text import printable


@dataclass(frozen=True)
class Spread:
    low: float
    median: float
    high: float


@dataclass(frozen=True)
class DataWarning:
    code: str
    message: str


@dataclass(frozen=True)
class Health:
    effective_rank: float
    random_similarity: Spread | None
    neighbor_similarity: Spread | None
    norms: Spread
    hubness: float | None
    warnings: list[DataWarning]


@dataclass(frozen=True)
class Outlier:
    id: str
    score: float


@dataclass(frozen=True)
class SuspectLabel:
    id: str
    label: str
    suggested: str
    score: float


@dataclass(frozen=True)
class ClassAccuracy(Estimate):
    label: str
    rows: int


@dataclass(frozen=True)
class Confusion:
    a: str
    b: str
    rows: int


@dataclass(frozen=True, repr=False)
class Data:
    """Printing it gives its `summary`."""

    summary: list[str]
    health: Health
    outliers: list[Outlier]
    n_outliers: int
    accuracy: Estimate | None
    by_class: list[ClassAccuracy]
    confused: list[Confusion]
    suspect_labels: list[SuspectLabel]
    n_suspect_labels: int

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.summary))
