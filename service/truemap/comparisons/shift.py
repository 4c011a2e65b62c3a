"""Whether different rows under one model come from one distribution, by a permutation test.

Two statistics share the permutations. The energy distance (Székely and Rizzo) sees a small change that is
spread everywhere. A scan over the clusters of Ward's tree sees a change in one place, at any scale, and says
where. Neither the tree nor the distances depend on which set a row is in, so the test is exact.
"""

from collections import defaultdict
from itertools import compress
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from scipy.special import ndtri
from scipy.stats import rankdata

from truemap.comparisons.pairing import Measured
from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.comparison_requests import N_PERMUTATIONS
from truemap.contract.comparison_results import LabelShare, Region, Shift
from truemap.contract.progress import Progress
from truemap.contract.scores import Estimate
from truemap.devices import choose_device
from truemap.space.points import Points
from truemap.space.prepared import prepare
from truemap.space.products import product

SAMPLED_ROWS = 2500
COPIES_PER_UNIT = 10
"""Retries and templates make a few copies within one set, which are no evidence. A flood of them is."""
MIN_REGION = 8
MAX_REGION_SHARE = 0.5
"""What is more of both sets is no region, but everything else."""
MAX_REGIONS = 10
SIGNIFICANT = 0.05
NEW_SHARE = 0.05
"""Of a new region's share in the other set, the most that it had in the first."""
N_EXAMPLES = 5
N_LABELS = 3


class Pool:
    """Both sets' rows as independent units: a sample of each, with copies thinned out at random."""

    def __init__(self, first: Measured, other: Measured) -> None:
        rng = np.random.default_rng(0)
        tables = first.rows, other.rows
        self.is_sampled = max(map(len, tables)) > SAMPLED_ROWS
        samples = [table.take(rng.permutation(len(table))[:SAMPLED_ROWS].tolist()) for table in tables]
        prepared = prepare(np.vstack([each.vectors for each in samples]), first.metric).denoised()
        is_other = np.repeat([False, True], [len(each) for each in samples])
        point_of_row = prepared.point_of_row
        self.is_one_set = np.array_equal(np.sort(point_of_row[is_other]), np.sort(point_of_row[~is_other]))
        order = np.lexsort([rng.random(len(is_other)), point_of_row])
        place_among_copies = np.arange(len(order)) - np.searchsorted(point_of_row[order], point_of_row[order])
        units = order[place_among_copies % COPIES_PER_UNIT == 0]
        ids = samples[0].ids + samples[1].ids
        labels = samples[0].labels + samples[1].labels
        self.ids = [ids[row] for row in units]
        self.labels = [labels[row] for row in units]
        self.is_other: Mask = is_other[units]
        self.points = Points(prepared.points.array[point_of_row[units]])

    def smaller_side(self) -> int:
        return int(min(self.is_other.sum(), (~self.is_other).sum()))


def find_shift(pool: Pool, progress: Progress) -> tuple[Shift, Indices]:
    """With each unit's place among the regions, or -1."""
    n = len(pool.is_other)
    region_of = np.full(n, -1)
    if pool.is_one_set or pool.smaller_side() < 2:
        return Shift(p_value=1, effect_size=Estimate(value=0), regions=[], sampled=pool.is_sampled), region_of
    progress("shift", 0.0)
    device = choose_device(n)
    distances = device.get(device.distances(pool.points, all_pairs=True).block())
    # Row 0 is the true deal. Each is centred, so that any sum over it is 0 on average.
    deals = np.tile((pool.is_other - pool.is_other.mean()).astype(np.float32), (1 + N_PERMUTATIONS, 1))
    np.random.default_rng(0).permuted(deals[1:], axis=1, out=deals[1:])
    progress("shift", 0.3)
    energies = -np.einsum("pi,pi->p", product(deals, _double_centred(distances)), deals, dtype=np.float64)
    progress("shift", 0.7)
    order, starts, ends = _clusters(distances)
    changes = _standardised_changes(deals[:, order], starts, ends)
    scans = np.abs(changes).max(axis=1, initial=0)
    larger = np.maximum(_standardised(energies), _standardised(scans))
    p_value = _share_at_least(larger, larger[0])

    regions: list[Region] = []
    for cluster in np.argsort(-np.abs(changes[0]), kind="stable") if p_value <= SIGNIFICANT else []:
        members = order[starts[cluster] : ends[cluster]]
        chance = _share_at_least(scans, abs(changes[0, cluster]))
        if chance > SIGNIFICANT or len(regions) == MAX_REGIONS:
            break
        if (region_of[members] < 0).all() and min(_shares(pool, members)) <= MAX_REGION_SHARE:
            region_of[members] = len(regions)
            regions.append(_region(pool, members, distances, chance))
    greatest_first = np.argsort([-_divergence(region) for region in regions], kind="stable")
    shift = Shift(
        p_value=p_value,
        effect_size=_effect_size(distances, pool.is_other),
        regions=[regions[at] for at in greatest_first],
        sampled=pool.is_sampled,
    )
    return shift, np.append(np.argsort(greatest_first), -1)[region_of]


