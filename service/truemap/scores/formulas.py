"""Each score's formula, under the name that it has in `contract.scores`.

A score by k takes `Ranks` and k, and gives a value for each point. Its score is their mean. Any other takes
the same pairs' distances in the original space and in the layout, and gives one value, or None where it is
undefined.
"""

from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel


class Ranks(NamedTuple):
    """For some of `n` points, with a column for each neighbour in order. The nearest has rank 1."""

    of_drawn: Indices
    """The original ranks of each point's nearest in the layout."""
    of_true: Indices
    """The ranks in the layout of each point's true nearest."""
    n: int


class PairSample(NamedTuple):
    distances: Floats
    ranks: Floats
    """Among these pairs. Ties share their mean rank."""


def trustworthiness(ranks: Ranks, k: int) -> Floats:
    """Venna and Kaski 2001: each drawn neighbour costs as much as its true rank exceeds k."""
    return _one_minus_rank_excess(ranks.of_drawn, k, ranks.n)


def continuity(ranks: Ranks, k: int) -> Floats:
    """Trustworthiness with the two spaces swapped."""
    return _one_minus_rank_excess(ranks.of_true, k, ranks.n)


def neighbor_recall(ranks: Ranks, k: int) -> Floats:
    return (ranks.of_true[:, :k] <= k).mean(axis=1)


def mrre_false(ranks: Ranks, k: int) -> Floats:
    """Lee and Verleysen 2009: each neighbour's change of rank, weighted by 1 / rank."""
    return _one_minus_rank_error(ranks.of_drawn, k, ranks.n)


def mrre_missing(ranks: Ranks, k: int) -> Floats:
    return _one_minus_rank_error(ranks.of_true, k, ranks.n)


def spearman(true: PairSample, drawn: PairSample) -> float | None:
    return _correlation(true.ranks, drawn.ranks) if varies(true) and varies(drawn) else None


def pearson(true: PairSample, drawn: PairSample) -> float | None:
    return _correlation(true.distances, drawn.distances) if varies(true) and varies(drawn) else None


def scale_normalized_stress(true: PairSample, drawn: PairSample) -> float | None:
    """sqrt(sum((D - a * d)^2) / sum(D^2)), at the best scale a."""
    true_size = true.distances @ true.distances
    drawn_size = drawn.distances @ drawn.distances
    if not (true_size and drawn_size):
        return None
    errors = true.distances - drawn.distances * (true.distances @ drawn.distances / drawn_size)
    return float(np.sqrt(errors @ errors / true_size))


@kernel
def _one_minus_rank_excess(ranks: Indices, k: int, n: int) -> Floats:
    """1 minus the sum of the first k ranks' excess over k, as a share of the worst possible."""
    worst = k * (2 * n - 3 * k - 1) / 2
    values = np.empty(len(ranks))
    for row in range(len(ranks)):
        excess = 0
        for place in range(k):
            excess += max(ranks[row, place] - k, 0)
        values[row] = 1 - excess / worst
    return values


@kernel
def _one_minus_rank_error(ranks: Indices, k: int, n: int) -> Floats:
    """1 minus the weighted sum of the first k ranks' changes, as a share of the worst possible."""
    own = np.arange(1, k + 1)
    weights = 1 / own
    worst = (weights * np.abs(n + 1 - 2 * own)).sum()
    values = np.empty(len(ranks))
    for row in range(len(ranks)):
        change = 0.0
        for place in range(k):
            change += weights[place] * abs(ranks[row, place] - own[place])
        values[row] = 1 - change / worst
    return values


def varies(sample: PairSample) -> bool:
    return len(sample.ranks) > 1 and sample.ranks.min() < sample.ranks.max()


@kernel
def _correlation(a: Floats, b: Floats) -> float:
    mean_a = a.mean()
    mean_b = b.mean()
    across = within_a = within_b = 0.0
    for p in range(len(a)):
        across += (a[p] - mean_a) * (b[p] - mean_b)
        within_a += (a[p] - mean_a) ** 2
        within_b += (b[p] - mean_b) ** 2
    return min(1.0, max(-1.0, across / np.sqrt(within_a * within_b))) if within_a * within_b > 0 else 0.0
