"""The results of comparisons as typed objects. The service's `/docs` describe every field."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from truemap_client.diagnoses import DataWarning
from truemap_client.excerpts import Excerpts
from truemap_client.findings import Agreement, Rule, Verdict
from truemap_client.frames import Tabular, columns_of
from truemap_client.results import Estimate, Floats
from truemap_client.text import html_table, printable

ROWS_SHOWN = 3


@dataclass(frozen=True)
class Side:
    name: str | None
    n: int
    dim: int
    warnings: list[DataWarning]


@dataclass(frozen=True)
class AccuracyChange(Estimate):
    before: float
    after: float
    rows: int


@dataclass(frozen=True)
class ClassChange(AccuracyChange):
    label: str


@dataclass(frozen=True)
class MovedRow:
    id: str
    neighbors_kept: float
    score: float


@dataclass(frozen=True)
class ModelChange:
    n: int
    neighbors_kept: Estimate
    moved: list[MovedRow] = field(repr=False)
    accuracy_change: AccuracyChange | None
    by_class: list[ClassChange] = field(repr=False)
    worse: list[str]
    better: list[str]
    matching_threshold: Agreement | None


@dataclass(frozen=True)
class LabelShare:
    label: str
    before: float
    after: float


@dataclass(frozen=True)
class Region:
    change: str
    before: float
    after: float
    p_value: float
    labels: list[LabelShare]
    examples: list[str]


@dataclass(frozen=True)
class Shift:
    p_value: float
    effect_size: Estimate
    regions: list[Region]
    sampled: bool


@dataclass(frozen=True, repr=False)
class Picture:
    ids: list[str]
    labels: list[str | None]
    coordinates: Floats
    marks: list[int]


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    """Printing a comparison gives its findings. It is true only if it passed."""

    job: str
    verdict: Verdict
    rules: list[Rule]
    kind: str
    summary: list[str]
    set: Side
    other: Side
    model_change: ModelChange | None
    shift: Shift | None
    layouts: list[Picture]
    other_columns: list[str]
    excerpts: Excerpts = field(default_factory=Excerpts)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def showing(self, columns: Collection[str]) -> "Comparison":
        """This comparison, with the excerpts of only these columns."""
        return replace(self, excerpts=self.excerpts.only(columns))

    def __repr__(self) -> str:
        return self.showing(self.excerpts.wordiest()).text()

    def text(self) -> str:
        """With every column of the excerpts. Printing shows only the one with the most words."""
        lines = [self._title(), *map(str, self.rules), *self.summary]
        if self.model_change and self.model_change.moved:
            lines.append("The rows whose old neighbours are now farthest away:")
            lines += [self.excerpts.line(row.id) for row in self.model_change.moved[:ROWS_SHOWN]]
        for region in self.shift.regions[:ROWS_SHOWN] if self.shift else []:
            side = "old" if region.change == "shrank" else "new"
            lines.append(f"Rows of the {side} set, where {region.before:.1%} became {region.after:.1%}:")
            lines += [self.excerpts.line(row_id, side == "new") for row_id in region.examples[:ROWS_SHOWN]]
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        rules = [[rule.measure, rule.verdict, rule.detail] for rule in self.rules]
        findings = html_table("", ["Findings"], [[each] for each in self.summary])
        return html_table(self._title(), ["Rule", "Outcome", "Why"], rules) + findings

    def _columns(self) -> dict[str, Any]:
        """A row for each region that changed, or for each class, or else for each row that moved."""
        change = self.model_change
        rows: list[Any] = self.shift.regions if self.shift else []
        return columns_of([asdict(row) for row in (change and (change.by_class or change.moved)) or rows])

    def _title(self) -> str:
        old, new = (f"{side.name or 'vectors'} ({side.n} x {side.dim})" for side in (self.set, self.other))
        return f"{self.verdict.upper()}: from {old} to {new}"
