"""How well the labels agree with the vectors, and which are probably wrong."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numba import prange
from scipy.sparse import csr_array

from truemap.classes.codes import codes_of
from truemap.classes.membership import Membership
from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.diagnoses import MAX_LISTED_ROWS, ClassAccuracy, Confusion
from truemap.contract.scores import Estimate
from truemap.scores.intervals import share_interval
from truemap.space.compiled import parallel_kernel
from truemap.space.points import Points
from truemap.space.space import Space

N_VOTERS = 30
MAX_OWN_VOTES = 0.05
"""Of a suspect's label, over those of the suggested one."""
MIN_SUGGESTED_VOTES = 1 / 3
MIN_COHERENCE = 0.1
"""How far a class's own votes must rise from chance towards all, before a lack of them means anything."""
N_CONFUSIONS = 10
TASKS = 32


class Votes(NamedTuple):
    """For each of some rows. A voter's weight falls with its rank, and all the weights sum to 1."""

    hit: Floats
    """Whether its nearest other row has its label, or the share of those that tie for nearest."""
    confused_with: Indices
    """Another label among those rows, or -1."""
    own: Floats
    best_other: Floats
    suggested: Indices


class LabelDiagnosis:
    """Each labelled row's nearest labelled rows vote on its label. Copies of one vector share one vote."""

    def __init__(self, space: Space, labels: list[str | None], point_of_row: Indices) -> None:
        membership = Membership.of(labels, point_of_row)
        codes = codes_of(labels, membership.names)
        self.names = membership.names
        self.rows = np.flatnonzero(codes >= 0)
        self.codes = codes[self.rows]
        self.sizes = np.bincount(self.codes)
        labelled, point = np.unique(point_of_row[self.rows], return_inverse=True)
        if len(labelled) < len(space):
            space = Space.of(Points(space.points.array[labelled]), space.device)
        k = min(N_VOTERS, len(space) - 1)
        voters = space.with_full_graph(k).full_graph(k).indices if k else np.empty((1, 0), np.int32)
        counts = csr_array(membership.counts[labelled])
        tally = (counts.indptr.astype(int), counts.indices.astype(int), counts.data, len(self.names))
        self.votes = Votes(*_votes(point, self.codes, np.ascontiguousarray(voters), *tally))

    def accuracy(self) -> Estimate:
        return _share(self.votes.hit.mean(), len(self.rows))

    def by_class(self) -> list[ClassAccuracy]:
        shares = np.bincount(self.codes, self.votes.hit) / self.sizes
        worst_first = [code for code in np.argsort(shares, kind="stable") if self.sizes[code] > 1]
        return [
            ClassAccuracy(
                label=self.names[code], rows=self.sizes[code], **dict(_share(shares[code], self.sizes[code]))
            )
            for code in worst_first[:MAX_LISTED_ROWS]
        ]

    def confusions(self) -> list[Confusion]:
        pairs = np.sort(np.column_stack([self.codes, self.votes.confused_with]))
        counts = Counter(map(tuple, pairs[pairs[:, 0] >= 0].tolist()))
        commonest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:N_CONFUSIONS]
        return [
            Confusion(a=self.names[a], b=self.names[b], rows=rows) for (a, b), rows in commonest if rows > 1
        ]

    def chance(self) -> float:
        """The accuracy of labels that have nothing to do with the vectors."""
        return float(np.square(self.sizes / len(self.rows)).sum())

    def doubts(self) -> Floats:
        return np.maximum(0, self.votes.best_other - self.votes.own)

    def is_suspect(self) -> Mask:
        by_chance = self.sizes / len(self.rows)
        usual = np.bincount(self.codes, self.votes.own) / self.sizes
        is_coherent = usual - by_chance > MIN_COHERENCE * (1 - by_chance)
        is_outvoted = self.votes.own < MAX_OWN_VOTES * self.votes.best_other
        return is_outvoted & (self.votes.best_other > MIN_SUGGESTED_VOTES) & is_coherent[self.codes]


def has_classes(labels: list[str | None]) -> bool:
    """Whether at least two labels have two rows each."""
    commonest = Counter(label for label in labels if label is not None).most_common(2)
    return len(commonest) == 2 and commonest[1][1] > 1


def _share(value: float, trials: int) -> Estimate:
    return Estimate(value=value, interval=share_interval(value, trials))


@parallel_kernel
def _votes(
    points: Indices,
    codes: Indices,
    voters: Indices,
    starts: Indices,
    labels: Indices,
    counts: Floats,
    n_labels: int,
) -> tuple[Floats, Indices, Floats, Floats, Indices]:
    """The fields of `Votes`. `starts`, `labels` and `counts` are those of `Membership.counts`."""
    n = len(codes)
    hit = np.zeros(n)
    confused_with = np.full(n, -1)
    own = np.zeros(n)
    best_other = np.zeros(n)
    suggested = np.zeros(n, np.int64)
    for task in prange(TASKS):
        votes = np.zeros(n_labels)
        for row in range(task * n // TASKS, (task + 1) * n // TASKS):
            code = codes[row]
            total = 0.0
            # The row's own point votes first, if it has other rows.
            for rank in range(voters.shape[1] + 1):
                point = voters[points[row], rank - 1] if rank else points[row]
                n_rows = counts[starts[point] : starts[point + 1]].sum() - (rank == 0)
                weight = 1 / (1 + max(rank, 1))
                for entry in range(starts[point], starts[point + 1] if n_rows else 0):
                    label = labels[entry]
                    share = (counts[entry] - (rank == 0 and label == code)) / n_rows
                    votes[label] += weight * share
                    if not total and label == code:
                        hit[row] = share
                    elif not total:
                        confused_with[row] = label
                    if label != code and votes[label] > best_other[row]:
                        best_other[row] = votes[label]
                        suggested[row] = label
                total = total + weight * (n_rows > 0)
            own[row] = votes[code] / max(total, 1e-30)
            best_other[row] /= max(total, 1e-30)
            # Clearing only what was used keeps this quick however many labels there are.
            for rank in range(voters.shape[1] + 1):
                point = voters[points[row], rank - 1] if rank else points[row]
                for entry in range(starts[point], starts[point + 1]):
                    votes[labels[entry]] = 0
    return hit, confused_with, own, best_other, suggested
