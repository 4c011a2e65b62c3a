"""Comparing the layouts that came of one entry with a list of values."""

from collections.abc import Mapping
from itertools import combinations

from truemap.contract.arrays import Floats
from truemap.contract.report_requests import verdict_k
from truemap.contract.report_results import LayoutPair, Projection, Sweep
from truemap.reports.verdicts import best_for_each_use
from truemap.scores.formulas import spearman
from truemap.scores.neighborhoods import points_to_score, shared_neighbors
from truemap.scores.pairs import PairDistances, Pairs
from truemap.space.device import Device
from truemap.space.prepared import Prepared
from truemap.space.space import Space

PAIRS = 50_000


def sweep(
    name: str,
    prepared: Prepared,
    device: Device,
    projections: list[Projection],
    layouts: Mapping[str, Floats],
) -> Sweep:
    n = len(prepared.points)
    k = verdict_k(n)
    sample = points_to_score(n, exact=False)
    pairs = Pairs.among(n, PAIRS)
    names = [each.name for each in projections]
    drawn = {each: Space.of(prepared.drawn(layouts[each]), device) for each in names}
    nearest = {each: drawn[each].neighbors(sample, k).indices for each in names if k}
    distances = {each: PairDistances(drawn[each].points, pairs).whole for each in names}
    agreement = [
        LayoutPair(
            a=a,
            b=b,
            shared_neighbors=shared_neighbors(nearest[a], nearest[b]).mean() if k else None,
            spearman=spearman(distances[a], distances[b]),
        )
        for a, b in combinations(names, 2)
    ]
    best = best_for_each_use({each.name: each.verdicts for each in projections})
    return Sweep(name=name, layouts=names, best=best, agreement=agreement)
