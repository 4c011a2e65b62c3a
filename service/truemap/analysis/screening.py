"""Screening a batch: its leaks, its duplicates, and what to keep."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from truemap.analysis.listing import Listings
from truemap.contract.arrays import Floats
from truemap.contract.findings import Dropped, Duplicates, Group, Matches
from truemap.contract.progress import Progress, span
from truemap.contract.sets import Metric
from truemap.duplicates.groups import BestMatch, Selection, weakest_pair
from truemap.duplicates.search import Search
from truemap.duplicates.tally import Tally, ladder_around, reach_past
from truemap.duplicates.vectors import Copies, Limit, Vectors
from truemap.tables.table import Table


@dataclass(frozen=True)
class Catalogue:
    """A set that may be too large to hold, to be read once, a piece at a time."""

    n: int
    pieces: Iterable[Table]
    stored_prefix: str = ""
    """What the batch's ids begin with here, if an earlier run added its rows."""


@dataclass
class Screening:
    keep: list[str] = field(default_factory=list)
    drop: list[Dropped] = field(default_factory=list)
    already_present: list[str] = field(default_factory=list)
    duplicates: Duplicates | None = None
    leaks: Matches | None = None


class Screen:
    def __init__(self, table: Table, metric: Metric, limit: Limit, listings: Listings) -> None:
        self._table, self._limit, self._listings = table, limit, listings
        self._copies = Copies.among(table.vectors)
        self._vectors = self._copies.vectors(table.vectors, metric)
        self._ladder: Floats = ladder_around(limit, self._vectors)
        self._search = Search(self._vectors, limit.at(self._ladder[-1]))
        self._leak = BestMatch(len(self._vectors), limit)
        self._catalogue_ids: dict[int, list[str]] = {}
        self._present: set[str] = set()

    def run(self, catalogue: Catalogue | None, progress: Progress) -> Screening:
        share = catalogue.n / (catalogue.n + len(self._table) / 2) if catalogue else 0
        result = Screening(leaks=self._find_leaks(catalogue, span(progress, 0, share)) if catalogue else None)
        selection = Selection(self._leak.found(), self._limit)
        result.duplicates = self._find_duplicates(selection, span(progress, share, 1))
        self._decide(selection, result)
        return result

    def _find_leaks(self, catalogue: Catalogue, progress: Progress) -> Matches:
        tally, positions, offset = Tally(self._limit, self._ladder), self._table.positions(), 0
        for piece in catalogue.pieces:
            other = Vectors(piece.vectors, self._vectors.metric)
            if not offset:
                self._search.limit = reach_past(self._limit, self._ladder, self._vectors, other, catalogue.n)
            for pairs in self._search.against(other):
                progress("leaks", offset / catalogue.n)
                for row in np.unique(pairs["b"]).tolist():
                    row_id = piece.ids[row]
                    self._catalogue_ids[offset + row] = [row_id]
                    own = positions.get(row_id, positions.get(row_id.removeprefix(catalogue.stored_prefix)))
                    if own is not None and np.array_equal(piece.vectors[row], self._table.vectors[own]):
                        self._present.add(self._table.ids[own])
                pairs["b"] += offset
                matches = tally.add(pairs, self._copies.sizes[pairs["a"]])
                self._leak.offer(matches["a"], matches)
            offset += len(piece)
        return Matches(**self._listings.matches("leaks", self._copies, tally, self._catalogue_ids))

    def _find_duplicates(self, selection: Selection, progress: Progress) -> Duplicates:
        tally, inner = Tally(self._limit, self._ladder), self._copies.inner_pairs(self._vectors)
        tally.add(inner, self._copies.weights(inner))
        self._search.limit = reach_past(
            self._limit, self._ladder, self._vectors, self._vectors, len(self._vectors)
        )
        for pairs in self._search.within(span(progress, 0, 0.9)):
            selection.add(tally.add(pairs, self._copies.weights(pairs)))
        groups = self._groups(selection, span(progress, 0.9, 1))
        return Duplicates(**self._listings.matches("duplicates", self._copies, tally), groups=groups)

    def _groups(self, selection: Selection, progress: Progress) -> list[Group]:
        point_of_row = self._copies.point_of_row
        group_of_row = selection.group_of_point()[point_of_row]
        members: dict[int, list[int]] = {}
        for row in np.flatnonzero(np.bincount(group_of_row)[group_of_row] > 1).tolist():
            members.setdefault(group_of_row[row], []).append(row)
        ends = [
            weakest_pair(self._vectors, np.unique(point_of_row[rows]), self._limit, progress)
            for rows in members.values()
        ]
        weakest = self._listings.examples(
            self._copies, self._vectors.measure(*np.array(ends, int).reshape(-1, 2).T)
        )
        return [
            Group(
                ids=[self._table.ids[row] for row in rows],
                weakest_similarity=pair.similarity,
                weakest_pair=pair,
            )
            for rows, pair in zip(members.values(), weakest, strict=True)
        ]

    def _decide(self, selection: Selection, result: Screening) -> None:
        ids, first_rows, leaked = self._table.ids, self._copies.first_rows, self._leak.found()
        # The later rows at a kept point match its first row.
        matches, repeated = selection.kept_match.pairs, self._copies.inner_pairs(self._vectors)
        repeated = repeated[selection.kept[repeated["a"]]]
        matches[repeated["a"]] = repeated
        is_kept = np.zeros(len(ids), bool)
        is_kept[first_rows[selection.kept]] = True
        result.keep = [ids[row] for row in np.flatnonzero(is_kept).tolist()]
        for row in np.flatnonzero(~is_kept).tolist():
            point = self._copies.point_of_row[row]
            if ids[row] in self._present:
                result.already_present.append(ids[row])
                continue
            a, b, similarity, distance = (self._leak.pairs if leaked[point] else matches)[point].item()
            result.drop.append(
                Dropped(
                    id=ids[row],
                    reason="leak" if leaked[point] else "duplicate",
                    matched=self._catalogue_ids[b][0] if leaked[point] else ids[first_rows[a]],
                    similarity=None if np.isnan(similarity) else similarity,
                    distance=distance,
                )
            )
