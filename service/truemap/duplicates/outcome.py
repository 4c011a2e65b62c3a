"""What deduplicating a batch found, whether by its vectors or by its meshes' surfaces."""

from dataclasses import dataclass, field

from truemap.contract.check_requests import Measure
from truemap.contract.check_results import Dropped, Duplicates, Matches, PairListName
from truemap.contract.meshes import FailedMesh
from truemap.contract.shapes import Review
from truemap.tables.pairs import PairTable


@dataclass
class Deduplication:
    keep: list[str] = field(default_factory=list)
    drop: list[Dropped] = field(default_factory=list)
    already_present: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)
    updates: list[str] = field(default_factory=list)
    n_rerun: int = 0
    """Rows that an earlier run of the batch added."""
    n_leaks: int = 0
    """Rows that count as leaks, dropped or not."""
    duplicates: Duplicates | None = None
    leaks: Matches | None = None
    pair_tables: dict[PairListName, PairTable] = field(default_factory=dict)
    comparable: bool = True
    doubts: dict[Measure, str] = field(default_factory=dict)
    """Why a rate may be higher than it was counted."""
    tolerance: float | None = None
    review: list[Review] = field(default_factory=list)
    n_to_review: int = 0
    """Rows that are related to a row before them, or to one of the catalogue."""
    failed: list[FailedMesh] = field(default_factory=list)

    @property
    def n(self) -> int:
        return len(self.keep) + len(self.drop) + len(self.already_present)
