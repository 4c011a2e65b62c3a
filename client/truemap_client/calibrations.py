"""The results of calibrations as typed objects. The service's `/docs` describe every field."""

from dataclasses import dataclass
from typing import Any

from truemap_client.frames import Tabular, columns_of
from truemap_client.results import Estimate, FailedMesh
from truemap_client.text import html_table, printable, some, table


@dataclass(frozen=True)
class CalibrationStep:
    min_similarity: float
    recall: dict[str, Estimate]
    merged_pairs: int
    merged_share: float


@dataclass(frozen=True, repr=False)
class Calibration(Tabular):
    job: str
    recommended: float
    sample: int
    thresholds: list[CalibrationStep]
    failed: list[FailedMesh]

    def __repr__(self) -> str:
        lines = [
            f"Recall of changed copies of {self.sample} meshes, with 95% intervals:",
            "",
            table(*self._table()),
            "",
        ]
        lines += some([printable(f"Failed {each.id}: {each.detail}") for each in self.failed])
        return "\n".join(
            [
                *lines,
                f"Recommended, and now the default for vectors checked against the set: {self.recommended:g}",
            ]
        )

    def _repr_html_(self) -> str:
        return html_table(f"Recall of changed copies. Recommended: {self.recommended:g}", *self._table())

    def _table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Similarity", *self.thresholds[0].recall, "Pairs merged"]
        rows = [
            [f"{step.min_similarity:g}", *map(str, step.recall.values()), str(step.merged_pairs)]
            for step in self.thresholds
        ]
        return header, rows

    def _columns(self) -> dict[str, Any]:
        """A row for each threshold."""
        return columns_of(
            [
                {"min_similarity": step.min_similarity, "merged_pairs": step.merged_pairs}
                | {f"recall_{change}": recall.value for change, recall in step.recall.items()}
                for step in self.thresholds
            ]
        )


@dataclass(frozen=True)
class PairCalibrationStep:
    min_similarity: float
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True, repr=False)
class PairCalibration(Tabular):
    job: str
    recommended: float | None
    n_duplicates: int
    n_distinct: int
    thresholds: list[PairCalibrationStep]
    set: str | None = None
    """The stored set whose checks now default to `recommended`."""

    def __repr__(self) -> str:
        return "\n\n".join([self._title(), table(*self._table()), self._advice()])

    def _repr_html_(self) -> str:
        return html_table(f"{self._title()} {self._advice()}", *self._table())

    def _title(self) -> str:
        return f"{self.n_duplicates} pairs of duplicates and {self.n_distinct} others, with 95% intervals."

    def _advice(self) -> str:
        if self.recommended is None:
            return "No threshold is recommended, since each merges too many pairs that are not duplicates."
        default = ", and now the default for vectors checked against the set" if self.set else ""
        return f"Recommended{default}: {self.recommended}"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = [[str(step.min_similarity), str(step.precision), str(step.recall)] for step in self.thresholds]
        return ["Similarity", "Precision", "Recall"], rows

    def _columns(self) -> dict[str, Any]:
        """A row for each threshold."""
        return {
            "min_similarity": [step.min_similarity for step in self.thresholds],
            "precision": [step.precision.value for step in self.thresholds],
            "recall": [step.recall.value for step in self.thresholds],
        }
