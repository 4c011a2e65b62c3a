"""What a report keeps beside its JSON result, for exports and figures."""

from dataclasses import dataclass, field, fields
from typing import Any

from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import NotFound, quoted
from truemap.contract.scores import NEIGHBOR_SCORES
from truemap.tables.bundle import pack, unpack

LayoutArrays = dict[str, NDArray[Any]]
"""By row: `coordinates`, each score by k under its `column_name`, `error`, `drift`,
`island` and `group`. By run and class:
`centroids` and `aligned_centroids`. By pair: `pair_distances`. For PCA, its `basis` and `mean`."""

BY_ROW = (*(score.name for score in NEIGHBOR_SCORES), "error", "drift", "island", "group")
DATA_SCORES = ("outlier_score", "label_doubt")


def column_name(score: str, k: int) -> str:
    return f"{score}_{k}"


@dataclass(frozen=True)
class Overview:
    """What the page shows of the original space."""

    rows: Indices
    """The rows that are shown: all, or a sample. The other fields count among these."""
    neighbors: Indices
    """(rows, k) each one's nearest other vectors, by their first rows."""
    first_copy: Indices
    """For each, the first row with the same vector."""


@dataclass(frozen=True)
class ReportArrays:
    ids: list[str]
    labels: list[str | None]
    pair_rows: Indices
    """A sample of pairs, as (pairs, 2) row numbers."""
    pair_distances: Floats
    layouts: dict[str, LayoutArrays]
    overview: Overview | None
    data_scores: LayoutArrays = field(default_factory=dict)
    """By row, those of `DATA_SCORES` that the report has."""

    def layout(self, name: str) -> LayoutArrays:
        if name not in self.layouts:
            raise NotFound(
                f"The job has no layout named {quoted(name)}, only {quoted(list(self.layouts), 500)}."
            )
        return self.layouts[name]

    def point_scores(self, name: str) -> LayoutArrays:
        own = {column: values for column, values in self.layout(name).items() if column.startswith(BY_ROW)}
        return own | self.data_scores

    def to_bytes(self) -> bytes:
        arrays = {
            f"{index}/{column}": values
            for index, layout in enumerate(self.layouts.values())
            for column, values in layout.items()
        }
        arrays |= vars(self.overview) if self.overview else {}
        arrays |= self.data_scores
        texts = {"ids": self.ids, "labels": self.labels, "layouts": list(self.layouts)}
        return pack(texts, {"pair_rows": self.pair_rows, "pair_distances": self.pair_distances, **arrays})

    @classmethod
    def from_bytes(cls, data: bytes) -> "ReportArrays":
        texts, arrays = unpack(data)
        pair_rows = arrays.pop("pair_rows").astype(int)
        pair_distances = arrays.pop("pair_distances")
        shown = {
            each.name: arrays.pop(each.name).astype(int) for each in fields(Overview) if each.name in arrays
        }
        data_scores = {name: arrays.pop(name) for name in DATA_SCORES if name in arrays}
        layouts: dict[str, LayoutArrays] = {name: {} for name in texts["layouts"]}
        for key, values in arrays.items():
            index, column = key.split("/")
            layouts[texts["layouts"][int(index)]][column] = values
        return cls(
            texts["ids"],
            texts["labels"],
            pair_rows,
            pair_distances,
            layouts,
            Overview(**shown) if shown else None,
            data_scores,
        )
