"""Deduplicating a batch: its leaks, its duplicates, and what to keep."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.check_results import Dropped, Duplicates, Group, Matches
from truemap.contract.progress import Progress, span
from truemap.contract.sets import Metric
from truemap.duplicates.foreign import from_different_models, sample_size
from truemap.duplicates.listing import Listings
from truemap.duplicates.outcome import Deduplication
from truemap.duplicates.pair_stats import PairStats, reported_cutoffs, search_cutoff
from truemap.duplicates.presence import Presence
from truemap.duplicates.search import Search
from truemap.duplicates.selection import BestMatch, Selection, weakest_pair
from truemap.duplicates.vectors import Cutoff, DistinctRows, MeasuredPairs, Vectors
from truemap.tables.table import Table

SAME_MODEL_SIMILARITY = 0.95
"""No two models give vectors that are this alike."""
OTHER_MODEL = (
    "The batch evidently comes from another model than the catalogue, so a leak would not show: one of the "
    "two varies along a direction in which the other never does. Embed both with one model. If you did, "
    "give both the same name as `model`."
)


@dataclass(frozen=True)
class Catalogue:
    """A set that may be too large to hold, to be read once, a piece at a time."""

    n: int
    pieces: Iterable[Table]
    same_model: bool = False
    """Whether it is known to come from the batch's model."""


