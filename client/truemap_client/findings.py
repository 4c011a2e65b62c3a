"""The results of checks and calibrations as typed objects. The service's `/docs` describe every field."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from truemap_client.errors import TruemapError
from truemap_client.lists import OwnNames
from truemap_client.reports import Projection
from truemap_client.results import ColumnsRead, FailedMesh, Interval
from truemap_client.text import html_table, number, printable, table

Verdict = Literal["pass", "fail", "inconclusive"]
LINES_SHOWN = 10


@dataclass(frozen=True)
class Threshold:
    min_similarity: float | None
    max_distance: float | None

    def __str__(self) -> str:
        return (
            f"distance {self.max_distance:.6g}"
            if self.min_similarity is None
            else f"similarity {self.min_similarity:.6g}"
        )


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None

    def __str__(self) -> str:
        return number(self.value, 2) + (" ({:.2f} to {:.2f})".format(*self.interval) if self.interval else "")


@dataclass(frozen=True)
class Rule(Estimate):
    measure: str
    min: float | None
    max: float | None
    verdict: Verdict
    detail: str


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    similarity: float | None
    distance: float | None


@dataclass(frozen=True)
class PairList:
    n_pairs: int
    pairs: list[Pair]
    all_pairs: str


@dataclass(frozen=True)
class PairCount(Threshold):
    n_pairs: int


@dataclass(frozen=True)
class Matches(PairList):
    by_threshold: list[PairCount]
    just_inside: list[Pair]
    just_outside: list[Pair]


@dataclass(frozen=True)
class Group:
    ids: list[str]
    weakest_similarity: float | None
    weakest_pair: Pair


@dataclass(frozen=True)
class Duplicates(Matches):
    groups: list[Group]


@dataclass(frozen=True)
class MeshFacts:
    size: float
    faces: int
    has_colors: bool


@dataclass(frozen=True, kw_only=True)
class MeshComparison:
    relation: str | None = None
    deviation: float | None = None
    scale: float | None = None
    meshes: list[MeshFacts] | None = None

    def measurements(self) -> str:
        if self.meshes is None or self.deviation is None:
            return str(self.relation)
        a, b = self.meshes
        return (
            f"{self.relation}, up to {self.deviation:.2%} apart; sizes {a.size:.4g} and {b.size:.4g}; "
            f"{a.faces:,} and {b.faces:,} faces"
        )


@dataclass(frozen=True)
class Review(MeshComparison):
    a: str
    b: str
    in_catalogue: bool


@dataclass(frozen=True)
class Dropped(MeshComparison):
    id: str
    reason: Literal["leak", "duplicate"]
    matched: str
    similarity: float | None
    distance: float | None
    label: str | None = None
    matched_label: str | None = None

    @property
    def has_label_conflict(self) -> bool:
        return bool(self.label and self.matched_label and self.label != self.matched_label)


@dataclass(frozen=True)
class Agreement:
    threshold: Threshold
    recall: Estimate
    precision: Estimate

    def __str__(self) -> str:
        return f"recall {self.recall} and precision {self.precision} at {self.threshold}"


@dataclass(frozen=True)
class Audit(Agreement):
    n_true_pairs: int
    best: Agreement | None
    lost: PairList
    invented: PairList


@dataclass(frozen=True)
class Reduction(Agreement):
    dimensions: int


@dataclass(frozen=True, repr=False)
class Check:
    """Printing a check gives a short summary. It is true only if it passed."""

    job: str
    verdict: Verdict
    rules: list[Rule]
    n: int
    metric: str
    columns: ColumnsRead | None
    threshold: Threshold | None
    keep: list[str]
    drop: list[Dropped]
    already_present: list[str]
    failed: list[FailedMesh]
    duplicates: Duplicates | None
    leaks: Matches | None
    projection: Projection | None
    audit: Audit | None
    reduction: Reduction | None
    notes: list[str]
    tolerance: float | None = None
    review: list[Review] = field(default_factory=list)
    id_prefix: str = ""
    rerun: bool = False
    undecided: list[str] = field(default_factory=list)
    label_conflicts: int = 0
    comparable: bool = True
    files: dict[str, list[Path]] = field(default_factory=dict)
    """For meshes, the paths to each file that was sent."""

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def keep_list(self) -> list[str]:
        """The paths, or the ids without their prefix, of all that must stay. Unread meshes are among them."""
        kept = [*self.keep, *self.already_present, *(each.id for each in self.failed)]
        return self._own_names().kept(kept, (each.id for each in self.drop))

    def drop_list(self) -> list[str]:
        """The paths, or the ids without their prefix, of what can be deleted."""
        return self._own_names().of(each.id for each in self.drop)

    def _own_names(self) -> OwnNames:
        names = OwnNames(self.id_prefix, self.files)
        if self.undecided:
            raise TruemapError(
                f"There is no list yet. The catalogue has {len(self.undecided)} of these rows with the same "
                f"id and content: {', '.join(_some(names.of(self.undecided)))}. If they are the very same "
                "items, give --same-id keep (same_id='keep'). If they are leaks, give --same-id drop."
            )
        return names

    def __repr__(self) -> str:
        lines = [self._title()]
        lines += [f"  {rule.verdict:<12} {rule.measure}: {rule.detail}" for rule in self.rules]
        if self.audit:
            lines.append(
                f"The copy has {self.audit}: "
                f"{self.audit.lost.n_pairs} pairs lost, {self.audit.invented.n_pairs} invented"
            )
            if self.audit.best and self.audit.best.threshold != self.audit.threshold:
                lines.append(f"At its best it has {self.audit.best}")
        if self.reduction:
            lines.append(f"A PCA needs {self.reduction.dimensions} dimensions, for {self.reduction}")
        lines += _some(
            [
                f"Drop {each.id}: {each.reason} of {each.matched} ({self._closeness(each)})"
                for each in self.drop
            ]
        )
        lines += _some(
            [
                f"Review {each.a} and {each.b}{' of the catalogue' * each.in_catalogue} "
                f"({each.measurements()})"
                for each in self.review
            ]
        )
        if self.label_conflicts:
            lines.append(f"{self.label_conflicts} of the rows to drop have another label than their match:")
        lines += _some(
            [
                f"  {each.id} is {each.label!r}, but {each.matched} is {each.matched_label!r}"
                for each in self.drop
                if each.has_label_conflict
            ]
        )
        lines += _some(
            [f"Undecided {each}: the catalogue has this id and content" for each in self.undecided]
        )
        lines += _some([f"Failed {each.id}: {each.detail}" for each in self.failed])
        for title, matches in (("Duplicate", self.duplicates), ("Leak", self.leaks)):
            if matches and matches.by_threshold and matches.by_threshold[-1].n_pairs:
                counted = (f"{each.n_pairs} at {str(each).split()[1]}" for each in matches.by_threshold)
                lines.append(f"{title} pairs: {', '.join(counted)}")
            for pair in matches.just_outside[:1] if matches else []:
                lines.append(
                    f"Nearest to being a {title.lower()}: {pair.a} and {pair.b} ({self._closeness(pair)})"
                )
        if self.columns:
            lines.append(str(self.columns))
        return "\n".join(
            map(printable, [*lines, *self.notes, *(self.projection.notes if self.projection else [])])
        )

    def _repr_html_(self) -> str:
        rows = [[rule.measure, rule.verdict, rule.detail] for rule in self.rules]
        return html_table(self._title(), ["Rule", "Outcome", "Why"], rows)

    def _title(self) -> str:
        counts = f"{len(self.keep)} to keep, {len(self.drop)} to drop"
        counts += f", {len(self.already_present)} already present" if self.already_present else ""
        if self.tolerance:
            return f"{self.verdict.upper()}: {self.n} rows, {counts}, {len(self.review)} pairs to review"
        return f"{self.verdict.upper()}: {self.n} rows" + (
            f" at {self.threshold}, {counts}" if self.threshold else ""
        )

    def _closeness(self, pair: Pair | Dropped) -> str:
        if isinstance(pair, Dropped) and pair.relation:  # its own figures first, as its name is
            return replace(pair, meshes=pair.meshes and pair.meshes[::-1]).measurements()
        by_similarity = self.threshold and self.threshold.min_similarity is not None
        return (
            f"similarity {number(pair.similarity, 4)}" if by_similarity else f"distance {pair.distance:.4g}"
        )


@dataclass(frozen=True)
class CalibrationStep:
    min_similarity: float
    recall: dict[str, Estimate]
    merged_pairs: int
    merged_share: float


@dataclass(frozen=True, repr=False)
class Calibration:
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
        lines += _some([printable(f"Failed {each.id}: {each.detail}") for each in self.failed])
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


def _some(lines: list[str]) -> list[str]:
    return (
        lines
        if len(lines) <= LINES_SHOWN
        else [*lines[:LINES_SHOWN], f"... and {len(lines) - LINES_SHOWN} more"]
    )
