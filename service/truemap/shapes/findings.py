"""From what the comparisons of meshes showed to the lists of a check's result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, get_args

import numpy as np

from truemap.contract.check_requests import Measure
from truemap.contract.check_results import (
    PAIRS_IN_JSON,
    Dropped,
    Duplicates,
    Group,
    Matches,
    Pair,
    PairListName,
)
from truemap.contract.errors import quoted
from truemap.contract.shapes import MeshComparison, Relation, Review
from truemap.duplicates.outcome import Deduplication
from truemap.shapes.matching import Link
from truemap.tables.pairs import PAIR, PairTable, known
from truemap.tables.table import Table


class Finding(NamedTuple):
    comparison: MeshComparison
    """Of the earlier item, which is its first mesh, with the later one."""
    similarity: float
    distance: float
    unmeasured: str | None = None
    """Why the surfaces could not be compared."""


class MeshFindings:
    def __init__(
        self,
        items: Table,
        row_of: Mapping[int, int],
        match: Mapping[int, int],
        findings: Mapping[Link, Finding],
    ) -> None:
        """`row_of` has the batch's items, each with its place in the batch as it was sent."""
        self._items = items
        self._row_of = row_of
        self._match = match
        self._findings = findings

    def dropped(self, item: int) -> Dropped:
        other = self._match[item]
        finding = self._findings[item, other]
        return Dropped(
            id=self._items.ids[item],
            reason="duplicate" if other in self._row_of else "leak",
            matched=self._items.ids[other],
            similarity=known(finding.similarity),
            distance=known(finding.distance),
            label=self._items.labels[item],
            matched_label=self._items.labels[other],
            **dict(finding.comparison),
        )

    def add_to(
        self, result: Deduplication, leaks: Collection[int] | None, link: Callable[[PairListName], str]
    ) -> None:
        """`leaks` is None without a catalogue."""
        duplicates = [(item, other) for item, other in self._match.items() if other in self._row_of]
        fields = self._listed("duplicates", duplicates, result, link)
        result.duplicates = Duplicates(**fields, groups=self._groups(duplicates))
        if leaks is not None:
            leaked = [(item, self._match[item]) for item in leaks]
            result.leaks = Matches(**self._listed("leaks", leaked, result, link))
        between_kept = {
            pair: finding for pair, finding in self._findings.items() if not self._match.keys() & pair
        }
        related = [pair for pair, finding in between_kept.items() if finding.comparison.relation]
        result.review = sorted(map(self._review, related), key=_closest_first)
        result.n_to_review = len({item for item, _ in related})
        for (item, other), finding in between_kept.items():
            if finding.unmeasured:
                measure: Measure = "duplicate_rate" if other in self._row_of else "leak_rate"
                a, b = (quoted(self._items.ids[each]) for each in (item, other))
                result.doubts[measure] = (
                    f"{a} may be a copy of {b}, but they could not be compared: {finding.unmeasured}"
                )

    def _as_shown(self, pair: Link) -> Link:
        """The batch's row before the catalogue's, and else in the order in which they were sent."""
        item, other = pair
        return (other, item) if self._row_of.get(other, np.inf) < self._row_of[item] else pair

    def _review(self, pair: Link) -> Review:
        comparison = self._findings[pair].comparison
        a, b = self._as_shown(pair)
        fields = dict(comparison)
        if (a, b) == pair and comparison.scale and comparison.meshes:  # it was measured the other way round
            fields |= {"scale": 1 / comparison.scale, "meshes": comparison.meshes[::-1]}
        return Review(
            a=self._items.ids[a], b=self._items.ids[b], in_catalogue=b not in self._row_of, **fields
        )

    def _pair(self, pair: Link) -> Pair:
        a, b = (self._items.ids[item] for item in self._as_shown(pair))
        finding = self._findings[pair]
        return Pair(a=a, b=b, similarity=known(finding.similarity), distance=known(finding.distance))

    def _deviation(self, pair: Link) -> float:
        return self._findings[pair].comparison.deviation or 0.0

    def _listed(
        self,
        name: PairListName,
        pairs: list[Link],
        result: Deduplication,
        link: Callable[[PairListName], str],
    ) -> dict[str, Any]:
        """The fields of `Matches`. The whole list goes into the result's tables."""
        pairs = sorted(sorted(pairs), key=self._deviation)
        records = [
            (*self._as_shown(pair), self._findings[pair].similarity, self._findings[pair].distance)
            for pair in pairs
        ]
        ids = {item: [self._items.ids[item]] for pair in pairs for item in pair}
        result.pair_tables[name] = PairTable(np.array(records, PAIR), ids)
        shown = list(map(self._pair, pairs[:PAIRS_IN_JSON]))
        around_a_threshold: dict[str, Any] = {"by_threshold": [], "just_inside": [], "just_outside": []}
        return {"n_pairs": len(pairs), "pairs": shown, "all_pairs": link(name), **around_a_threshold}

    def _groups(self, duplicates: list[Link]) -> list[Group]:
        by_survivor = defaultdict(list)
        for item, survivor in duplicates:
            by_survivor[survivor].append(item)
        groups = {}
        for survivor, items in by_survivor.items():
            members = sorted([survivor, *items], key=self._row_of.__getitem__)
            weakest = self._pair(max(((item, survivor) for item in items), key=self._deviation))
            ids = [self._items.ids[item] for item in members]
            groups[self._row_of[members[0]]] = Group(
                ids=ids, weakest_similarity=weakest.similarity, weakest_pair=weakest
            )
        return [groups[first_row] for first_row in sorted(groups)]


def _closest_first(pair: Review) -> tuple[int, float]:
    return get_args(Relation).index(pair.relation), pair.deviation or 0.0
