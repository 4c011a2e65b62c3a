"""Setting a layout's islands against the data's groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from truemap.contract.arrays import Floats, Indices
from truemap.contract.groups import AcrossSeeds, Groups, Island, IslandStatus, Members
from truemap.contract.progress import Progress
from truemap.groups.clustering import DataGroups, indicator, min_group_size
from truemap.groups.islands import find_islands
from truemap.space.centres import nearest_centres
from truemap.space.points import Points
from truemap.space.prepared import Prepared
from truemap.space.space import Space

MIN_POINTS = 3
MAX_POINTS = 5000
MIN_PURITY = 0.75
MOST = 0.75
"""The share of a group, or of a part of one, from which an island stands for it."""
FAINT_GAP = 0.5
WIDE_GAP = 2.0
"""The strength from which a plot is blamed for hiding a gap."""
N_LABELS = 3


@dataclass(frozen=True)
class Grouped:
    groups: Groups
    island_of_row: Indices
    group_of_row: Indices


class GroupFinder:
    """Finds the data's groups once, on a sample if the set is large, for all the layouts of a report."""

    def __init__(
        self, prepared: Prepared, space: Space, labels: Sequence[str | None], progress: Progress
    ) -> None:
        self._prepared = prepared
        self._labels = np.array(labels, object) if any(labels) else None
        self._sample = np.sort(np.random.default_rng(0).permutation(len(space))[:MAX_POINTS])
        self._is_sampled = len(self._sample) < len(space)
        if self._is_sampled:
            space = Space.of(Points(space.points.array[self._sample]), space.device, all_pairs=True)
        self._data = DataGroups(space, progress)
        group_of_point = self._data.group_of
        if self._is_sampled:
            group_of_point = self._by_nearest_piece(space.points)
        self._group_of_row, renumbered = _largest_first(group_of_point[prepared.point_of_row])
        self._group = renumbered[self._data.group_of]
        order = np.argsort(renumbered)
        self._gaps = self._data.gaps[np.ix_(order, order)]

    def compare(self, layout: Floats, other_runs: Sequence[Floats] = ()) -> Grouped:
        """`layout` has a row for each of the set's rows, and each of `other_runs` one for each point."""
        places = self._prepared.by_point(layout)
        island = self._islands_of_the_sample(places)
        island_of_point = island
        if self._is_sampled:
            island_of_point = island[cKDTree(places[self._sample]).query(places, workers=-1)[1]]
            island_of_point[self._sample] = island
        island_of_row, renumbered = _largest_first(island_of_point[self._prepared.point_of_row])
        island = renumbered[island]
        islands = self._described(island, island_of_row)
        groups = Groups(
            drawn=len(islands),
            real=len({each.group for each in islands}),
            hidden=sum(len(each.hides) for each in islands),
            islands=islands,
            across_seeds=self._across_seeds(island, other_runs) if other_runs else None,
            sampled=self._is_sampled,
        )
        return Grouped(groups, island_of_row, self._group_of_row)

    def _islands_of_the_sample(self, places: Floats) -> Indices:
        return find_islands(places[self._sample], min_group_size(len(self._sample)))

    def _by_nearest_piece(self, sample: Points) -> Indices:
        """The group of every point. Pieces are small, so their centroids follow a group of any shape."""
        cell = np.unique(self._data.piece_of * len(sample) + self._data.group_of, return_inverse=True)[1]
        centroids = (indicator(cell).T @ sample.array / np.bincount(cell)[:, None]).astype(np.float32)
        nearest = nearest_centres(self._prepared.points.float32, centroids, 1)[:, 0]
        group = _commonest(cell, self._data.group_of)[nearest]
        group[self._sample] = self._data.group_of
        return group

    def _described(self, island: Indices, island_of_row: Indices) -> list[Island]:
        counts = _table(island, self._group)
        sizes = counts.sum(axis=1)
        group_of = counts.argmax(axis=1)
        statuses = self._statuses(island, group_of)
        inside = np.bincount(island, (island[self._data.nearest] == island[:, None]).mean(axis=1)) / sizes
        without_an_island = np.setdiff1d(np.arange(len(self._gaps)), group_of)
        home_of = counts.argmax(axis=0)
        rows_by_island = np.split(np.argsort(island_of_row), np.cumsum(np.bincount(island_of_row))[:-1])
        islands = []
        for number, (group, rows) in enumerate(zip(group_of, rows_by_island, strict=True)):
            others = [other for other in np.flatnonzero(group_of == group).tolist() if other != number]
            hidden = [
                each
                for each in without_an_island
                if home_of[each] == number and self._gaps[group, each] >= WIDE_GAP
            ]
            their_groups = self._group_of_row[rows]
            purity = counts[number, group] / sizes[number]
            weakest_gap = self._gaps[group].min()
            islands.append(
                Island(
                    **dict(self._members(group, rows)),
                    island=number,
                    status="mixed" if hidden or purity < MIN_PURITY else statuses[number],
                    belongs_with=others,
                    hides=[self._members(each, rows[their_groups == each]) for each in hidden],
                    purity=purity,
                    neighbors_inside=inside[number],
                    gap=weakest_gap if np.isfinite(weakest_gap) else None,
                )
            )
        return islands

    def _statuses(self, island: Indices, group_of: Indices) -> list[IslandStatus]:
        """How each island stands to the others of its group. A part is islands without a valley."""
        if len(self._gaps) == 1:  # then nothing suggests that a faint valley is more than chance
            return ["cut" if len(group_of) > 1 else "apart"] * len(group_of)
        sizes = np.bincount(island)
        part_of = _commonest(island, self._data.merged_where_no_gap(island, FAINT_GAP))
        statuses: list[IslandStatus] = []
        for size, group, part in zip(sizes, group_of, part_of, strict=True):
            if size >= MOST * sizes[group_of == group].sum():
                statuses.append("apart")
            elif size >= MOST * sizes[(group_of == group) & (part_of == part)].sum():
                statuses.append("touching")
            else:
                statuses.append("cut")
        return statuses

    def _members(self, group: int, rows: Indices) -> Members:
        counts = Counter(() if self._labels is None else filter(None, self._labels[rows]))
        commonest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:N_LABELS]
        return Members(group=group, size=len(rows), labels=dict(commonest))

    def _across_seeds(self, island: Indices, other_runs: Sequence[Floats]) -> AcrossSeeds:
        def closed(islands: Indices) -> Indices:
            return _commonest(islands, self._group)[islands]

        others = [self._islands_of_the_sample(run) for run in other_runs]
        return AcrossSeeds(
            islands=np.mean([adjusted_rand_index(island, other) for other in others]),
            groups=np.mean([adjusted_rand_index(closed(island), closed(other)) for other in others]),
        )


def adjusted_rand_index(a: Indices, b: Indices) -> float:
    """Hubert and Arabie 1985. scikit-learn's spends a millisecond on checking its inputs."""
    counts = _table(a, b)
    in_both, in_a, in_b = (
        (each * (each - 1.0)).sum() for each in (counts, counts.sum(axis=1), counts.sum(axis=0))
    )
    by_chance = in_a * in_b / (len(a) * (len(a) - 1))
    room = (in_a + in_b) / 2 - by_chance
    return (in_both - by_chance) / room if room else 1.0


def _table(a: Indices, b: Indices) -> Indices:
    """How many points have each pair of values."""
    shape = a.max() + 1, b.max() + 1
    return np.bincount(a * shape[1] + b, minlength=shape[0] * shape[1]).reshape(shape)


def _commonest(cluster_of: Indices, values: Indices) -> Indices:
    return _table(cluster_of, values).argmax(axis=1)


def _largest_first(cluster_of: Indices) -> tuple[Indices, Indices]:
    """The clusters renumbered by falling size, and the new number of each old one."""
    renumbered = np.argsort(np.argsort(-np.bincount(cluster_of), kind="stable"))
    return renumbered[cluster_of], renumbered
