"""The service's answers as typed objects. Its `/docs` describe every field."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from types import SimpleNamespace, UnionType
from typing import Any, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from truemap_client.errors import TruemapError
from truemap_client.frames import Tabular
from truemap_client.text import number, printable, some

T = TypeVar("T")
Floats = NDArray[np.floating[Any]]
Interval = tuple[float, float]


class Scores(SimpleNamespace):
    """Each of the service's scores is an attribute, as is its interval: `spearman`, `spearman_interval`.

    A score of neighbourhoods is a dict by their size k, as in `trustworthiness[10]`.
    """

    def value(self, name: str, k: int) -> float | None:
        """Of any score. One that does not depend on `k` ignores it."""
        names = [each for each in vars(self) if f"{each}_interval" in vars(self)]
        if name not in names:
            raise TruemapError(f"There is no score {name!r}, only {', '.join(names)}.")
        value = vars(self)[name]
        return value[k] if isinstance(value, dict) else value


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None

    def __str__(self) -> str:
        return number(self.value, 2) + (" ({:.2f} to {:.2f})".format(*self.interval) if self.interval else "")


@dataclass(frozen=True)
class FailedMesh:
    id: str
    detail: str


@dataclass(frozen=True)
class ColumnsRead:
    id: str | None
    label: str | None
    vector: list[str]
    ignored: list[str]
    other: list[str] = field(default_factory=list)
    encoding: str | None = None

    def __str__(self) -> str:
        roles = {
            "ids": self.id,
            "labels": self.label,
            "vectors": ", ".join(self.vector),
            "kept with the rows": ", ".join(some(self.other)),
            "unused": ", ".join(some(self.ignored)),
        }
        line = "Columns: " + "; ".join(f"{names} ({role})" for role, names in roles.items() if names)
        return printable(f"{line}. The text was taken for {self.encoding}." if self.encoding else line)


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
    model: str | None = None
    other_columns: list[str] = field(default_factory=list)
    added: int = 0
    unchanged: int = 0
    replaced: int = 0
    deleted: int = 0
    columns: ColumnsRead | None = None


@dataclass(frozen=True, repr=False)
class Rows(Tabular):
    vectors: Floats
    ids: list[str]
    labels: list[str | None] | None
    metric: str
    recipe: dict[str, Any] | None
    model: str | None = None
    other_columns: dict[str, list[Any]] = field(default_factory=dict)

    def __repr__(self) -> str:
        beside = ["ids", *(["labels"] if self.labels else []), *self.other_columns]
        n, dim = self.vectors.shape
        return printable(f"{n} x {dim} vectors, {self.metric}, with {', '.join(some(beside))}")

    def _columns(self) -> dict[str, Any]:
        labels = {"label": self.labels} if self.labels else {}
        return {"id": self.ids, **labels, **self.other_columns, "vector": list(self.vectors)}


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
    created_at: str = ""
    name: str | None = None
    verdict: str | None = None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


def parsed(kind: type[T], fields_sent: Mapping[str, Any]) -> T:
    """A result from its JSON. Fields that a newer service adds are passed over."""
    return _convert(kind, fields_sent)


def _convert(kind: Any, value: Any) -> Any:
    origin = get_origin(kind)
    arguments = get_args(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _convert(arguments[0], value)
    if isinstance(kind, type) and is_dataclass(kind):
        sent = [each for each in fields(kind) if each.name in value]
        return kind(**{each.name: _convert(each.type, value[each.name]) for each in sent})
    if kind is Scores:
        return Scores(**{name: _score(each) for name, each in value.items()})
    if kind == Floats:
        return np.asarray(value, dtype=float)
    if origin is dict:
        return {arguments[0](key): _convert(arguments[1], each) for key, each in value.items()}
    if origin is list and is_dataclass(arguments[0]):
        return [_convert(arguments[0], each) for each in value]
    return tuple(value) if origin is tuple else value


def _score(value: Any) -> Any:
    """JSON has text for each k, and a list for an interval."""
    if isinstance(value, dict):
        return {int(k): _score(each) for k, each in value.items()}
    return tuple(value) if isinstance(value, list) else value
