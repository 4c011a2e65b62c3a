"""Rows of vectors, known to be sound."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.comparable import VectorKind
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import Recipe
from truemap.contract.sets import ColumnsRead, Metric


@dataclass(frozen=True)
class Table:
    """`vectors` is (n, dim), finite, and of the type it came in. Each list has n entries."""

    vectors: Floats
    ids: list[str]
    labels: list[str | None]
    sources: list[str | None]
    """For each row, the key of the stored mesh file that it was made from, if there is one."""
    added_by: list[str | None]
    """For each row that a check added to a catalogue, the `BatchRecord` of that batch, as text."""
    other: Any = None
    """The rows' other columns as an Arrow table, or None if they have none."""

    @classmethod
    def of(
        cls,
        vectors: Floats,
        ids: list[str],
        labels: list[str | None] | None = None,
        sources: list[str | None] | None = None,
        added_by: list[str | None] | None = None,
        other: Any = None,
    ) -> "Table":
        blank: list[str | None] = [None] * len(ids)
        return cls(vectors, ids, labels or blank, sources or blank, added_by or blank, other)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @property
    def other_names(self) -> list[str]:
        return [] if self.other is None else self.other.column_names

    def part(self, start: int, stop: int) -> "Table":
        """A run of rows, whose vectors are not copied."""
        rows = slice(start, stop)
        other = None if self.other is None else self.other[rows]
        return Table(
            self.vectors[rows],
            self.ids[rows],
            self.labels[rows],
            self.sources[rows],
            self.added_by[rows],
            other,
        )

    def take(self, rows: Sequence[int]) -> "Table":
        indices = np.asarray(rows, dtype=np.intp)
        return Table(
            self.vectors[indices],
            [self.ids[row] for row in rows],
            [self.labels[row] for row in rows],
            [self.sources[row] for row in rows],
            [self.added_by[row] for row in rows],
            None if self.other is None else self.other.take(indices),
        )

    def positions(self) -> dict[str, int]:
        return {row_id: row for row, row_id in enumerate(self.ids)}

    def select(self, ids: Sequence[str], owner: str) -> "Table":
        """The rows with these ids, in that order. `owner` names this table in the error."""
        positions = self.positions()
        require_ids(ids, positions, owner)
        return self.take([positions[row_id] for row_id in ids])

    def prefixed(self, prefix: str) -> "Table":
        if len(prefix) + max(map(len, self.ids), default=0) > LIMITS.text_length:
            raise InvalidInput(
                f"With id_prefix, an id is longer than the limit of {LIMITS.text_length} characters."
            )
        return replace(self, ids=[prefix + row_id for row_id in self.ids])

    def check_metric(self, metric: Metric) -> None:
        if metric == "cosine" and (zero := np.flatnonzero(~self.vectors.any(axis=1))).size:
            raise InvalidInput(
                f"The vector in row {zero[0]} (id {quoted(self.ids[zero[0]])}) is zero, so it has no "
                "direction for the cosine. Remove it, or use the euclidean metric."
            )

    @staticmethod
    def empty(dim: int) -> "Table":
        return Table.of(np.empty((0, dim), np.float32), [])

    @staticmethod
    def join(tables: Sequence["Table"]) -> "Table":
        """The tables one after another, in the narrowest type that holds every value exactly."""
        if len(tables) == 1:
            return tables[0]
        other = None
        if any(table.other is not None for table in tables):
            from truemap.tables import other_columns  # Arrow is slow to import, and most rows need none

            other = other_columns.join([table.other for table in tables], list(map(len, tables)))
        return Table(
            np.concatenate([table.vectors for table in tables]),
            [row_id for table in tables for row_id in table.ids],
            [label for table in tables for label in table.labels],
            [source for table in tables for source in table.sources],
            [record for table in tables for record in table.added_by],
            other,
        )


@dataclass(frozen=True)
class Upload:
    """A table as a user sent it, with what they said about it."""

    table: Table
    has_ids: bool = True
    metric: Metric | None = None
    recipe: Recipe | None = None
    columns: ColumnsRead | None = None
    model: str | None = None

    @property
    def kind(self) -> VectorKind:
        return VectorKind(self.table.dim, self.recipe, self.model)

    @property
    def metric_or_default(self) -> Metric:
        return self.metric or ("cosine" if self.recipe else "euclidean")

    def numbered_from(self, first: int) -> Table:
        """The table, with ids that count up from `first` if it came without any."""
        if self.has_ids:
            return self.table
        return replace(self.table, ids=[str(first + row) for row in range(len(self.table))])

    def with_ids(self, ids: list[str]) -> "Upload":
        """These rows as a copy of a batch that has `ids`, in the same order."""
        if len(ids) != len(self.table):
            raise InvalidInput(
                f"The copy has {len(self.table)} rows and no ids, but the batch has {len(ids)} rows."
            )
        return replace(self, table=replace(self.table, ids=ids), has_ids=True)


def require_ids(ids: Sequence[str], present: Container[str], owner: str) -> None:
    if missing := [row_id for row_id in ids if row_id not in present]:
        raise InvalidInput(
            f"{owner} lacks {len(missing)} of the {len(ids)} ids to join on, such as {quoted(missing[0])}."
        )


def require_columns(names: Iterable[str], other_columns: Sequence[str]) -> None:
    if missing := [name for name in names if name not in other_columns]:
        known = f"only {quoted(list(other_columns), 400)}" if other_columns else "and have none at all"
        raise InvalidInput(
            f"Beside their ids, labels and vectors, the rows have no column {quoted(missing[0])}, {known}."
        )
