"""Comparing the layouts that came of one entry with a list of values."""

from collections.abc import Mapping
from itertools import combinations

from truemap.contract.arrays import Floats
from truemap.contract.reports import LayoutPair, Projection, Sweep
from truemap.contract.requests import verdict_k
from truemap.quality.neighborhoods import rows_to_score, shared_neighbors
from truemap.quality.pairs import PairDistances, Pairs
from truemap.quality.verdicts import best_for_each_use
from truemap.space.prepared import Space

PAIRS = 50_000


def sweep(name: str, space: Space, projections: list[Projection], layouts: Mapping[str, Floats]) -> Sweep:
    n, names = len(space.points), [each.name for each in projections]
    k, rows, pairs = verdict_k(n), rows_to_score(n, exact=False), Pairs.among(n, PAIRS)
    drawn = {each: space.drawn(layouts[each]) for each in names}
    nearest = {each: drawn[each].neighbors(rows, k).indices for each in names if k}
    distances = {each: PairDistances(drawn[each], pairs) for each in names}
    agreement = [
        LayoutPair(
            a=a,
            b=b,
            shared_neighbors=shared_neighbors(nearest[a], nearest[b]).mean() if k else None,
            spearman=distances[a].spearman(distances[b]).value,
        )
        for a, b in combinations(names, 2)
    ]
    best = best_for_each_use({each.name: each.verdicts for each in projections})
    return Sweep(name=name, layouts=names, best=best, agreement=agreement)
