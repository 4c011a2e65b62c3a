"""Whether a copy of the vectors, such as a plot or a reduction, keeps their duplicate pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.check_requests import ReductionGoal
from truemap.contract.errors import InvalidInput
from truemap.contract.progress import Progress, silent
from truemap.duplicates.pair_stats import MAX_LISTED_PAIRS, Closest, Counts
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, DistinctRows, MeasuredPairs, Vectors

ALWAYS_COUNTED = 2_000_000
MIN_PRECISION = 0.05
"""Past `ALWAYS_COUNTED` pairs, the best threshold is not sought among those less precise than this."""


@dataclass(frozen=True)
class Truth:
    """The duplicate pairs among points, each of which stands for rows that are identical in both spaces."""

    distinct: DistinctRows
    vectors: Vectors
    cutoff: Cutoff
    pairs: MeasuredPairs
    weights: Indices

    @classmethod
    def of(cls, distinct: DistinctRows, vectors: Vectors, cutoff: Cutoff, progress: Progress) -> "Truth":
        blocks = []
        count = 0
        for pairs in _all_pairs(distinct, Search(vectors, cutoff), progress):
            blocks.append(pairs)
            if (count := count + len(pairs)) > MAX_LISTED_PAIRS:
                raise InvalidInput(
                    f"An audit takes at most {MAX_LISTED_PAIRS:,} duplicate pairs. Tighten the threshold."
                )
        pairs = np.concatenate(blocks)
        return cls(distinct, vectors, cutoff, pairs, distinct.weights(pairs))

    def gaps_in(self, copy: Vectors, measure: Cutoff) -> Floats:
        """How far apart the copy has each true pair. Infinite for a zero vector, which matches nothing."""
        return np.nan_to_num(
            measure.dissimilarities(copy.measure(self.pairs["a"], self.pairs["b"])), nan=np.inf
        )


@dataclass(frozen=True)
class Curve:
    """At each of some rising cutoffs in the copy, how many pairs it finds and how many of those are true."""

    dissimilarities: Floats
    found: Indices
    true: Indices


@dataclass(frozen=True)
class Comparison:
    """The copy's pairs at one cutoff against the true ones. The lists have the original measurements."""

    cutoff: Cutoff
    n_true: int
    n_found: int
    n_both: int
    rows_in_true: int
    rows_in_found: int
    lost: MeasuredPairs
    invented: MeasuredPairs


def compare(truth: Truth, copy: Vectors, cutoff: Cutoff, progress: Progress) -> Comparison:
    kept = truth.gaps_in(copy, cutoff) <= cutoff.dissimilarity
    lost = Closest(truth.cutoff)
    invented = Closest(truth.cutoff)
    lost.add(truth.pairs[~kept])
    n_found = 0
    in_found = np.zeros(len(copy), bool)
    in_true = np.zeros(len(copy), bool)
    for pairs in _all_pairs(truth.distinct, Search(copy, cutoff), progress):
        n_found += int(truth.distinct.weights(pairs).sum())
        in_found[pairs["a"]] = in_found[pairs["b"]] = True
        original = truth.vectors.measure(pairs["a"], pairs["b"])
        invented.add(original[truth.cutoff.dissimilarities(original) > truth.cutoff.dissimilarity])
    in_true[truth.pairs["a"]] = in_true[truth.pairs["b"]] = True
    return Comparison(
        cutoff,
        n_true=int(truth.weights.sum()),
        n_found=n_found,
        n_both=int(truth.weights[kept].sum()),
        rows_in_true=int(truth.distinct.sizes[in_true].sum()),
        rows_in_found=int(truth.distinct.sizes[in_found].sum()),
        lost=lost.sorted(),
        invented=invented.sorted(),
    )


def best_limit(truth: Truth, copy: Vectors, measure: Cutoff, progress: Progress) -> Cutoff | None:
    """The cutoff in the copy with the highest F1, if there are true pairs to find."""
    total = truth.weights.sum()
    curve = _curve(truth, copy, measure, 0, max(ALWAYS_COUNTED, total / MIN_PRECISION), progress)
    return (
        measure.at(curve.dissimilarities[np.argmax(curve.true / (curve.found + total))])
        if curve.dissimilarities.size
        else None
    )


def limit_that_meets(goal: ReductionGoal, truth: Truth, copy: Vectors) -> Cutoff | None:
    """The tightest cutoff at which the copy has both the recall and the precision, if there is one."""
    total = truth.weights.sum()
    curve = _curve(truth, copy, truth.cutoff, goal.recall, total / goal.precision, silent, give_up=True)
    meets = np.flatnonzero(curve.true / curve.found >= goal.precision)
    return truth.cutoff.at(curve.dissimilarities[meets[0]]) if meets.size else None


def _curve(
    truth: Truth,
    copy: Vectors,
    measure: Cutoff,
    least_recall: float,
    most_found: float,
    progress: Progress,
    give_up: bool = False,
) -> Curve:
    """The curve at the true pairs' own dissimilarities, since no other cutoff can do better.

    Gaps that take in over `most_found` pairs are abandoned as the search goes, so that a poor copy does
    not cost every pair. The tightest is kept all the same, unless we `give_up`.
    """
    own = truth.gaps_in(copy, measure)
    true = Counts(np.unique(own[np.isfinite(own)]))
    true.add(own, truth.weights)
    wanted = true.totals() / max(1, truth.weights.sum()) >= least_recall
    found = Counts(true.dissimilarities[wanted])
    count = len(found.dissimilarities)
    if count:
        search = Search(copy, measure.at(found.dissimilarities[-1]))
        for pairs in _all_pairs(truth.distinct, search, progress):
            found.add(measure.dissimilarities(pairs), truth.distinct.weights(pairs))
            count = max(int(np.searchsorted(found.totals(), most_found, side="right")), 0 if give_up else 1)
            if not count:
                break
            search.cutoff = measure.at(found.dissimilarities[count - 1])
    return Curve(found.dissimilarities[:count], found.totals()[:count], true.totals()[wanted][:count])


def _all_pairs(distinct: DistinctRows, search: Search, progress: Progress) -> Iterator[MeasuredPairs]:
    yield search.cutoff.matching(distinct.inner_pairs(search.vectors))
    yield from search.within(progress)