def _double_centred(distances: Floats) -> Floats:
    """It changes no energy, and keeps one far row from swamping float32."""
    means = distances.mean(axis=1, dtype=np.float64)
    halves = (means - means.mean() / 2).astype(np.float32)
    return distances - halves - halves[:, None]


def _clusters(distances: Floats) -> tuple[Indices, Indices, Indices]:
    """An order of the units in which each cluster of Ward's tree is a run, and where those start and end."""
    n = len(distances)
    tree = linkage(squareform(distances, checks=False), "ward")
    order = leaves_list(tree)
    starts = np.append(np.argsort(order), np.zeros(n - 1, int))
    for merge, (left, right) in enumerate(tree[:, :2].astype(int), n):
        starts[merge] = min(starts[left], starts[right])
    sizes = tree[:, 3].astype(int)
    is_region = (sizes >= MIN_REGION) & (sizes < n)
    return order, starts[n:][is_region], (starts[n:] + sizes)[is_region]


def _standardised_changes(deals: Floats, starts: Indices, ends: Indices) -> Floats:
    """(deals, clusters) the signed root of the log-likelihood ratio for a cluster's share differing."""
    n = deals.shape[1]
    counts = np.pad(np.cumsum(deals > 0, axis=1, dtype=np.int32), ((0, 0), (1, 0)))
    total = counts[0, -1]
    inside = counts[:, ends] - counts[:, starts]
    sizes = ends - starts
    x_log_x = np.arange(n + 1) * np.log(np.maximum(1, np.arange(n + 1)))

    def entropy(part: Indices, whole: Indices | int) -> Floats:
        return x_log_x[whole] - x_log_x[part] - x_log_x[whole - part]

    ratios = entropy(total, n) - entropy(inside, sizes) - entropy(total - inside, n - sizes)
    return np.sign(inside * n - total * sizes) * np.sqrt(2 * np.maximum(ratios, 0))


def _standardised(statistics: Floats) -> Floats:
    return (statistics - statistics.mean()) / (statistics.std() or 1.0)


def _share_at_least(statistics: Floats, value: float) -> float:
    return float((statistics >= value - 1e-9).mean())


def _shares(pool: Pool, members: Indices) -> tuple[float, float]:
    """Of the first set, and of the other."""
    n_other = pool.is_other[members].sum()
    return (len(members) - n_other) / (~pool.is_other).sum(), n_other / pool.is_other.sum()


def _label_changes(pool: Pool, members: Indices) -> list[LabelShare]:
    """Among these units, the greatest change first."""
    by_label: dict[str | None, list[int]] = defaultdict(list)
    for member in members:
        by_label[pool.labels[member]].append(member)
    shares = {label: _shares(pool, np.array(own)) for label, own in by_label.items() if label is not None}
    changes = [
        LabelShare(label=label, before=before, after=after) for label, (before, after) in shares.items()
    ]
    return sorted(changes, key=lambda each: (-abs(each.after - each.before), each.label))


def _region(pool: Pool, members: Indices, distances: Floats, p_value: float) -> Region:
    is_other = pool.is_other[members]
    before, after = _shares(pool, members)
    change: Literal["grew", "shrank", "new"] = "grew" if after > before else "shrank"
    if before <= NEW_SHARE * after:
        change = "new"
    shown = members[is_other == (after > before)]
    central = shown[np.argsort(distances[np.ix_(shown, members)].sum(axis=1), kind="stable")]
    changes = _label_changes(pool, members)
    has_labels_on_both_sides = all(
        any(compress(pool.labels, side)) for side in (pool.is_other, ~pool.is_other)
    )
    in_step = [each for each in changes if (each.after - each.before) * (after - before) > 0]
    return Region(
        change=change,
        before=before,
        after=after,
        p_value=p_value,
        labels=in_step[:N_LABELS] if has_labels_on_both_sides else [],
        examples=[pool.ids[member] for member in central[:N_EXAMPLES]],
    )


def _divergence(region: Region) -> float:
    """Its term of Jeffreys' divergence. A topic that grows ranks above the rest, which it only dilutes."""
    return (region.after - region.before) * np.log((region.after + 1e-3) / (region.before + 1e-3))


def _effect_size(distances: Floats, is_other: Mask) -> Estimate:
    """Each unit is scored by how much nearer it is, on average, to the other set than to the first."""
    n_other = is_other.sum()
    n_first = len(is_other) - n_other
    to_first = distances[:, ~is_other].sum(axis=1, dtype=np.float64) / (n_first - ~is_other)
    to_other = distances[:, is_other].sum(axis=1, dtype=np.float64) / (n_other - is_other)
    auc = (rankdata(to_first - to_other)[is_other].mean() - (n_other + 1) / 2) / n_first
    half = ndtri(0.975) * np.sqrt((n_first + n_other + 1) / (12 * n_first * n_other))  # Mann and Whitney
    value, low, high = np.clip(2 * (auc + np.array([0, -half, half])) - 1, 0, 1)
    return Estimate(value=value, interval=(low, high))