class Deduplicator:
    def __init__(
        self,
        table: Table,
        metric: Metric,
        cutoff: Cutoff,
        listings: Listings,
        presence: Presence,
        order: Indices | None = None,
    ) -> None:
        """`order` has the rows from the one that is best kept to the one that is best dropped."""
        self._table = table
        self._cutoff = cutoff
        self._listings = listings
        self._presence = presence
        self._distinct = DistinctRows.among(table.vectors, order)
        self._vectors = self._distinct.vectors(table.vectors, metric)
        # The search goes past the threshold, to fill `by_threshold` and `just_outside`.
        self._reported: Floats = reported_cutoffs(cutoff, self._vectors)
        self._search = Search(self._vectors, cutoff.at(self._reported[-1]))
        self._leak = BestMatch(len(self._vectors), cutoff)
        self._own_match = BestMatch(len(self._vectors), cutoff)
        """Matches with rows that the catalogue has of this very batch. Their `b` is the batch's row."""
        self._catalogue_ids: dict[int, list[str]] = {}
        self._catalogue_labels: dict[int, str | None] = {}
        self._catalogue_sample: list[Floats] = []

    def run(self, catalogue: Catalogue | None, progress: Progress) -> Deduplication:
        result = Deduplication()
        share = catalogue.n / (catalogue.n + len(self._table) / 2) if catalogue else 0
        if catalogue:
            result.leaks = self._find_leaks(catalogue, span(progress, 0, share))
            result.comparable = catalogue.same_model or not self._is_foreign()
            result.doubts = {} if result.comparable else {"leak_rate": OTHER_MODEL}
        selection = Selection(self._leak.found() | self._own_match.found(), self._cutoff)
        result.duplicates = self._find_duplicates(selection, span(progress, share, 1))
        self._decide(selection, result)
        return result

    def _find_leaks(self, catalogue: Catalogue, progress: Progress) -> Matches:
        stats = PairStats(self._cutoff, self._reported)
        offset = 0
        for piece in catalogue.pieces:
            other = Vectors(piece.vectors, self._vectors.metric)
            if not offset:
                self._search.cutoff = search_cutoff(
                    self._cutoff, self._reported, self._vectors, other, catalogue.n
                )
            if offset < sample_size(piece.dim):
                self._catalogue_sample.append(piece.vectors)
            outdated = self._presence.record_updates(piece)
            same_items = self._still_matching(outdated, other)
            for pairs in self._search.against(other):
                progress("leaks", offset / catalogue.n)
                if self._presence.replaces:  # no row may be dropped for a match that is about to go
                    pairs = pairs[~np.isin(pairs["b"], list(outdated))]
                pairs = self._without_own_rows(pairs, piece, same_items)
                for row in np.unique(pairs["b"]).tolist():
                    self._catalogue_ids[offset + row] = [piece.ids[row]]
                    self._catalogue_labels[offset + row] = piece.labels[row]
                pairs["b"] += offset
                matches = stats.add(pairs, self._distinct.sizes[pairs["a"]])
                self._leak.offer(matches["a"], matches)
            offset += len(piece)
        return Matches(**self._listings.matches("leaks", self._distinct, stats, self._catalogue_ids))

    def _still_matching(self, outdated: dict[int, int], piece: Vectors) -> dict[int, int]:
        """Those of the catalogue's outdated rows that match their new vector."""
        points = self._distinct.point_of_row[np.array(list(outdated.values()), int)]
        versions = self._vectors.measure(points, np.array(list(outdated), int), piece)
        return {row: outdated[row] for row in self._cutoff.matching(versions)["b"].tolist()}

    def _without_own_rows(
        self, pairs: MeasuredPairs, piece: Table, same_items: dict[int, int]
    ) -> MeasuredPairs:
        """Set aside the matches with catalogue rows that are the batch's own, since those are no leaks."""
        matching = self._cutoff.dissimilarities(pairs) <= self._cutoff.dissimilarity
        own_row = np.full(len(piece), -1)
        for catalogue_row in np.unique(pairs["b"][matching]).tolist():
            row = self._presence.record_match(piece, catalogue_row, same_items.get(catalogue_row))
            if row is not None:
                own_row[catalogue_row] = row
        is_own = matching & (own_row[pairs["b"]] >= 0)
        own = pairs[is_own]
        own["b"] = own_row[own["b"]]
        self._own_match.offer(own["a"], own)
        return pairs[~is_own]

    def _is_foreign(self) -> bool:
        if not self._catalogue_sample or (self._leak.pairs["similarity"] >= SAME_MODEL_SIMILARITY).any():
            return False
        return from_different_models(self._vectors.rows, np.concatenate(self._catalogue_sample))

    def _find_duplicates(self, selection: Selection, progress: Progress) -> Duplicates:
        stats = PairStats(self._cutoff, self._reported)
        inner = self._distinct.inner_pairs(self._vectors)
        stats.add(inner, self._distinct.weights(inner))
        self._search.cutoff = search_cutoff(
            self._cutoff, self._reported, self._vectors, self._vectors, len(self._vectors)
        )
        for pairs in self._search.within(span(progress, 0, 0.9)):
            selection.add(stats.add(pairs, self._distinct.weights(pairs)))
        groups = self._groups(selection, span(progress, 0.9, 1))
        return Duplicates(**self._listings.matches("duplicates", self._distinct, stats), groups=groups)

    def _groups(self, selection: Selection, progress: Progress) -> list[Group]:
        point_of_row = self._distinct.point_of_row
        group_of_row = selection.group_of_point()[point_of_row]
        members: dict[int, list[int]] = {}
        for row in np.flatnonzero(np.bincount(group_of_row)[group_of_row] > 1).tolist():
            members.setdefault(group_of_row[row], []).append(row)
        ends = [
            weakest_pair(self._vectors, np.unique(point_of_row[rows]), self._cutoff, progress)
            for rows in members.values()
        ]
        weakest = self._listings.examples(
            self._distinct, self._vectors.measure(*np.array(ends, int).reshape(-1, 2).T)
        )
        return [
            Group(
                ids=[self._table.ids[row] for row in rows],
                weakest_similarity=pair.similarity,
                weakest_pair=pair,
            )
            for rows, pair in zip(members.values(), weakest, strict=True)
        ]

    def _decide(self, selection: Selection, result: Deduplication) -> None:
        ids = self._table.ids
        # The later rows at a kept point match its first row.
        repeated = self._distinct.inner_pairs(self._vectors)
        repeated = repeated[selection.kept[repeated["a"]]]
        selection.kept_match.pairs[repeated["a"]] = repeated
        is_kept = np.zeros(len(ids), bool)
        is_kept[self._distinct.first_rows[selection.kept]] = True
        result.keep = [ids[row] for row in np.flatnonzero(is_kept).tolist()]
        result.n_leaks = int(self._distinct.sizes[self._leak.found()].sum())
        result.undecided = [ids[row] for row in sorted(self._presence.undecided())]
        result.updates = [ids[row] for row in sorted(self._presence.updates)]
        result.n_rerun = len(self._presence.rerun)
        present = self._presence.present()
        for row in np.flatnonzero(~is_kept).tolist():
            if row in present:
                result.already_present.append(ids[row])
            else:
                result.drop.append(self._dropped(row, selection))

    def _dropped(self, row: int, selection: Selection) -> Dropped:
        """A leak's match is the pair's `b` in the catalogue, and an own match's is `b` in the batch.

        A duplicate's match is the kept point `a`.
        """
        point = self._distinct.point_of_row[row]
        is_leak = self._leak.has(point)
        if is_leak:
            pair = self._leak.pairs[point]
            [matched] = self._catalogue_ids[pair["b"]]
            matched_label = self._catalogue_labels[pair["b"]]
        else:
            is_own = self._own_match.has(point)
            pair = (self._own_match if is_own else selection.kept_match).pairs[point]
            survivor = pair["b"] if is_own else self._distinct.first_rows[pair["a"]]
            matched = self._table.ids[survivor]
            matched_label = self._table.labels[survivor]
        return Dropped(
            id=self._table.ids[row],
            reason="leak" if is_leak else "duplicate",
            matched=matched,
            similarity=None if np.isnan(pair["similarity"]) else pair["similarity"],
            distance=pair["distance"],
            label=self._table.labels[row],
            matched_label=matched_label,
        )
