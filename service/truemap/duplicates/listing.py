"""Putting ids to pairs of points."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from truemap.contract.check_results import PAIRS_IN_JSON, Pair, PairCount, PairListName
from truemap.duplicates.pair_stats import PairStats
from truemap.duplicates.vectors import DistinctRows, MeasuredPairs
from truemap.tables.pairs import IdPair, PairTable


class Listings:
    """Puts the first pairs of each list in the result, and keeps the full list for its CSV."""

    def __init__(self, ids: list[str], link: Callable[[PairListName], str]) -> None:
        self.tables: dict[PairListName, PairTable] = {}
        self._ids = ids
        self._link = link

    def pair_list(
        self,
        name: PairListName,
        distinct: DistinctRows,
        pairs: MeasuredPairs,
        n_pairs: int,
        catalogue_ids: dict[int, list[str]] | None = None,
    ) -> dict[str, Any]:
        """The fields of a `PairList`. With `catalogue_ids`, each pair's b is a row of the catalogue."""
        self.tables[name] = self._table(distinct, pairs, catalogue_ids)
        shown = [_pair(each) for each in islice(self.tables[name], PAIRS_IN_JSON)]
        return {"n_pairs": n_pairs, "pairs": shown, "all_pairs": self._link(name)}

    def matches(
        self,
        name: PairListName,
        distinct: DistinctRows,
        stats: PairStats,
        catalogue_ids: dict[int, list[str]] | None = None,
    ) -> dict[str, Any]:
        """The fields of `Matches`."""
        fields = self.pair_list(name, distinct, stats.matches.sorted(), stats.n_pairs, catalogue_ids)
        fields["by_threshold"] = [
            PairCount(**dict(stats.cutoff.at(dissimilarity).threshold()), n_pairs=total)
            for dissimilarity, total in zip(stats.counts.dissimilarities, stats.counts.totals(), strict=True)
        ]
        for side, closest in (("just_inside", stats.just_inside), ("just_outside", stats.just_outside)):
            fields[side] = self.examples(distinct, closest.sorted(), catalogue_ids)
        return fields

    def examples(
        self, distinct: DistinctRows, pairs: MeasuredPairs, catalogue_ids: dict[int, list[str]] | None = None
    ) -> list[Pair]:
        """One pair of rows for each pair of points."""
        table = self._table(distinct, pairs, catalogue_ids)
        return [_pair(next(table.rows_at(record))) for record in pairs]

    def _table(
        self, distinct: DistinctRows, pairs: MeasuredPairs, catalogue_ids: dict[int, list[str]] | None
    ) -> PairTable:
        points = pairs["a"] if catalogue_ids is not None else np.append(pairs["a"], pairs["b"])
        left: dict[int, list[str]] = {}
        for row in np.flatnonzero(np.isin(distinct.point_of_row, points)).tolist():
            left.setdefault(int(distinct.point_of_row[row]), []).append(self._ids[row])
        return PairTable(
            pairs, left, catalogue_ids and {row: catalogue_ids[row] for row in np.unique(pairs["b"]).tolist()}
        )


def _pair(values: IdPair) -> Pair:
    a, b, similarity, distance = values
    return Pair(a=a, b=b, similarity=similarity, distance=distance)
