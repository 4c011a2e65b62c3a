"""A layout as figures and the page draw it: two axes, framed on the bulk of the points."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import cKDTree

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.groups import Groups
from truemap.reports.arrays import LayoutArrays, Overview
from truemap.reports.framing import is_off_frame, plane_of
from truemap.scores.neighborhoods import shared_neighbors

POINTS_PER_ISLAND = 300
"""Enough to find where two islands come closest."""


@dataclass(frozen=True)
class Plane:
    places: Floats
    """(rows, 2)"""
    in_frame: Mask
    false_gaps: Floats
    """(lines, 2 ends, 2) the shortest lines that join up the islands of each group."""

    @classmethod
    def of(cls, layout: LayoutArrays, groups: Groups | None) -> "Plane":
        places = plane_of(layout["coordinates"])
        in_frame = ~is_off_frame(places)
        by_group = dict[int, list[Floats]]()
        for island in groups.islands if groups else []:
            members = places[(layout["island"] == island.island) & in_frame]
            if island.belongs_with and len(members):
                by_group.setdefault(island.group, []).append(
                    members[:: 1 + len(members) // POINTS_PER_ISLAND]
                )
        lines = [line for islands in by_group.values() for line in _joining_lines(islands)]
        return cls(places, in_frame, np.reshape(lines, (-1, 2, 2)))


def _joining_lines(islands: list[Floats]) -> list[Floats]:
    """The minimum spanning tree of the islands, with each edge between their two closest points."""
    lengths = np.zeros((len(islands), len(islands)))
    lines = {}
    for a, island in enumerate(islands):
        tree = cKDTree(island)
        for b, other in enumerate(islands[:a]):
            distances, nearest = tree.query(other)
            lengths[a, b] = distances.min()
            lines[a, b] = np.array([island[nearest[distances.argmin()]], other[distances.argmin()]])
    edges = minimum_spanning_tree(lengths / (lengths.max() or 1.0)).nonzero()
    return [lines[max(a, b), min(a, b)] for a, b in zip(*edges, strict=True)]


def errors_as_drawn(places: Floats, overview: Overview) -> Floats:
    """For each row that the page shows, the share of its marked neighbours that are not drawn nearest."""
    k = overview.neighbors.shape[1]
    if not k:
        return np.full(len(places), np.nan)
    distinct = np.unique(overview.first_copy)
    found = distinct[cKDTree(places[distinct]).query(places, k + 1, workers=-1)[1]]
    return 1 - shared_neighbors(overview.neighbors, _without(found, overview.first_copy))


def _without(found: Indices, own: Indices) -> Indices:
    """Each row less its own point, or less its last if that is not among them."""
    order = np.argsort(found == own[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, order[:, :-1], axis=1)
