"""The results of checks as typed objects. The service's `/docs` describe every field."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from truemap_client.diagnoses import DataWarning
from truemap_client.errors import TruemapError
from truemap_client.excerpts import Excerpts
from truemap_client.frames import Tabular
from truemap_client.lists import OwnNames
from truemap_client.reports import Projection
from truemap_client.results import ColumnsRead, Estimate, FailedMesh
from truemap_client.text import LINES_SHOWN, html_table, number, printable, some

Verdict = Literal["pass", "fail", "inconclusive"]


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
class Rule(Estimate):
    measure: str
    min: float | None
    max: float | None
    verdict: Verdict
    detail: str

    def __str__(self) -> str:
        return f"  {self.verdict:<12} {self.measure}: {self.detail}"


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
class Check(Tabular):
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
    updates: list[str] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    excerpts: Excerpts = field(default_factory=Excerpts)
    label_conflicts: int = 0
    comparable: bool = True
    warnings: list[DataWarning] = field(default_factory=list)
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
                f"There is no list yet. {len(self.undecided)} of these rows match the catalogue's row of the "
                f"same id: {', '.join(some(names.of(self.undecided)))}. If they are the very same items, "
                "give same_id='keep', or same_id='update' for new versions. If they are leaks, give "
                "same_id='drop'."
            )
        return names

    def showing(self, columns: Collection[str]) -> "Check":
        """This check, with the excerpts of only these columns."""
        return replace(self, excerpts=self.excerpts.only(columns))

    def __repr__(self) -> str:
        return self.showing(self.excerpts.wordiest()).summary()

    def summary(self) -> str:
        """With every column of the excerpts. Printing shows only the one with the most words."""
        lines = [self._title(), *(f"Warning: {warning.message}" for warning in self.warnings)]
        lines += map(str, self.rules)
        if self.audit:
            lines.append(
                f"The copy has {self.audit}: "
                f"{self.audit.lost.n_pairs} pairs lost, {self.audit.invented.n_pairs} invented"
            )
            if self.audit.best and self.audit.best.threshold != self.audit.threshold:
                lines.append(f"At its best it has {self.audit.best}")
        if self.reduction:
            lines.append(f"A PCA needs {self.reduction.dimensions} dimensions, for {self.reduction}")
        lines += self._drop_lines()
        lines += some(
            [
                f"Review {each.a} and {each.b}{' of the catalogue' * each.in_catalogue} "
                f"({each.measurements()})"
                for each in self.review
            ]
        )
        if self.label_conflicts:
            lines.append(f"{self.label_conflicts} of the rows to drop have another label than their match:")
        lines += some(
            [
                f"  {each.id} is {each.label!r}, but {each.matched} is {each.matched_label!r}"
                for each in self.drop
                if each.has_label_conflict
            ]
        )
        updates = set(self.updates)
        lines += some(
            [
                f"Undecided {each}: the catalogue has this id and content"
                for each in self.undecided
                if each not in updates
            ]
        )
        lines += some(
            [f"Update {each}: the catalogue has this id with another vector" for each in self.updates]
        )
        lines += some([f"Failed {each.id}: {each.detail}" for each in self.failed])
        for title, matches in (("Duplicate", self.duplicates), ("Leak", self.leaks)):
            if matches and matches.by_threshold and matches.by_threshold[-1].n_pairs:
                counted = (f"{each.n_pairs} at {str(each).split()[1]}" for each in matches.by_threshold)
                lines.append(f"{title} pairs: {', '.join(counted)}")
            for pair in matches.just_outside[:1] if matches else []:
                lines.append(
                    f"Nearest to being a {title.lower()}: {pair.a} and {pair.b} ({self._closeness(pair)})"
                )
                lines += self.excerpts.side_by_side(pair.a, pair.b, matches is self.leaks)
        if self.columns:
            lines.append(str(self.columns))
        return "\n".join(
            map(printable, [*lines, *self.notes, *(self.projection.notes if self.projection else [])])
        )

    def _repr_html_(self) -> str:
        rows = [[rule.measure, rule.verdict, rule.detail] for rule in self.rules]
        return html_table(self._title(), ["Rule", "Outcome", "Why"], rows)

    def _columns(self) -> dict[str, Any]:
        """A row for each of the batch's, with the user's own id. Those to drop come last."""
        statuses = dict.fromkeys(self.keep, "keep") | dict.fromkeys(self.already_present, "already_present")
        statuses |= dict.fromkeys(self.undecided, "undecided")
        statuses |= {each.id: "failed" for each in self.failed} | {each.id: each.reason for each in self.drop}
        dropped = {each.id: each for each in self.drop}
        return {
            "id": [row_id.removeprefix(self.id_prefix) for row_id in statuses],
            "keep": [row_id not in dropped for row_id in statuses],
            "status": list(statuses.values()),
            **{
                name: [getattr(dropped.get(row_id), name, None) for row_id in statuses]
                for name in ("matched", "similarity", "distance")
            },
        }

    def _drop_lines(self) -> list[str]:
        """Leaks come first, so that many duplicates cannot hide them."""
        lines = []
        for reason in ("leak", "duplicate"):
            dropped = [each for each in self.drop if each.reason == reason]
            for each in dropped[:LINES_SHOWN]:
                lines.append(f"Drop {each.id}: {reason} of {each.matched} ({self._closeness(each)})")
                lines += self.excerpts.side_by_side(each.id, each.matched, reason == "leak")
            if len(dropped) > LINES_SHOWN:
                lines.append(f"... and {len(dropped) - LINES_SHOWN} more")
        return lines

    def _title(self) -> str:
        counts = f"{len(self.keep)} to keep, {len(self.drop)} to drop"
        counts += f", {len(self.already_present)} already present" if self.already_present else ""
        if self.tolerance:
            pairs = "1 pair" if len(self.review) == 1 else f"{len(self.review)} pairs"
            return f"{self.verdict.upper()}: {self.n} rows, {counts}, {pairs} to review"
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
