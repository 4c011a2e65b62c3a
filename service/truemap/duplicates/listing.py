"""Putting ids to pairs of points."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from truemap.contract.check_results import PAIRS_IN_JSON, Pair, PairCount, PairListName
from truemap.duplicates.pair_stats import PairStats
from truemap.duplicates.vectors import Copies, Pairs
from truemap.tables.pairs import IdPair, PairTable


class Listings:
    """Cuts lists of pairs for the result, and keeps each whole for the link that it gives."""

    def __init__(self, ids: list[str], link: Callable[[PairListName], str]) -> None:
        self.tables: dict[PairListName, PairTable] = {}
        self._ids = ids
        self._link = link

    def pair_list(
        self,
        name: PairListName,
        copies: Copies,
        pairs: Pairs,
        n_pairs: int,
        right: dict[int, list[str]] | None = None,
    ) -> dict[str, Any]:
        """The fields of a `PairList`. With `right`, each pair's b is a row of the catalogue."""
        self.tables[name] = self._table(copies, pairs, right)
        shown = [_pair(each) for each in islice(self.tables[name], PAIRS_IN_JSON)]
        return {"n_pairs": n_pairs, "pairs": shown, "all_pairs": self._link(name)}

    def matches(
        self, name: PairListName, copies: Copies, stats: PairStats, right: dict[int, list[str]] | None = None
    ) -> dict[str, Any]:
        """The fields of `Matches`."""
        fields = self.pair_list(name, copies, stats.matches.sorted(), stats.n_pairs, right)
        fields["by_threshold"] = [
            PairCount(**dict(stats.limit.at(gap).threshold()), n_pairs=total)
            for gap, total in zip(stats.counts.gaps, stats.counts.totals(), strict=True)
        ]
        for side, closest in (("just_inside", stats.just_inside), ("just_outside", stats.just_outside)):
            fields[side] = self.examples(copies, closest.sorted(), right)
        return fields

    def examples(self, copies: Copies, pairs: Pairs, right: dict[int, list[str]] | None = None) -> list[Pair]:
        """One pair of rows for each pair of points."""
        table = self._table(copies, pairs, right)
        return [_pair(next(table.rows_at(record))) for record in pairs]

    def _table(self, copies: Copies, pairs: Pairs, right: dict[int, list[str]] | None) -> PairTable:
        points = pairs["a"] if right is not None else np.append(pairs["a"], pairs["b"])
        left: dict[int, list[str]] = {}
        for row in np.flatnonzero(np.isin(copies.point_of_row, points)).tolist():
            left.setdefault(int(copies.point_of_row[row]), []).append(self._ids[row])
        return PairTable(pairs, left, right and {row: right[row] for row in np.unique(pairs["b"]).tolist()})


def _pair(values: IdPair) -> Pair:
    a, b, similarity, distance = values
    return Pair(a=a, b=b, similarity=similarity, distance=distance)
