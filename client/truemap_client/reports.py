"""The results of reports as typed objects. The service's `/docs` describe every field."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from truemap_client.diagnoses import Data
from truemap_client.errors import TruemapError
from truemap_client.excerpts import Excerpts
from truemap_client.frames import Tabular, axes_of, columns_of
from truemap_client.results import ColumnsRead, Floats, Scores
from truemap_client.text import html_table, number, printable, table

ROWS_SHOWN = 3
USES = {
    "cluster_triage": "Finding groups",
    "reading_neighbors": "Reading neighbours",
    "comparing_distances": "Comparing distances",
    "class_separation": "Class separation",
}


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
class PairMatrix:
    labels: list[str]
    separability: Floats


@dataclass(frozen=True)
class Classes:
    accuracy: float
    neighbor_share: float
    neighborhood_hit: dict[int, float]
    pairs: PairMatrix = field(repr=False)
    focus: Separability | None


@dataclass(frozen=True)
class ClassPair:
    a: str
    b: str
    original: float
    drawn: float


@dataclass(frozen=True)
class RareClass:
    label: str
    rows: int
    fate: Literal["scattered", "swallowed"]
    among: str
    original: float
    drawn: float


@dataclass(frozen=True)
class DrawnClasses(Classes):
    merged: list[ClassPair]
    parted: list[ClassPair]
    rare: list[RareClass]


@dataclass(frozen=True)
class UseVerdict:
    answer: Literal["yes", "caveat", "no"]
    evidence: dict[str, float | None]
    reason: str


@dataclass(frozen=True)
class Members:
    group: int
    size: int
    labels: dict[str, int]


@dataclass(frozen=True)
class Island(Members):
    island: int
    status: Literal["apart", "touching", "cut", "mixed"]
    belongs_with: list[int]
    hides: list[Members]
    purity: float
    neighbors_inside: float
    gap: float | None


@dataclass(frozen=True)
class AcrossSeeds:
    islands: float
    groups: float


@dataclass(frozen=True)
class Groups:
    drawn: int
    real: int
    hidden: int
    islands: list[Island] = field(repr=False)
    across_seeds: AcrossSeeds | None
    sampled: bool


@dataclass(frozen=True)
class PointScore:
    id: str
    trustworthiness: float
    continuity: float
    drift: float | None


@dataclass(frozen=True)
class LayoutPair:
    a: str
    b: str
    shared_neighbors: float | None
    spearman: float | None


@dataclass(frozen=True)
class Sweep:
    name: str
    layouts: list[str]
    best: dict[str, str | None]
    agreement: list[LayoutPair]


@dataclass(frozen=True, repr=False)
class Projection(Tabular):
    job: str
    name: str
    method: str
    params: dict[str, Any]
    seconds: float
    coordinates: Floats | None = field(repr=False)
    scores: Scores
    verdicts: dict[str, UseVerdict]
    worst: list[PointScore]
    drift: Drift | None
    classes: DrawnClasses | None
    explained_variance_ratio: list[float] | None
    kl_divergence: float | None
    stress: float | None
    stress_by_iteration: list[float] | None = field(repr=False)
    stopped: str | None
    notes: list[str]
    groups: Groups | None = None
    off_frame: list[str] = field(default_factory=list)
    ids: list[str] | None = field(default=None, metadata={"json": False})
    labels: list[str | None] | None = field(default=None, metadata={"json": False})
    """The report's, whose JSON has them once for all layouts."""

    def __repr__(self) -> str:
        answers = (
            f"  {USES.get(use, use)}: {each.answer}. {each.reason}" for use, each in self.verdicts.items()
        )
        return "\n".join(map(printable, [f"{self.name} (job {self.job})", *answers, *self.notes]))

    def _columns(self) -> dict[str, Any]:
        """A row for each of the source's, in its order."""
        if self.coordinates is None or self.ids is None:
            raise TruemapError("This result has no coordinates. Fetch them with client.layout(job, name).")
        return {
            "id": self.ids,
            **({"label": self.labels} if self.labels else {}),
            **axes_of(self.coordinates),
        }

    def _repr_html_(self) -> str:
        rows = [
            [USES.get(use, use), verdict.answer, verdict.reason] for use, verdict in self.verdicts.items()
        ]
        return html_table(self.name, ["Use", "Answer", "Why"], rows)


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """`report["tsne"]` is a layout by name, and printing a report gives its scores and verdicts."""

    job: str
    n: int
    n_distinct: int
    dim: int
    metric: str
    ids: list[str] | None
    labels: list[str | None] | None
    columns: ColumnsRead | None
    classes: Classes | None
    projections: list[Projection]
    best: dict[str, str | None]
    baseline: Scores | None
    sweeps: list[Sweep]
    figures: list[str]
    provenance: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    data: Data | None = None
    other_columns: list[str] = field(default_factory=list)
    excerpts: Excerpts = field(default_factory=Excerpts)

    def __getitem__(self, name: str) -> Projection:
        layouts = {projection.name: projection for projection in self.projections}
        if name not in layouts:
            raise KeyError(f"There is no layout named {name!r}, only {', '.join(layouts)}.")
        return layouts[name]

    def nearest_k(self, wanted: int) -> int:
        """Of the neighbourhood sizes that were scored, the one nearest to `wanted`."""
        return min(self.projections[0].scores.trustworthiness, key=lambda k: abs(k - wanted))

    def showing(self, columns: Collection[str]) -> "Report":
        """This report, with the excerpts of only these columns."""
        return replace(self, excerpts=self.excerpts.only(columns))

    def __repr__(self) -> str:
        return self.showing(self.excerpts.wordiest()).summary()

    def summary(self, scores: Sequence[str] = ()) -> str:
        """What printing shows, with every column of the excerpts. `scores` names more scores to show."""
        notes = [
            printable(f"{each.name}: {note}")
            for each in self.projections
            for note in [_first_sentence(each.verdicts["cluster_triage"].reason), *each.notes]
        ]
        notes += self.notes
        notes += [str(self.columns)] if self.columns else []
        tables = [table(*self._scores(scores)), table(*self.verdict_table())]
        parts = [self._title(), self.data, self._listed_rows(), *tables]
        return "\n\n".join([*map(str, filter(None, parts)), "\n".join(notes)])

    def _repr_html_(self) -> str:
        data = html_table("", ["The data"], [[each] for each in self.data.summary]) if self.data else ""
        return (
            data + html_table(self._title(), *self._scores()) + html_table("Fit for", *self.verdict_table())
        )

    def verdict_table(self) -> tuple[list[str], list[list[str]]]:
        """A header, and a row of answers for each layout."""

        def cell(layout: Projection, use: str) -> str:
            answer = layout.verdicts[use].answer
            is_best = self.best[use] == layout.name and answer != "no" and len(self.projections) > 1
            return f"{answer} (best)" if is_best else answer

        rows = [[each.name, *(cell(each, use) for use in self.best)] for each in self.projections]
        return ["Layout", *(USES.get(use, use) for use in self.best)], rows

    def _columns(self) -> dict[str, Any]:
        """A row for each layout. A score of neighbourhoods has a column for each k, as `continuity_10`."""
        records = []
        for layout in self.projections:
            record: dict[str, Any] = {"name": layout.name, "method": layout.method}
            for name, value in vars(layout.scores).items():
                if f"{name}_interval" in vars(layout.scores):
                    is_by_k = isinstance(value, dict)
                    record |= {f"{name}_{k}": value[k] for k in value} if is_by_k else {name: value}
            record["seed_drift"] = layout.drift.relative if layout.drift else None
            records.append(record | {use: verdict.answer for use, verdict in layout.verdicts.items()})
        return columns_of(records)

    def _listed_rows(self) -> str:
        """The texts of the rows that the data's summary speaks of."""
        if not (self.data and self.excerpts.batch):
            return ""
        lines = ["The worst outliers:"] if self.data.outliers else []
        lines += [self.excerpts.line(row.id) for row in self.data.outliers[:ROWS_SHOWN]]
        lines += ["The most doubtful labels:"] if self.data.suspect_labels else []
        for row in self.data.suspect_labels[:ROWS_SHOWN]:
            labels = printable(f"labelled {row.label!r}, among {row.suggested!r}")
            lines.append(f"{self.excerpts.line(row.id)}  ({labels})")
        return "\n".join(lines)

    def _title(self) -> str:
        return f"{self.n} x {self.dim} vectors, {self.n_distinct} distinct, {self.metric} (job {self.job})"

    def _scores(self, more: Sequence[str] = ()) -> tuple[list[str], list[list[str]]]:
        k = self.nearest_k(10)
        titles = {"trustworthiness": f"Trust @{k}", "continuity": f"Continuity @{k}", "spearman": "Spearman"}
        titles |= {name: name for name in more if name not in titles}

        def cells(scores: Scores) -> list[str]:
            return [number(scores.value(name, k)) for name in titles]

        rows = []
        for each in self.projections:
            drift = each.drift.relative if each.drift else None
            groups = [str(each.groups.drawn), str(each.groups.real)] if each.groups else ["-", "-"]
            rows.append([each.name, *cells(each.scores), number(drift), *groups, f"{each.seconds:.2f}"])
        if self.baseline:
            rows.append(["(random projection)", *cells(self.baseline), *"----"])
        return ["Layout", *titles.values(), "Seed drift", "Islands", "Real groups", "Seconds"], rows


def _first_sentence(text: str) -> str:
    return text.partition(". ")[0].removesuffix(".") + "."
