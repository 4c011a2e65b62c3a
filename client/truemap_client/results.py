"""The service's answers as typed objects. Its `/docs` describe every field."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from truemap_client.text import number, table

T = TypeVar("T")
Floats = NDArray[np.floating[Any]]
Interval = tuple[float, float]


@dataclass(frozen=True)
class FailedMesh:
    id: str
    detail: str


@dataclass(frozen=True)
class SetInfo:
    """A set. After a write, the counts say what the write did."""

    name: str
    n: int
    dim: int
    metric: str
    revision: int
    recipe: dict[str, Any] | None
    calibrated_similarity: float | None
    failed: list[FailedMesh]
    added: int = 0
    unchanged: int = 0
    replaced: int = 0
    deleted: int = 0


@dataclass(frozen=True)
class Rows:
    vectors: Floats
    ids: list[str] = field(repr=False)
    labels: list[str | None] | None = field(repr=False)
    metric: str
    recipe: dict[str, Any] | None


@dataclass(frozen=True)
class Embedding:
    set: str
    n: int
    revision: int
    embedded: int
    cached: int
    failed: list[FailedMesh]


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    status: str
    progress: dict[str, Any]
    error: dict[str, Any] | None
    result: dict[str, Any] | None = field(repr=False)

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


@dataclass(frozen=True)
class Scores:
    trustworthiness: dict[int, float | None]
    continuity: dict[int, float | None]
    neighbor_recall: dict[int, float | None]
    exact: bool
    trustworthiness_interval: dict[int, Interval] | None
    continuity_interval: dict[int, Interval] | None
    neighbor_recall_interval: dict[int, Interval] | None
    spearman: float | None
    pearson: float | None
    pairs: int
    pairs_exact: bool
    spearman_interval: Interval | None
    pearson_interval: Interval | None


@dataclass(frozen=True)
class Drift:
    seeds: list[int]
    start: str
    mean: float
    relative: float
    raw_mean: float
    by_label: dict[str, float]
    raw_by_label: dict[str, float]


@dataclass(frozen=True)
class Separability:
    neighbor_share: float
    auc: dict[str, float | None]


@dataclass(frozen=True)
class Classes:
    neighbor_share: float
    focus: Separability | None


@dataclass(frozen=True)
class Projection:
    name: str
    method: str
    params: dict[str, Any]
    seconds: float
    coordinates: Floats | None = field(repr=False)
    scores: Scores
    drift: Drift | None
    classes: Classes | None
    explained_variance_ratio: list[float] | None
    kl_divergence: float | None
    stress: float | None
    stress_by_iteration: list[float] | None = field(repr=False)
    stopped: str | None
    notes: list[str]


@dataclass(frozen=True, repr=False)
class Report:
    """`report["tsne"]` is a layout by name, and printing a report gives its scores as a table."""

    job: str
    n: int
    n_distinct: int
    dim: int
    metric: str
    ids: list[str] | None
    labels: list[str | None] | None
    classes: Classes | None
    projections: list[Projection]
    figures: list[str]
    provenance: dict[str, Any]

    def __getitem__(self, name: str) -> Projection:
        return {projection.name: projection for projection in self.projections}[name]

    def nearest_k(self, wanted: int) -> int:
        """Of the neighbourhood sizes that were scored, the one nearest to `wanted`."""
        return min(self.projections[0].scores.trustworthiness, key=lambda k: abs(k - wanted))

    def __repr__(self) -> str:
        k = self.nearest_k(10)
        rows = [
            [
                each.name,
                *map(
                    number, (each.scores.trustworthiness[k], each.scores.continuity[k], each.scores.spearman)
                ),
                number(each.drift.relative if each.drift else None),
                f"{each.seconds:.2f}",
            ]
            for each in self.projections
        ]
        header = ["Layout", f"Trust @{k}", f"Continuity @{k}", "Spearman", "Seed drift", "Seconds"]
        notes = [f"{each.name}: {note}" for each in self.projections for note in each.notes]
        title = f"{self.n} x {self.dim} vectors, {self.n_distinct} distinct, {self.metric} (job {self.job})"
        return "\n".join([title, "", table(header, rows), *notes])


def parsed(kind: type[T], fields_sent: Mapping[str, Any]) -> T:
    """A result from its JSON. Fields that a newer service adds are passed over."""
    return _convert(kind, fields_sent)


def _convert(kind: Any, value: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _convert(arguments[0], value)
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            **{
                each.name: _convert(each.type, value[each.name])
                for each in fields(kind)
                if each.name in value
            }
        )
    if kind == Floats:
        return np.asarray(value, dtype=float)
    if origin is dict:
        return {arguments[0](key): _convert(arguments[1], each) for key, each in value.items()}
    if origin is list and is_dataclass(arguments[0]):
        return [_convert(arguments[0], each) for each in value]
    return tuple(value) if origin is tuple else value
